name: triton_block_sparse-1408x4096x4096
source: triton_block_sparse.ptx
buffers:
  X: {type: bf16, count: 5767168, init: random, min: -1, max: 1, seed: 1}
  blocks: {type: bf16, count: 6291456, init: random, min: -1, max: 1, seed: 2}
  columns: {type: s32, count: 1536, init: random, min: 0, max: 64, seed: 3}
  counts: {type: s32, count: 64, init: random, min: 8, max: 25, seed: 4}
  Y: {type: bf16, count: 5767168}
launches:
- kernel: triton_block_sparse
  grid: [64, 11]
  block: 128
  shared: 49156
  args: [X, blocks, columns, counts, Y, 4096, 4096, 0, 0]
