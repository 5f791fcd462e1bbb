name: sgemm_transposed_result-1920x1728x168-cap104
source: register_tiles.ptx
buffers:
  A: {type: f32, count: 322560, init: random, min: -1, max: 1, seed: 1}
  B: {type: f32, count: 290304, init: random, min: -1, max: 1, seed: 2}
  C: {type: f32, count: 3317760, init: random, min: -1, max: 1, seed: 3}
  D: {type: f32, count: 3317760}
launches:
- kernel: sgemm_transposed_result
  grid: [15, 27]
  block: 128
  registers: 104
  max_registers: 104
  args: [A, B, C, D, 1920, 1728, 168, 1.5, 0.5]
