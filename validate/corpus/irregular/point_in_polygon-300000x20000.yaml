name: point_in_polygon-300000x20000
source: genomes_and_maps.ptx
buffers:
  points: {type: f64, count: 600000, init: random, min: 0, max: 1, seed: 1}
  candidate: {type: s32, count: 300000, init: random, min: 0, max: 20000, seed: 2}
  corners: {type: s32, count: 20000, init: random, min: 4, max: 25, seed: 3}
  outline: {type: f64, count: 960000, init: random, min: 0, max: 1, seed: 4}
  inside: {type: u8, count: 300000}
launches:
- kernel: point_in_polygon
  grid: 1172
  block: 256
  args: [points, candidate, corners, outline, inside, 300000, 24]
