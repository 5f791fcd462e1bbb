name: galerkin_volume-16500
source: rocks_and_air.ptx
buffers:
  u: {type: f64, count: 3564000, init: random, min: -1, max: 1, seed: 1}
  velocity: {type: f64, count: 10692000, init: random, min: -1, max: 1, seed: 2}
  derivative: {type: f64, count: 36, init: random, min: -3, max: 3, seed: 3}
  jacobian: {type: f64, count: 16500, init: random, min: 0.5, max: 2, seed: 4}
  rate: {type: f64, count: 3564000}
launches:
- kernel: galerkin_volume
  grid: 16500
  block: [6, 6, 6]
  args: [u, velocity, derivative, jacobian, rate]
