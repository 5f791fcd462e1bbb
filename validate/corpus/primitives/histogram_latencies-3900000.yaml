name: histogram_latencies-3900000
source: column_store.ptx
buffers:
  start: {type: u32, count: 3900000, init: random, min: 0, max: 2000, seed: 1}
  end: {type: u32, count: 3900000, init: random, min: 2000, max: 30000, seed: 2}
  endpoint: {type: u8, count: 3900000, init: random, min: 0, max: 40, seed: 3}
  counts: {type: u32, count: 10240}
launches:
- kernel: histogram_latencies
  grid: 7618
  block: 512
  args: [start, end, endpoint, counts, 3900000]
