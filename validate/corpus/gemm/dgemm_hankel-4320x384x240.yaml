name: dgemm_hankel-4320x384x240
source: structured.ptx
buffers:
  series: {type: f64, count: 4559, init: random, min: -1, max: 1, seed: 1}
  B: {type: f64, count: 92160, init: random, min: -1, max: 1, seed: 2}
  C: {type: f64, count: 1658880}
launches:
- kernel: dgemm_hankel
  grid: [6, 90]
  block: 128
  shared: 2296
  registers: 92
  args: [series, B, C, 192, 240]
