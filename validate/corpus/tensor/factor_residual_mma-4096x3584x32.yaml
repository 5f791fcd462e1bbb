name: factor_residual_mma-4096x3584x32
source: transforms_and_gates.ptx
buffers:
  U: {type: f32, count: 131072, init: random, min: -1, max: 1, seed: 1}
  V: {type: f32, count: 114688, init: random, min: -1, max: 1, seed: 2}
  R: {type: f16, count: 14680064, init: random, min: -1, max: 1, seed: 3}
  errors: {type: f32, count: 57344}
launches:
- kernel: factor_residual_mma
  grid: [64, 14]
  block: 128
  registers: 52
  args: [U, V, R, errors, 3584, 256]
