name: sparsemax_rows-17000x640
source: token_mixing.ptx
buffers:
  logits: {type: f32, count: 10880000, init: random, min: -4, max: 4, seed: 1}
  out: {type: f32, count: 10880000}
launches:
- kernel: sparsemax_rows
  grid: 2125
  block: 256
  args: [logits, out, 17000]
