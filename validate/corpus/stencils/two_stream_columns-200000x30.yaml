name: two_stream_columns-200000x30
source: rocks_and_air.ptx
buffers:
  depth: {type: f32, count: 6000000, init: random, min: 0.001, max: 0.3, seed: 1}
  scattering: {type: f32, count: 6000000, init: random, min: 0.3, max: 0.99, seed: 2}
  ground: {type: f32, count: 200000, init: random, min: 0.05, max: 0.8, seed: 3}
  net_flux: {type: f32, count: 6000000}
launches:
- kernel: two_stream_columns
  grid: 2084
  block: 96
  args: [depth, scattering, ground, net_flux, 200000]
