name: warp_distance-90000x48
source: numbers_and_text.ptx
buffers:
  signal: {type: f32, count: 90048, init: random, min: -1, max: 1, seed: 1}
  query: {type: f32, count: 48, init: random, min: -1, max: 1, seed: 2}
  distance: {type: f32, count: 90000}
launches:
- kernel: warp_distance
  grid: 352
  block: 256
  args: [signal, query, distance, 90000, 48, 8.0]
