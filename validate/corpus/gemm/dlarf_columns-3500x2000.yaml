name: dlarf_columns-3500x2000
source: factorisation_steps.ptx
buffers:
  v: {type: f64, count: 3500, init: random, min: -1, max: 1, seed: 1}
  A: {type: f64, count: 7000000, init: random, min: -1, max: 1, seed: 2}
  out: {type: f64, count: 7000000}
launches:
- kernel: dlarf_columns
  grid: 2000
  block: 256
  args: [v, A, out, 3500, 0.001]
