name: ntt_shoup-2450x1024
source: series_transforms.ptx
buffers:
  in: {type: u64, count: 2508800, init: random, min: 0, max: 1125899906826241, seed: 1}
  roots: {type: u64, count: 2048, init: random, min: 0, max: 1125899906826241, seed: 2}
  out: {type: u64, count: 2508800}
launches:
- kernel: ntt_shoup
  grid: 2450
  block: 512
  args: [in, roots, out, 1125899906826241]
