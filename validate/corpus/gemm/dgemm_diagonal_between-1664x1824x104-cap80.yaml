name: dgemm_diagonal_between-1664x1824x104-cap80
source: register_tiles.ptx
buffers:
  A: {type: f64, count: 173056, init: random, min: -1, max: 1, seed: 1}
  d: {type: f64, count: 104, init: random, min: -1, max: 1, seed: 2}
  B: {type: f64, count: 189696, init: random, min: -1, max: 1, seed: 3}
  C: {type: f64, count: 3035136}
launches:
- kernel: dgemm_diagonal_between
  grid: [19, 26]
  block: [16, 16]
  registers: 80
  max_registers: 80
  args: [A, d, B, C, 1824, 104]
