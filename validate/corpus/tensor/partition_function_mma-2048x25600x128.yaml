name: partition_function_mma-2048x25600x128
source: language_heads.ptx
buffers:
  x: {type: f16, count: 262144, init: random, min: -0.5, max: 0.5, seed: 1}
  words: {type: f16, count: 3276800, init: random, min: -1, max: 1, seed: 2}
  totals: {type: f32, count: 2048}
launches:
- kernel: partition_function_mma
  grid: [16, 25]
  block: 128
  args: [x, words, totals, 1024]
