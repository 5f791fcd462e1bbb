name: ztpmv_rows-3600
source: structured.ptx
buffers:
  packed: {type: f64, count: 12963600, init: random, min: -1, max: 1, seed: 1}
  x: {type: f64, count: 7200, init: random, min: -1, max: 1, seed: 2}
  y: {type: f64, count: 7200}
launches:
- kernel: ztpmv_rows
  grid: 3600
  block: 160
  registers: 31
  args: [packed, x, y]
