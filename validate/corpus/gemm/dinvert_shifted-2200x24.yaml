name: dinvert_shifted-2200x24
source: small_batches.ptx
buffers:
  A: {type: f64, count: 1267200, init: random, min: -1, max: 1, seed: 1}
  inverse: {type: f64, count: 1267200}
launches:
- kernel: dinvert_shifted
  grid: 2200
  block: [24, 8]
  registers: 42
  args: [A, inverse, 30.0]
