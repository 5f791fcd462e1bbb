name: state_space_chunk_mma-3072x64
source: language_heads.ptx
buffers:
  C: {type: f16, count: 12582912, init: random, min: -1, max: 1, seed: 1}
  B: {type: f16, count: 12582912, init: random, min: -1, max: 1, seed: 2}
  X: {type: f16, count: 12582912, init: random, min: -1, max: 1, seed: 3}
  rates: {type: f32, count: 196608, init: random, min: 0, max: 0.1, seed: 4}
  Y: {type: f16, count: 12582912}
launches:
- kernel: state_space_chunk_mma
  grid: 3072
  block: 128
  args: [C, B, X, rates, Y]
