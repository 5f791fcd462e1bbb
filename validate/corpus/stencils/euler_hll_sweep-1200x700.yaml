name: euler_hll_sweep-1200x700
source: fluids_and_molecules.ptx
buffers:
  in: {type: f64, count: 3360000, init: random, min: 0.5, max: 1.5, seed: 1}
  out: {type: f64, count: 3360000}
launches:
- kernel: euler_hll_sweep
  grid: [19, 350]
  block: [64, 2]
  args: [in, out, 1200, 700, 0.1]
