name: spmv_bitmap_tiles-256000x20
source: sparse_solvers.ptx
buffers:
  counts: {type: s32, count: 32000, init: random, min: 4, max: 21, seed: 1}
  columns: {type: s32, count: 640000, init: random, min: 0, max: 2000, seed: 2}
  bitmaps: {type: u32, count: 2560000, init: random, min: 0, max: 4294967296, seed: 3}
  values: {type: f32, count: 20480640, init: random, min: -1, max: 1, seed: 4}
  x: {type: f32, count: 272000, init: random, min: -1, max: 1, seed: 5}
  y: {type: f32, count: 256000}
launches:
- kernel: spmv_bitmap_tiles
  grid: 2000
  block: 128
  args: [counts, columns, bitmaps, values, x, y, 20]
