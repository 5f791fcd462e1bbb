name: linear_stationary_wgmma-24576x1024x256
source: warpgroup_layers.ptx
buffers:
  X: {type: f16, count: 6291456, init: random, min: -1, max: 1, seed: 1}
  W: {type: f16, count: 262144, init: random, min: -0.2, max: 0.2, seed: 2}
  y: {type: f16, count: 25165824}
tensor_maps:
  tiles_of_X: {buffer: X, size: [256, 24576], box: [64, 64], swizzle: 128}
  tiles_of_W: {buffer: W, size: [256, 1024], box: [64, 128], swizzle: 128}
launches:
- kernel: linear_stationary_wgmma
  grid: [8, 16]
  block: 256
  shared: 166912
  args: [tiles_of_X, tiles_of_W, y, 24576, 1024]
