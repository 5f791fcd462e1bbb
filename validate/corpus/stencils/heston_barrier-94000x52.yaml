name: heston_barrier-94000x52
source: fluids_and_molecules.ptx
buffers:
  seeds: {type: u64, count: 94000, init: random, min: 0, max: 4611686018427387904, seed: 1}
  total: {type: f64, count: 1}
launches:
- kernel: heston_barrier
  grid: 368
  block: 256
  args: [seeds, total, 94000, 52, 125.0]
