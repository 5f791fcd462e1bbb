name: picked_weights_wmma-768x512x1024
source: small_matrices.ptx
buffers:
  x: {type: f16, count: 786432, init: random, min: -1, max: 1, seed: 1}
  bank: {type: f16, count: 33554432, init: random, min: -1, max: 1, seed: 2}
  picks: {type: s32, count: 96, init: random, min: 0, max: 64, seed: 3}
  y: {type: f16, count: 393216}
launches:
- kernel: picked_weights_wmma
  grid: [8, 96]
  block: 128
  args: [x, bank, picks, y, 512, 1024]
