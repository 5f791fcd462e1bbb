name: sgemm_packed_panels-864x1664x224
source: factorisation_steps.ptx
buffers:
  A: {type: f32, count: 193536, init: random, min: -1, max: 1, seed: 1}
  B: {type: f32, count: 372736, init: random, min: -1, max: 1, seed: 2}
  C: {type: f32, count: 1437696}
launches:
- kernel: sgemm_packed_panels
  grid: [13, 18]
  block: 128
  args: [A, B, C, 1664, 224]
