name: reduce_exact-10000000
source: column_store.ptx
buffers:
  values: {type: f32, count: 10000000, init: random, min: -1000, max: 1000, seed: 1}
  total: {type: u64, count: 32}
launches:
- kernel: reduce_exact
  grid: 528
  block: 256
  args: [values, total, 10000000]
