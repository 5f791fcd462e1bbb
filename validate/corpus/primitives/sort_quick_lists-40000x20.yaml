name: sort_quick_lists-40000x20
source: byte_streams.ptx
buffers:
  keys: {type: u64, count: 800000, init: random, min: 0, max: 4611686018427387904, seed: 1}
  lengths: {type: s32, count: 40000, init: random, min: 6, max: 21, seed: 2}
  out: {type: u64, count: 800000}
launches:
- kernel: sort_quick_lists
  grid: 313
  block: 128
  args: [keys, lengths, out, 40000]
