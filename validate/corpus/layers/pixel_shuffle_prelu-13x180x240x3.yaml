name: pixel_shuffle_prelu-13x180x240x3
source: detection_and_flow.ptx
buffers:
  in: {type: f16, count: 5054400, init: random, min: -1, max: 1, seed: 1}
  slope: {type: f16, count: 13, init: random, min: 0, max: 0.3, seed: 2}
  out: {type: f16, count: 5054400}
launches:
- kernel: pixel_shuffle_prelu
  grid: 4096
  block: 256
  args: [in, slope, out, 5054400, 180, 240, 3]
