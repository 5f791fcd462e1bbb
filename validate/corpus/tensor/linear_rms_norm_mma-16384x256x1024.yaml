name: linear_rms_norm_mma-16384x256x1024
source: language_heads.ptx
buffers:
  x: {type: f16, count: 16777216, init: random, min: -1, max: 1, seed: 1}
  W: {type: f16, count: 262144, init: random, min: -1, max: 1, seed: 2}
  gain: {type: f32, count: 256, init: random, min: -1, max: 1, seed: 3}
  y: {type: f16, count: 4194304}
launches:
- kernel: linear_rms_norm_mma
  grid: 256
  block: 256
  shared: 76800
  args: [x, W, gain, y, 1024]
