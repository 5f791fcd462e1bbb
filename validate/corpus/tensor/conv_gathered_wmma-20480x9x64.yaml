name: conv_gathered_wmma-20480x9x64
source: signals_and_search.ptx
buffers:
  features: {type: bf16, count: 1310720, init: random, min: -1, max: 1, seed: 1}
  neighbour: {type: s32, count: 184320, init: random, min: -10240, max: 20480, seed: 2}
  weights: {type: bf16, count: 36864, init: random, min: -1, max: 1, seed: 3}
  out: {type: f32, count: 1310720}
launches:
- kernel: conv_gathered_wmma
  grid: 320
  block: 256
  args: [features, neighbour, weights, out, 20480]
