name: reservoir_saturation-220x180x60
source: rocks_and_air.ptx
buffers:
  pressure: {type: f64, count: 2376000, init: random, min: 200, max: 210, seed: 1}
  permeability: {type: f32, count: 2376000, init: random, min: 0.01, max: 2, seed: 2}
  water: {type: f32, count: 2376000, init: random, min: 0.1, max: 0.9, seed: 3}
  next: {type: f32, count: 2376000}
launches:
- kernel: reservoir_saturation
  grid: [7, 45, 30]
  block: [32, 4, 2]
  args: [pressure, permeability, water, next, 220, 180, 60, 0.01]
