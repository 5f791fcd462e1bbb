name: sgemm_ragged_group-84x240
source: work_division.ptx
buffers:
  sizes: {type: s32, count: 252, init: random, min: 24, max: 241, seed: 1}
  A: {type: f32, count: 4838400, init: random, min: -1, max: 1, seed: 2}
  B: {type: f32, count: 4838400, init: random, min: -1, max: 1, seed: 3}
  C: {type: f32, count: 4838400}
launches:
- kernel: sgemm_ragged_group
  grid: [5, 5, 84]
  block: 128
  args: [sizes, A, B, C, 240]
