name: sgemm_row_winners-2048x2560x80-cap104
source: fused_products.ptx
buffers:
  A: {type: f32, count: 163840, init: random, min: -1, max: 1, seed: 1}
  B: {type: f32, count: 204800, init: random, min: -1, max: 1, seed: 2}
  best: {type: u64, count: 2048}
launches:
- kernel: sgemm_row_winners
  grid: [16, 32]
  block: 128
  registers: 104
  max_registers: 104
  args: [A, B, best, 2048, 2560, 80]
