name: gemv_fp8_blocks-12288x7168
source: matrix_vector.ptx
buffers:
  W: {type: u8, count: 88080384, init: random, min: 0, max: 96, seed: 1}
  scales: {type: f32, count: 5376, init: random, min: 0.01, max: 0.02, seed: 2}
  x: {type: f16, count: 7168, init: random, min: -1, max: 1, seed: 3}
  y: {type: f16, count: 12288}
launches:
- kernel: gemv_fp8_blocks
  grid: 1536
  block: 128
  args: [W, scales, x, y, 7168]
