name: triton_codebook-25600x1024x64
source: triton_codebook.ptx
buffers:
  X: {type: f16, count: 1638400, init: random, min: -1, max: 1, seed: 1}
  book: {type: f16, count: 65536, init: random, min: -1, max: 1, seed: 2}
  norms: {type: f32, count: 1024, init: random, min: 16, max: 27, seed: 3}
  codes: {type: s32, count: 25600}
  Y: {type: f16, count: 1638400}
launches:
- kernel: triton_codebook
  grid: 200
  block: 256
  shared: 65536
  args: [X, book, norms, codes, Y, 1024, 0, 0]
