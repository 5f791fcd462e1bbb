name: score_postings-20000
source: retrieval.ptx
buffers:
  gaps: {type: u8, count: 5120000, init: random, min: 1, max: 24, seed: 1}
  frequencies: {type: u8, count: 5120000, init: random, min: 1, max: 9, seed: 2}
  first_documents: {type: s32, count: 20000, init: random, min: 0, max: 3990000, seed: 3}
  sizes: {type: s32, count: 20000, init: random, min: 60, max: 257, seed: 4}
  rarities: {type: f32, count: 20000, init: random, min: 0.5, max: 8, seed: 5}
  lengths: {type: u16, count: 4000000, init: random, min: 30, max: 900, seed: 6}
  scores: {type: f32, count: 4000000}
launches:
- kernel: score_postings
  grid: 2500
  block: 256
  args: [gaps, frequencies, first_documents, sizes, rarities, lengths, scores, 20000]
