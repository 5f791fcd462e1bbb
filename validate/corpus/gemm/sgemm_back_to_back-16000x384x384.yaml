name: sgemm_back_to_back-16000x384x384
source: work_division.ptx
buffers:
  A: {type: f32, count: 6144000, init: random, min: -1, max: 1, seed: 1}
  B: {type: f32, count: 12288, init: random, min: -1, max: 1, seed: 2}
  C: {type: f32, count: 12288, init: random, min: -1, max: 1, seed: 3}
  D: {type: f32, count: 6144000}
launches:
- kernel: sgemm_back_to_back
  grid: 400
  block: 128
  args: [A, B, C, D, 384, 384]
