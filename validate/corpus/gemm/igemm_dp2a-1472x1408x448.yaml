name: igemm_dp2a-1472x1408x448
source: register_tiles.ptx
buffers:
  A: {type: s16, count: 659456, init: random, min: -4096, max: 4096, seed: 1}
  B: {type: s8, count: 630784, init: random, min: -127, max: 127, seed: 2}
  C: {type: s16, count: 2072576}
launches:
- kernel: igemm_dp2a
  grid: [11, 23]
  block: 256
  registers: 72
  args: [A, B, C, 1408, 112, 10]
