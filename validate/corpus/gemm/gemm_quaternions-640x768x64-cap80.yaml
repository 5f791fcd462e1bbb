name: gemm_quaternions-640x768x64-cap80
source: other_rings.ptx
buffers:
  A: {type: f32, count: 163840, init: random, min: -1, max: 1, seed: 1}
  B: {type: f32, count: 196608, init: random, min: -1, max: 1, seed: 2}
  C: {type: f32, count: 1966080}
launches:
- kernel: gemm_quaternions
  grid: [16, 20]
  block: 128
  registers: 80
  max_registers: 80
  args: [A, B, C, 768, 64]
