name: linear_rotary_mma-2048x1920x768
source: transforms_and_gates.ptx
buffers:
  x: {type: f16, count: 1572864, init: random, min: -1, max: 1, seed: 1}
  weights: {type: f16, count: 1474560, init: random, min: -0.1, max: 0.1, seed: 2}
  angles: {type: f32, count: 131072, init: random, min: -1, max: 1, seed: 3}
  out: {type: f16, count: 3932160}
launches:
- kernel: linear_rotary_mma
  grid: [30, 16]
  block: 128
  registers: 116
  args: [x, weights, angles, out, 1920, 768]
