name: dsymv_one_pass-4608
source: matrix_vector.ptx
buffers:
  A: {type: f64, count: 21233664, init: random, min: -1, max: 1, seed: 1}
  x: {type: f64, count: 4608, init: random, min: -1, max: 1, seed: 2}
  y: {type: f64, count: 4608}
launches:
- kernel: dsymv_one_pass
  grid: [72, 72]
  block: [64, 4]
  args: [A, x, y, 4608]
