name: tree_parsimony-40x48x6000
source: genomes_and_maps.ptx
buffers:
  tips: {type: u32, count: 288000, init: random, min: 0, max: 4294967295, seed: 1}
  children: {type: u8, count: 3840, init: random, min: 0, max: 256, seed: 2}
  changes: {type: u32, count: 40}
launches:
- kernel: tree_parsimony
  grid: [24, 40]
  block: 256
  args: [tips, children, changes, 6000, 48]
