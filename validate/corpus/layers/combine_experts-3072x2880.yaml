name: combine_experts-3072x2880
source: token_mixing.ptx
buffers:
  outputs: {type: bf16, count: 35389440, init: random, min: -1, max: 1, seed: 1}
  slots: {type: s32, count: 12288, init: random, min: -800, max: 12288, seed: 2}
  weights: {type: f32, count: 12288, init: random, min: 0, max: 0.5, seed: 3}
  residual: {type: bf16, count: 8847360, init: random, min: -1, max: 1, seed: 4}
  out: {type: bf16, count: 8847360}
launches:
- kernel: combine_experts
  grid: 3072
  block: 128
  args: [outputs, slots, weights, residual, out, 360]
