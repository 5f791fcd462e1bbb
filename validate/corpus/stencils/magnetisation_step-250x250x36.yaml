name: magnetisation_step-250x250x36
source: tissue_and_materials.ptx
buffers:
  spin: {type: f32, count: 6750000, init: random, min: -1, max: 1, seed: 1}
  grain: {type: u8, count: 2250000, init: random, min: 0, max: 24, seed: 2}
  materials: {type: f32, count: 144, init: random, min: 0.1, max: 1, seed: 3}
  next: {type: f32, count: 6750000}
launches:
- kernel: magnetisation_step
  grid: [16, 63, 9]
  block: [16, 4, 4]
  args: [spin, grain, materials, next, [{f32: [0, 0.1, 0.3]}], 250, 250, 36]
