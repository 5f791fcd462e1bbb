name: conv_channel_shuffle-56x192x28-cap72
source: image_backbones.ptx
buffers:
  in: {type: f32, count: 8429568, init: random, min: -1, max: 1, seed: 1}
  weights: {type: f32, count: 9216, init: random, min: -1, max: 1, seed: 2}
  bias: {type: f32, count: 192, init: random, min: -1, max: 1, seed: 3}
  out: {type: f32, count: 8429568}
launches:
- kernel: conv_channel_shuffle
  grid: [5, 4, 56]
  block: 160
  registers: 72
  max_registers: 72
  args: [in, weights, bias, out, 784]
