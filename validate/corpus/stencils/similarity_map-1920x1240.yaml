name: similarity_map-1920x1240
source: pictures_and_echoes.ptx
buffers:
  a: {type: u8, count: 2380800, init: random, min: 0, max: 256, seed: 1}
  b: {type: u8, count: 2380800, init: random, min: 0, max: 256, seed: 2}
  map: {type: f32, count: 2380800}
launches:
- kernel: similarity_map
  grid: [60, 78]
  block: [32, 16]
  args: [a, b, map, 1920, 1240]
