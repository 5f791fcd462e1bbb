name: triton_rms_backward-7168x3584
source: triton_rms_backward.ptx
buffers:
  X: {type: bf16, count: 25690112, init: random, min: -2, max: 2, seed: 1}
  dY: {type: bf16, count: 25690112, init: random, min: -1, max: 1, seed: 2}
  gains: {type: bf16, count: 3584, init: random, min: 0.5, max: 1.5, seed: 3}
  scales: {type: f32, count: 7168, init: random, min: 0.8, max: 0.95, seed: 4}
  dX: {type: bf16, count: 25690112}
  d_gains: {type: f32, count: 946176}
launches:
- kernel: triton_rms_backward
  grid: 264
  block: 256
  shared: 8192
  args: [X, dY, gains, scales, dX, d_gains, 7168, 3584, 0, 0]
