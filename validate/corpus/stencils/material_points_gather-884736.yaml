name: material_points_gather-884736
source: tissue_and_materials.ptx
buffers:
  nodes: {type: f32, count: 500000, init: random, min: -1, max: 1, seed: 1}
  offsets: {type: f32, count: 2654208, init: random, min: 0.5, max: 1.5, seed: 2}
  strain: {type: f32, count: 7962624, init: random, min: -1, max: 1, seed: 3}
  velocity: {type: f32, count: 2654208}
  new_strain: {type: f32, count: 7962624}
launches:
- kernel: material_points_gather
  grid: 6912
  block: 128
  args: [nodes, offsets, strain, velocity, new_strain, 48, 884736, 0.001]
