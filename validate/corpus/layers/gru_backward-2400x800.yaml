name: gru_backward-2400x800
source: speech_training.ptx
buffers:
  upstream: {type: f32, count: 1920000, init: random, min: -1, max: 1, seed: 1}
  saved: {type: f32, count: 9600000, init: random, min: 0, max: 1, seed: 2}
  to_input: {type: f32, count: 5760000}
  to_hidden: {type: f32, count: 5760000}
  to_state: {type: f32, count: 1920000}
launches:
- kernel: gru_backward
  grid: 3750
  block: 512
  args: [upstream, saved, to_input, to_hidden, to_state, 2400, 800]
