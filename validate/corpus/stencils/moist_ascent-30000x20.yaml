name: moist_ascent-30000x20
source: fluids_and_molecules.ptx
buffers:
  temperature: {type: f64, count: 600000, init: random, min: 285, max: 303, seed: 1}
  humidity: {type: f64, count: 30000, init: random, min: 0.002, max: 0.016, seed: 2}
  energy: {type: f64, count: 30000}
launches:
- kernel: moist_ascent
  grid: 469
  block: 64
  args: [temperature, humidity, energy, 30000, 20]
