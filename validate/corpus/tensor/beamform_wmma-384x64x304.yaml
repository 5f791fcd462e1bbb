name: beamform_wmma-384x64x304
source: signals_and_search.ptx
buffers:
  weights: {type: f16, count: 3145728, init: random, min: -1, max: 1, seed: 1}
  samples: {type: f16, count: 14942208, init: random, min: -1, max: 1, seed: 2}
  power: {type: f32, count: 24576}
launches:
- kernel: beamform_wmma
  grid: 384
  block: 128
  args: [weights, samples, power, 304]
