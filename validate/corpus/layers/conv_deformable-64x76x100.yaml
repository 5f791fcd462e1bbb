name: conv_deformable-64x76x100
source: detection_and_flow.ptx
buffers:
  in: {type: f32, count: 486400, init: random, min: -1, max: 1, seed: 1}
  offset: {type: f32, count: 136800, init: random, min: -2, max: 2, seed: 2}
  weight: {type: f32, count: 576, init: random, min: -1, max: 1, seed: 3}
  out: {type: f32, count: 486400}
launches:
- kernel: conv_deformable
  grid: 950
  block: 512
  args: [in, offset, weight, out, 64, 76, 100]
