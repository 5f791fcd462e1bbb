name: composite_rays-48000x160
source: mobile_vision.ptx
buffers:
  samples: {type: f32, count: 30720000, init: random, min: -4, max: 6, seed: 1}
  steps: {type: f32, count: 7680000, init: random, min: 0.005, max: 0.06, seed: 2}
  counts: {type: s32, count: 48000, init: random, min: 0, max: 161, seed: 3}
  pixels: {type: f32, count: 192000}
launches:
- kernel: composite_rays
  grid: 12000
  block: 128
  args: [samples, steps, counts, pixels, 160]
