name: conv_separable_fused-6x112x32
source: mobile_vision.ptx
buffers:
  image: {type: f32, count: 2408448, init: random, min: -1, max: 1, seed: 1}
  depthwise: {type: f32, count: 288, init: random, min: -1, max: 1, seed: 2}
  pointwise: {type: f32, count: 2048, init: random, min: -1, max: 1, seed: 3}
  out: {type: f32, count: 4816896}
launches:
- kernel: conv_separable_fused
  grid: [7, 28, 6]
  block: 128
  args: [image, depthwise, pointwise, out, 112, 112]
