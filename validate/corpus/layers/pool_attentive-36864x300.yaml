name: pool_attentive-36864x300
source: sequence_layers.ptx
buffers:
  x: {type: f32, count: 11059200, init: random, min: -1, max: 1, seed: 1}
  logits: {type: f32, count: 11059200, init: random, min: -3, max: 3, seed: 2}
  out: {type: f32, count: 73728}
launches:
- kernel: pool_attentive
  grid: 9216
  block: 128
  registers: 31
  args: [x, logits, out, 300]
