name: sgemm_stream_k-960x1152x448
source: work_division.ptx
buffers:
  A: {type: f32, count: 430080, init: random, min: -1, max: 1, seed: 1}
  B: {type: f32, count: 516096, init: random, min: -1, max: 1, seed: 2}
  C: {type: f32, count: 1105920}
launches:
- kernel: sgemm_stream_k
  grid: 264
  block: 256
  args: [A, B, C, 960, 1152, 448]
