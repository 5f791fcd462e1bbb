name: torsion_forces-600000
source: fluids_and_molecules.ptx
buffers:
  position: {type: f32, count: 600048, init: random, min: 0, max: 5, seed: 1}
  steps: {type: u8, count: 2400000, init: random, min: 1, max: 5, seed: 2}
  types: {type: f32, count: 15, init: random, min: 1, max: 3, seed: 3}
  force: {type: u64, count: 600048}
launches:
- kernel: torsion_forces
  grid: 792
  block: 128
  args: [position, steps, types, force, 600000, 200016]
