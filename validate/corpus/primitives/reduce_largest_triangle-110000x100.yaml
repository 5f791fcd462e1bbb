name: reduce_largest_triangle-110000x100
source: summaries.ptx
buffers:
  curve: {type: f32, count: 22000000, init: random, min: -1, max: 1, seed: 1}
  kept: {type: f32, count: 220000}
launches:
- kernel: reduce_largest_triangle
  grid: 3438
  block: 256
  args: [curve, kept, 110000, 100]
