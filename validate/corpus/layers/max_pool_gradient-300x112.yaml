name: max_pool_gradient-300x112
source: mobile_vision.ptx
buffers:
  d_out: {type: f32, count: 940800, init: random, min: -1, max: 1, seed: 1}
  chosen: {type: u8, count: 940800, init: random, min: 0, max: 9, seed: 2}
  d_in: {type: f32, count: 3763200}
launches:
- kernel: max_pool_gradient
  grid: 4096
  block: 256
  args: [d_out, chosen, d_in, 112, 3763200]
