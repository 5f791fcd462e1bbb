name: warp_backward-15x270x480
source: detection_and_flow.ptx
buffers:
  upstream: {type: f32, count: 1944000, init: random, min: -1, max: 1, seed: 1}
  flow: {type: f32, count: 259200, init: random, min: 1, max: 3.5, seed: 2}
  gradient: {type: f32, count: 1944000}
launches:
- kernel: warp_backward
  grid: [30, 17]
  block: [16, 16]
  args: [upstream, flow, gradient, 15, 270, 480]
