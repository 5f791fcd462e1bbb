name: gemm_mod_prime-700x768x160
source: other_rings.ptx
buffers:
  A: {type: u32, count: 112000, init: random, min: 0, max: 469762049, seed: 1}
  B: {type: u32, count: 122880, init: random, min: 0, max: 469762049, seed: 2}
  C: {type: u32, count: 537600}
launches:
- kernel: gemm_mod_prime
  grid: [6, 88]
  block: [32, 8]
  args: [A, B, C, 700, 192, 160, 469762049]
