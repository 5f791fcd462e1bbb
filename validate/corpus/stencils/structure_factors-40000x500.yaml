name: structure_factors-40000x500
source: rocks_and_air.ptx
buffers:
  atoms: {type: f32, count: 2000, init: random, min: 0, max: 1, seed: 1}
  reflections: {type: s8, count: 160000, init: random, min: -30, max: 31, seed: 2}
  factors: {type: f32, count: 80000}
launches:
- kernel: structure_factors
  grid: 313
  block: 128
  args: [atoms, reflections, factors, 500, 40000]
