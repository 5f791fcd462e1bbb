name: newton_schulz_wmma-1024x64
source: small_matrices.ptx
buffers:
  blocks: {type: bf16, count: 4194304, init: random, min: -0.1, max: 0.1, seed: 1}
  out: {type: bf16, count: 4194304}
launches:
- kernel: newton_schulz_wmma
  grid: 1024
  block: 128
  args: [blocks, out, 5]
