name: sgemver_update-3000x3500
source: matrix_vector.ptx
buffers:
  A: {type: f32, count: 10500000, init: random, min: -1, max: 1, seed: 1}
  u: {type: f32, count: 6000, init: random, min: -1, max: 1, seed: 2}
  v: {type: f32, count: 7000, init: random, min: -1, max: 1, seed: 3}
  y: {type: f32, count: 3000, init: random, min: -1, max: 1, seed: 4}
  B: {type: f32, count: 10500000}
  x: {type: f32, count: 3500}
launches:
- kernel: sgemver_update
  grid: [14, 94]
  block: 256
  args: [A, u, v, y, B, x, 0.5, 3000, 3500, 32]
