name: gemm_merge_adapter-3072x4096x32
source: register_tiles.ptx
buffers:
  W: {type: bf16, count: 12582912, init: random, min: -1, max: 1, seed: 1}
  U: {type: f32, count: 98304, init: random, min: -1, max: 1, seed: 2}
  V: {type: f32, count: 131072, init: random, min: -1, max: 1, seed: 3}
  out: {type: bf16, count: 12582912}
launches:
- kernel: gemm_merge_adapter
  grid: [32, 48]
  block: 256
  registers: 72
  args: [W, U, V, out, 4096, 0.25]
