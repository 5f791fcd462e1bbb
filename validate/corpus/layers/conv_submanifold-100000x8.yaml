name: conv_submanifold-100000x8
source: mobile_vision.ptx
buffers:
  features: {type: f32, count: 800000, init: random, min: -1, max: 1, seed: 1}
  neighbours: {type: s32, count: 2700000, init: random, min: -200000, max: 100000, seed: 2}
  weights: {type: f32, count: 3456, init: random, min: -1, max: 1, seed: 3}
  out: {type: f32, count: 1600000}
launches:
- kernel: conv_submanifold
  grid: 391
  block: 256
  args: [features, neighbours, weights, out, 100000]
