name: dgemm_morton_tiles-2560x1536x40-cap88
source: fused_products.ptx
buffers:
  A: {type: f64, count: 102400, init: random, min: -1, max: 1, seed: 1}
  B: {type: f64, count: 61440, init: random, min: -1, max: 1, seed: 2}
  C: {type: f64, count: 3932160, init: random, min: -1, max: 1, seed: 3}
launches:
- kernel: dgemm_morton_tiles
  grid: 1024
  block: 128
  registers: 88
  max_registers: 88
  args: [A, B, C, 0.5, 5]
