name: gemm_manhattan-1500x1700x100-cap48
source: register_tiles.ptx
buffers:
  A: {type: f32, count: 150000, init: random, min: -1, max: 1, seed: 1}
  B: {type: f32, count: 170000, init: random, min: -1, max: 1, seed: 2}
  C: {type: f32, count: 2550000}
launches:
- kernel: gemm_manhattan
  grid: [22, 19]
  block: [16, 16]
  registers: 48
  max_registers: 48
  args: [A, B, C, 1500, 1700, 100]
