name: attention_talking_heads-17x8x256
source: token_mixing.ptx
buffers:
  scores: {type: f16, count: 8912896, init: random, min: -3, max: 3, seed: 1}
  mix: {type: f32, count: 128, init: random, min: -0.5, max: 0.5, seed: 2}
  out: {type: f16, count: 8912896}
launches:
- kernel: attention_talking_heads
  grid: [256, 17]
  block: 256
  args: [scores, mix, out, 256]
