name: compact_varints-10649600
source: byte_streams.ptx
buffers:
  values: {type: u32, count: 10649600, init: random, min: 0, max: 40000, seed: 1}
  pages: {type: u32, count: 13312000}
  sizes: {type: s32, count: 10400}
launches:
- kernel: compact_varints
  grid: 10400
  block: 256
  args: [values, pages, sizes]
