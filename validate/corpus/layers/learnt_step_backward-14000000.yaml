name: learnt_step_backward-14000000
source: weight_training.ptx
buffers:
  x: {type: bf16, count: 14000000, init: random, min: -1, max: 1, seed: 1}
  dy: {type: bf16, count: 14000000, init: random, min: -1, max: 1, seed: 2}
  dx: {type: bf16, count: 14000000}
  dstep: {type: f32, count: 528}
launches:
- kernel: learnt_step_backward
  grid: 528
  block: 1024
  registers: 29
  args: [x, dy, dx, dstep, 7000000, 0.125, 7.0]
