name: sgbmm_rows-5000x1000x29
source: structured.ptx
buffers:
  band: {type: f32, count: 145000, init: random, min: -1, max: 1, seed: 1}
  B: {type: f32, count: 5000000, init: random, min: -1, max: 1, seed: 2}
  C: {type: f32, count: 5000000}
launches:
- kernel: sgbmm_rows
  grid: [4, 834]
  block: [64, 6]
  registers: 38
  args: [band, B, C, 5000, 250, 14]
