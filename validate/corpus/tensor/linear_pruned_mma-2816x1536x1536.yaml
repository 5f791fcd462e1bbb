name: linear_pruned_mma-2816x1536x1536
source: signals_and_search.ptx
buffers:
  weights: {type: f16, count: 2162688, init: random, min: -1, max: 1, seed: 1}
  choices: {type: u32, count: 270336, init: random, min: 0, max: 4294967295, seed: 2}
  X: {type: f16, count: 2359296, init: random, min: -1, max: 1, seed: 3}
  out: {type: f32, count: 4325376}
launches:
- kernel: linear_pruned_mma
  grid: [12, 22]
  block: 256
  args: [weights, choices, X, out, 1536, 1536]
