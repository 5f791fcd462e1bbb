name: dual_step_hybrid-192000
source: sparse_solvers.ptx
buffers:
  extents: {type: s32, count: 384000, init: random, min: 2, max: 18, seed: 1}
  columns: {type: s32, count: 6672000, init: random, min: 0, max: 300000, seed: 2}
  values: {type: f64, count: 6672000, init: random, min: -1, max: 1, seed: 3}
  x: {type: f64, count: 300000, init: random, min: -1, max: 1, seed: 4}
  bounds: {type: f64, count: 384000, init: random, min: -1, max: 1, seed: 5}
  y: {type: f64, count: 192000, init: random, min: -1, max: 1, seed: 6}
  next: {type: f64, count: 192000}
launches:
- kernel: dual_step_hybrid
  grid: 750
  block: 256
  args: [extents, columns, values, x, bounds, y, next, 0.7, 600]
