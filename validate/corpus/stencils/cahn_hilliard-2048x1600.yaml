name: cahn_hilliard-2048x1600
source: fluids_and_molecules.ptx
buffers:
  in: {type: f64, count: 3276800, init: random, min: -1, max: 1, seed: 1}
  out: {type: f64, count: 3276800}
launches:
- kernel: cahn_hilliard
  grid: [64, 100]
  block: [32, 8]
  args: [in, out, 2048, 1600, 0.5, 0.01]
