name: sgemm_checksummed-2016x1792x80-cap80
source: fused_products.ptx
buffers:
  A: {type: f32, count: 161280, init: random, min: -1, max: 1, seed: 1}
  B: {type: f32, count: 143360, init: random, min: -1, max: 1, seed: 2}
  C: {type: f32, count: 3612672}
  faults: {type: s32, count: 1}
launches:
- kernel: sgemm_checksummed
  grid: [14, 18]
  block: [16, 16]
  registers: 80
  max_registers: 80
  args: [A, B, C, faults, 1792, 80]
