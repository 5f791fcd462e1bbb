name: spline_layer-12288x48x64
source: token_mixing.ptx
buffers:
  x: {type: f32, count: 589824, init: random, min: -1, max: 1, seed: 1}
  knots: {type: f32, count: 49152, init: random, min: -1, max: 1, seed: 2}
  out: {type: f32, count: 786432}
launches:
- kernel: spline_layer
  grid: 768
  block: [16, 16]
  args: [x, knots, out, 48]
