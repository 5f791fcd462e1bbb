name: conv_depthwise7_gradient-20x384x28
source: image_backbones.ptx
buffers:
  in: {type: f32, count: 6021120, init: random, min: -1, max: 1, seed: 1}
  dout: {type: f32, count: 6021120, init: random, min: -1, max: 1, seed: 2}
  dfilter: {type: f32, count: 18816}
launches:
- kernel: conv_depthwise7_gradient
  grid: 384
  block: 224
  registers: 40
  args: [in, dout, dfilter, 20]
