name: cgemm_planar-928x1024x160
source: register_tiles.ptx
buffers:
  A: {type: f32, count: 296960, init: random, min: -1, max: 1, seed: 1}
  B: {type: f32, count: 327680, init: random, min: -1, max: 1, seed: 2}
  C: {type: f32, count: 1900544}
launches:
- kernel: cgemm_planar
  grid: [16, 29]
  block: 128
  registers: 96
  args: [A, B, C, 928, 1024, 160]
