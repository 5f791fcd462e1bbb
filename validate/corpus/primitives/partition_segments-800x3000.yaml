name: partition_segments-800x3000
source: column_store.ptx
buffers:
  keys: {type: f64, count: 2400000, init: random, min: 0, max: 1000, seed: 1}
  rows: {type: s32, count: 2400000, init: random, min: 0, max: 10000000, seed: 2}
  keys_out: {type: f64, count: 2400000}
  rows_out: {type: s32, count: 2400000}
  split: {type: s32, count: 800}
launches:
- kernel: partition_segments
  grid: 800
  block: 384
  args: [keys, rows, keys_out, rows_out, split, 3000]
