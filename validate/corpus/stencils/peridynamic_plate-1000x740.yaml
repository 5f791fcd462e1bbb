name: peridynamic_plate-1000x740
source: rocks_and_air.ptx
buffers:
  moved: {type: f32, count: 1480000, init: random, min: -0.02, max: 0.02, seed: 1}
  bonds: {type: u32, count: 740000, init: 268435455}
  force: {type: f32, count: 1480000}
  new_bonds: {type: u32, count: 740000}
launches:
- kernel: peridynamic_plate
  grid: [16, 184]
  block: [64, 4]
  args: [moved, bonds, force, new_bonds, 1000, 740, 0.025]
