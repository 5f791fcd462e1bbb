name: triangle_update_wmma-48x384
source: small_matrices.ptx
buffers:
  a: {type: f16, count: 7077888, init: random, min: -1, max: 1, seed: 1}
  b: {type: f16, count: 7077888, init: random, min: -1, max: 1, seed: 2}
  gate: {type: f16, count: 7077888, init: random, min: 0, max: 1, seed: 3}
  out: {type: f16, count: 7077888}
launches:
- kernel: triangle_update_wmma
  grid: [4, 4, 48]
  block: 192
  args: [a, b, gate, out, 384]
