name: sgemm_winograd_pairs-1360x1280x176
source: fused_products.ptx
buffers:
  A: {type: f32, count: 239360, init: random, min: -1, max: 1, seed: 1}
  Bt: {type: f32, count: 225280, init: random, min: -1, max: 1, seed: 2}
  row_terms: {type: f32, count: 1360, init: random, min: -1, max: 1, seed: 3}
  col_terms: {type: f32, count: 1280, init: random, min: -1, max: 1, seed: 4}
  C: {type: f32, count: 1740800}
launches:
- kernel: sgemm_winograd_pairs
  grid: [20, 17]
  block: [16, 16]
  args: [A, Bt, row_terms, col_terms, C, 1280, 88]
