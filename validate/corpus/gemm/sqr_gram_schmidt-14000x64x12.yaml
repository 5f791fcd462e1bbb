name: sqr_gram_schmidt-14000x64x12
source: small_batches.ptx
buffers:
  A: {type: f32, count: 10752000, init: random, min: -1, max: 1, seed: 1}
  Q: {type: f32, count: 10752000}
  R: {type: f32, count: 2016000}
launches:
- kernel: sqr_gram_schmidt
  grid: 4667
  block: 96
  registers: 56
  args: [A, Q, R, 14000]
