name: delta_rule_step-3072x64
source: token_mixing.ptx
buffers:
  state: {type: f32, count: 12582912, init: random, min: -1, max: 1, seed: 1}
  qkv: {type: bf16, count: 589824, init: random, min: -1, max: 1, seed: 2}
  gates: {type: f32, count: 6144, init: random, min: -1, max: 1, seed: 3}
  next: {type: f32, count: 12582912}
  out: {type: bf16, count: 196608}
launches:
- kernel: delta_rule_step
  grid: 3072
  block: 64
  args: [state, qkv, gates, next, out]
