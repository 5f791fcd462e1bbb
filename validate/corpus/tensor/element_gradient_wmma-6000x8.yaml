name: element_gradient_wmma-6000x8
source: small_matrices.ptx
buffers:
  u: {type: f64, count: 3072000, init: random, min: -1, max: 1, seed: 1}
  D: {type: f64, count: 64, init: random, min: -1, max: 1, seed: 2}
  du: {type: f64, count: 9216000}
launches:
- kernel: element_gradient_wmma
  grid: 1500
  block: 128
  args: [u, D, du, 6000]
