name: attention_dilated-14x3072x20
source: sequence_layers.ptx
buffers:
  Q: {type: f16, count: 2752512, init: random, min: -1, max: 1, seed: 1}
  K: {type: f16, count: 2752512, init: random, min: -1, max: 1, seed: 2}
  V: {type: f16, count: 2752512, init: random, min: -1, max: 1, seed: 3}
  out: {type: f16, count: 2752512}
launches:
- kernel: attention_dilated
  grid: [96, 14]
  block: 256
  registers: 40
  args: [Q, K, V, out, 3072, 20, 4]
