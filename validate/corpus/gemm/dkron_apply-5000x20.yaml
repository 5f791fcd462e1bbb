name: dkron_apply-5000x20
source: factorisation_steps.ptx
buffers:
  P: {type: f64, count: 400, init: random, min: -1, max: 1, seed: 1}
  Q: {type: f64, count: 400, init: random, min: -1, max: 1, seed: 2}
  X: {type: f64, count: 2000000, init: random, min: -1, max: 1, seed: 3}
  Y: {type: f64, count: 2000000}
launches:
- kernel: dkron_apply
  grid: 528
  block: [20, 20]
  args: [P, Q, X, Y, 5000]
