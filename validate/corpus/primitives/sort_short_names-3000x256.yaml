name: sort_short_names-3000x256
source: rearrangements.ptx
buffers:
  names: {type: u64, count: 1536000, init: random, min: 0, max: 4000, seed: 1}
  sorted: {type: u64, count: 1536000}
launches:
- kernel: sort_short_names
  grid: 3000
  block: 256
  args: [names, sorted]
