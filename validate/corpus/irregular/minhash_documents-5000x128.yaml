name: minhash_documents-5000x128
source: retrieval.ptx
buffers:
  words: {type: u32, count: 2000000, init: random, min: 0, max: 50000, seed: 1}
  lengths: {type: s32, count: 5000, init: random, min: 40, max: 401, seed: 2}
  multipliers: {type: u64, count: 128, init: random, min: 0, max: 9223372036854775807, seed: 3}
  signatures: {type: u32, count: 640000}
launches:
- kernel: minhash_documents
  grid: 5000
  block: 128
  shared: 1600
  args: [words, lengths, multipliers, signatures, 400]
