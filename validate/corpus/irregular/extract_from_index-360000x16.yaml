name: extract_from_index-360000x16
source: retrieval.ptx
buffers:
  index: {type: u32, count: 8388608, init: random, min: 0, max: 67108800, seed: 1}
  rows: {type: u32, count: 360000, init: random, min: 0, max: 67108864, seed: 2}
  bases: {type: u32, count: 360000}
launches:
- kernel: extract_from_index
  grid: 2813
  block: 128
  args: [index, rows, bases, 360000]
