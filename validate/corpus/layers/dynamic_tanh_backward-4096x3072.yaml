name: dynamic_tanh_backward-4096x3072
source: token_mixing.ptx
buffers:
  x: {type: bf16, count: 12582912, init: random, min: -3, max: 3, seed: 1}
  dy: {type: bf16, count: 12582912, init: random, min: -1, max: 1, seed: 2}
  gamma: {type: f32, count: 3072, init: random, min: -1, max: 1, seed: 3}
  dx: {type: bf16, count: 12582912}
  d_gamma: {type: f32, count: 3072}
  d_beta: {type: f32, count: 3072}
  d_alpha: {type: f32, count: 1}
launches:
- kernel: dynamic_tanh_backward
  grid: [6, 128]
  block: 256
  args: [x, dy, gamma, dx, d_gamma, d_beta, d_alpha, 0.6, 4096, 1536]
