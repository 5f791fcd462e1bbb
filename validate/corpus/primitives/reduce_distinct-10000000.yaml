name: reduce_distinct-10000000
source: column_store.ptx
buffers:
  keys: {type: u64, count: 10000000, init: random, min: 0, max: 3000000, seed: 1}
  sketch: {type: s32, count: 4096}
launches:
- kernel: reduce_distinct
  grid: 264
  block: 1024
  args: [keys, sketch, 10000000]
