name: dpotrf_warps-4300x27
source: factorisation_steps.ptx
buffers:
  A: {type: f64, count: 3134700, init: random, min: -0.5, max: 0.5, seed: 1}
  L: {type: f64, count: 3134700}
launches:
- kernel: dpotrf_warps
  grid: 1075
  block: 128
  args: [A, L, 27, 4300, 20.0]
