name: sgemm_commutator-380
source: structured.ptx
buffers:
  A: {type: f32, count: 144400, init: random, min: -1, max: 1, seed: 1}
  B: {type: f32, count: 144400, init: random, min: -1, max: 1, seed: 2}
  C: {type: f32, count: 144400}
launches:
- kernel: sgemm_commutator
  grid: [12, 95]
  block: [32, 4]
  registers: 32
  args: [A, B, C, 380]
