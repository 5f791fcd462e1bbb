name: rasterise_small-300000x1536
source: genomes_and_maps.ptx
buffers:
  centres: {type: f32, count: 900000, init: random, min: 0, max: 1, seed: 1}
  corners: {type: f32, count: 1800000, init: random, min: -4, max: 4, seed: 2}
  visible: {type: u64, count: 2359296}
launches:
- kernel: rasterise_small
  grid: 4688
  block: 64
  args: [centres, corners, visible, 300000, 1536]
