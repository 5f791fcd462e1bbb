name: adafactor_step-2560x3072
source: speech_training.ptx
buffers:
  weight: {type: f32, count: 7864320, init: random, min: -1, max: 1, seed: 1}
  rounded: {type: bf16, count: 7864320}
  gradient: {type: bf16, count: 7864320, init: random, min: -1, max: 1, seed: 3}
  by_row: {type: f32, count: 2560, init: random, min: 0.1, max: 1, seed: 4}
  by_column: {type: f32, count: 3072, init: random, min: 0.1, max: 1, seed: 5}
  update_norm: {type: f32, count: 1}
launches:
- kernel: adafactor_step
  grid: 2560
  block: 256
  args: [weight, rounded, gradient, by_row, by_column, update_norm, 3072, 0.001]
