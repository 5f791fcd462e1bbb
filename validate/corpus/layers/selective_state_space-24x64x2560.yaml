name: selective_state_space-24x64x2560
source: sequence_layers.ptx
buffers:
  x: {type: bf16, count: 3932160, init: random, min: -1, max: 1, seed: 1}
  step: {type: bf16, count: 3932160, init: random, min: -4, max: 0, seed: 2}
  decay: {type: f32, count: 40960, init: random, min: -1, max: 1, seed: 3}
  BC: {type: f32, count: 49152, init: random, min: -1, max: 1, seed: 4}
  y: {type: bf16, count: 3932160}
launches:
- kernel: selective_state_space
  grid: [20, 24]
  block: 128
  registers: 56
  args: [x, step, decay, BC, y, 64, 2560]
