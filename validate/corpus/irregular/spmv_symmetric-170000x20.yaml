name: spmv_symmetric-170000x20
source: retrieval.ptx
buffers:
  lengths: {type: s32, count: 170000, init: random, min: 5, max: 21, seed: 1}
  distances: {type: u16, count: 3400000, init: random, min: 1, max: 1500, seed: 2}
  values: {type: f64, count: 3400000, init: random, min: -1, max: 1, seed: 3}
  diagonal: {type: f64, count: 170000, init: random, min: 10, max: 20, seed: 4}
  x: {type: f64, count: 170000, init: random, min: -1, max: 1, seed: 5}
  y: {type: f64, count: 170000}
launches:
- kernel: spmv_symmetric
  grid: 3542
  block: 192
  args: [lengths, distances, values, diagonal, x, y, 170000, 20]
