name: key_indexer_mma-24x28000
source: language_heads.ptx
buffers:
  queries: {type: s8, count: 98304, init: random, min: -127, max: 128, seed: 1}
  weights: {type: f32, count: 768, init: random, min: -1, max: 1, seed: 2}
  keys: {type: s8, count: 86016000, init: random, min: -127, max: 128, seed: 3}
  scales: {type: f32, count: 672000, init: random, min: 0.001, max: 0.002, seed: 4}
  scores: {type: f32, count: 672000}
launches:
- kernel: key_indexer_mma
  grid: [40, 24]
  block: 128
  args: [queries, weights, keys, scales, scores, 28000]
