name: sgemm_tn_with_sums-2048x2304x128-cap96
source: register_tiles.ptx
buffers:
  dY: {type: f32, count: 262144, init: random, min: -1, max: 1, seed: 1}
  X: {type: f32, count: 294912, init: random, min: -1, max: 1, seed: 2}
  dW: {type: f32, count: 4718592}
  dbias: {type: f32, count: 2048}
launches:
- kernel: sgemm_tn_with_sums
  grid: [24, 16]
  block: 192
  registers: 96
  max_registers: 96
  args: [dY, X, dW, dbias, 2048, 2304, 128]
