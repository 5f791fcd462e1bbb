name: gemm_galois-4x10x1600000
source: other_rings.ptx
buffers:
  tables: {type: u8, count: 768, init: random, min: 0, max: 255, seed: 1}
  log_matrix: {type: u8, count: 40, init: random, min: 0, max: 255, seed: 2}
  data: {type: u32, count: 4000000, init: random, min: 0, max: 4294967295, seed: 3}
  parity: {type: u32, count: 1600000}
launches:
- kernel: gemm_galois
  grid: 1024
  block: 256
  args: [tables, log_matrix, data, parity, 10, 400000]
