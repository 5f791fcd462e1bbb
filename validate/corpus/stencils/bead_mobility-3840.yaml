name: bead_mobility-3840
source: tissue_and_materials.ptx
buffers:
  where: {type: f32, count: 15360, init: random, min: 0, max: 12, seed: 1}
  force: {type: f32, count: 15360, init: random, min: -1, max: 1, seed: 2}
  velocity: {type: f32, count: 11520}
launches:
- kernel: bead_mobility
  grid: [30, 40]
  block: 128
  args: [where, force, velocity, 0.5, 120]
