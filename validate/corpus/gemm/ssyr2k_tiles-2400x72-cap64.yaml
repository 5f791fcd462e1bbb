name: ssyr2k_tiles-2400x72-cap64
source: factorisation_steps.ptx
buffers:
  A: {type: f32, count: 172800, init: random, min: -1, max: 1, seed: 1}
  B: {type: f32, count: 172800, init: random, min: -1, max: 1, seed: 2}
  C: {type: f32, count: 5760000}
launches:
- kernel: ssyr2k_tiles
  grid: [25, 25]
  block: 256
  registers: 64
  max_registers: 64
  args: [A, B, C, 2400, 72]
