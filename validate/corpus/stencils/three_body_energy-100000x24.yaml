name: three_body_energy-100000x24
source: fluids_and_molecules.ptx
buffers:
  position: {type: f32, count: 300000, init: random, min: 0, max: 3, seed: 1}
  neighbour: {type: s16, count: 2400000, init: random, min: 1, max: 400, seed: 2}
  energy: {type: f32, count: 100000}
launches:
- kernel: three_body_energy
  grid: 782
  block: 128
  args: [position, neighbour, energy, 100000, 24, 1.8]
