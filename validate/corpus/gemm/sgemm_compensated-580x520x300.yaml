name: sgemm_compensated-580x520x300
source: other_rings.ptx
buffers:
  A: {type: f32, count: 174000, init: random, min: -1, max: 1, seed: 1}
  B: {type: f32, count: 156000, init: random, min: -1, max: 1, seed: 2}
  C: {type: f32, count: 301600}
launches:
- kernel: sgemm_compensated
  grid: [33, 19]
  block: [16, 16]
  args: [A, B, C, 580, 520, 300]
