name: reduce_by_hash-3200000
source: summaries.ptx
buffers:
  keys: {type: u32, count: 3200000, init: random, min: 1, max: 400, seed: 1}
  amounts: {type: f32, count: 3200000, init: random, min: 0, max: 100, seed: 2}
  dates: {type: s32, count: 3200000, init: random, min: 0, max: 20000, seed: 3}
  partial: {type: u32, count: 2162688}
launches:
- kernel: reduce_by_hash
  grid: 528
  block: 512
  args: [keys, amounts, dates, partial, 3200000]
