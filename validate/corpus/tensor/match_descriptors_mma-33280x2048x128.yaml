name: match_descriptors_mma-33280x2048x128
source: signals_and_search.ptx
buffers:
  queries: {type: u32, count: 1064960, init: random, min: 0, max: 4294967295, seed: 1}
  known: {type: u32, count: 65536, init: random, min: 0, max: 4294967295, seed: 2}
  match: {type: s32, count: 33280}
launches:
- kernel: match_descriptors_mma
  grid: 260
  block: 256
  args: [queries, known, match, 2048]
