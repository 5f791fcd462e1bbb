name: propose_matches-300000x24
source: sparse_solvers.ptx
buffers:
  degrees: {type: s32, count: 300000, init: random, min: 3, max: 25, seed: 1}
  reach: {type: s32, count: 7200000, init: random, min: 1, max: 5000, seed: 2}
  weights: {type: f32, count: 7200000, init: random, min: 1, max: 10, seed: 3}
  masses: {type: f32, count: 300000, init: random, min: 1, max: 4, seed: 4}
  matched: {type: s8, count: 300000, init: random, min: -2, max: 2, seed: 5}
  suitors: {type: u64, count: 300000}
launches:
- kernel: propose_matches
  grid: 4688
  block: 256
  args: [degrees, reach, weights, masses, matched, suitors, 300000, 24]
