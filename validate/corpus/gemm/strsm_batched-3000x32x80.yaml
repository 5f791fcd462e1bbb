name: strsm_batched-3000x32x80
source: factorisation_steps.ptx
buffers:
  L: {type: f32, count: 3072000, init: random, min: -0.2, max: 0.2, seed: 1}
  B: {type: f32, count: 7680000, init: random, min: -1, max: 1, seed: 2}
  X: {type: f32, count: 7680000}
launches:
- kernel: strsm_batched
  grid: 3000
  block: 96
  args: [L, B, X, 80]
