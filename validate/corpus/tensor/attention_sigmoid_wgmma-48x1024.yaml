name: attention_sigmoid_wgmma-48x1024
source: warpgroup_layers.ptx
buffers:
  Q: {type: f16, count: 3145728, init: random, min: -1, max: 1, seed: 1}
  K: {type: f16, count: 3145728, init: random, min: -1, max: 1, seed: 2}
  Vt: {type: f16, count: 3145728, init: random, min: -1, max: 1, seed: 3}
  out: {type: f16, count: 3145728}
tensor_maps:
  tiles_of_Q: {buffer: Q, size: [64, 49152], box: [64, 128], swizzle: 128}
  tiles_of_K: {buffer: K, size: [64, 49152], box: [64, 64], swizzle: 128}
  tiles_of_Vt: {buffer: Vt, size: [1024, 3072], box: [64, 64], swizzle: 128}
launches:
- kernel: attention_sigmoid_wgmma
  grid: [8, 48]
  block: 288
  shared: 66560
  args: [tiles_of_Q, tiles_of_K, tiles_of_Vt, out, 1024, 6.9]
