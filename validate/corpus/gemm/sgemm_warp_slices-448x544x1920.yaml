name: sgemm_warp_slices-448x544x1920
source: work_division.ptx
buffers:
  A: {type: f32, count: 860160, init: random, min: -1, max: 1, seed: 1}
  B: {type: f32, count: 1044480, init: random, min: -1, max: 1, seed: 2}
  C: {type: f32, count: 243712}
launches:
- kernel: sgemm_warp_slices
  grid: [17, 14]
  block: 256
  args: [A, B, C, 448, 544, 1920]
