name: dcontract_four_indices-24x14
source: fused_products.ptx
buffers:
  A: {type: f64, count: 193536, init: random, min: -1, max: 1, seed: 1}
  B: {type: f64, count: 193536, init: random, min: -1, max: 1, seed: 2}
  C: {type: f64, count: 331776}
launches:
- kernel: dcontract_four_indices
  grid: [24, 6]
  block: [24, 8]
  args: [A, B, C, 14]
