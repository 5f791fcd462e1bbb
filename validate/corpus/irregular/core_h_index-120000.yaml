name: core_h_index-120000
source: genomes_and_maps.ptx
buffers:
  degree: {type: s32, count: 120000, init: random, min: 1, max: 41, seed: 1}
  adjacent: {type: s32, count: 4800000, init: random, min: 0, max: 120000, seed: 2}
  core: {type: s32, count: 120000, init: random, min: 1, max: 30, seed: 3}
  next: {type: s32, count: 120000}
  changed: {type: s32, count: 1}
launches:
- kernel: core_h_index
  grid: 469
  block: 256
  args: [degree, adjacent, core, next, changed, 120000, 40]
