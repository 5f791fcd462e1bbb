name: reduce_column_moments-40000x600
source: readings.ptx
buffers:
  table: {type: f32, count: 24000000, init: random, min: -5, max: 20, seed: 1}
  sums: {type: f64, count: 115200}
launches:
- kernel: reduce_column_moments
  grid: [19, 48]
  block: [32, 8]
  args: [table, sums, 40000, 600]
