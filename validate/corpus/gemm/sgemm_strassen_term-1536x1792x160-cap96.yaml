name: sgemm_strassen_term-1536x1792x160-cap96
source: factorisation_steps.ptx
buffers:
  A: {type: f32, count: 983040, init: random, min: -1, max: 1, seed: 1}
  B: {type: f32, count: 1146880, init: random, min: -1, max: 1, seed: 2}
  C: {type: f32, count: 11010048}
launches:
- kernel: sgemm_strassen_term
  grid: [14, 24]
  block: 128
  registers: 96
  max_registers: 96
  args: [A, B, C, 1536, 1792, 160]
