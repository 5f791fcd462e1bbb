name: pillar_features-36000x64
source: image_backbones.ptx
buffers:
  points: {type: f32, count: 4608000, init: random, min: -1, max: 1, seed: 1}
  counts: {type: s32, count: 36000, init: random, min: 1, max: 33, seed: 2}
  weights: {type: f32, count: 512, init: random, min: -1, max: 1, seed: 3}
  out: {type: f16, count: 2304000}
launches:
- kernel: pillar_features
  grid: 36000
  block: 64
  registers: 32
  args: [points, counts, weights, out]
