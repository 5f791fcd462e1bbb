name: nesterov_int8_step-9000k
source: weight_training.ptx
buffers:
  weights: {type: f32, count: 9216000, init: random, min: -1, max: 1, seed: 1}
  gradients: {type: f32, count: 9216000, init: random, min: -1, max: 1, seed: 2}
  momenta: {type: s8, count: 9216000, init: random, min: -127, max: 127, seed: 3}
  scales: {type: f32, count: 72000, init: random, min: 0.001, max: 0.02, seed: 4}
  new_weights: {type: f32, count: 9216000}
  new_momenta: {type: s8, count: 9216000}
  new_scales: {type: f32, count: 72000}
launches:
- kernel: nesterov_int8_step
  grid: 9000
  block: 256
  registers: 27
  args: [weights, gradients, momenta, scales, new_weights, new_momenta, new_scales, 0.01, 0.9]
