name: total_variation-2000x1500
source: cameras_and_video.ptx
buffers:
  noisy: {type: f32, count: 3000000, init: random, min: 0, max: 1, seed: 1}
  u: {type: f32, count: 3000000, init: random, min: 0, max: 1, seed: 2}
  bar: {type: f32, count: 3000000, init: random, min: 0, max: 1, seed: 3}
  dual: {type: f32, count: 6000000, init: random, min: -1, max: 1, seed: 4}
  new_u: {type: f32, count: 3000000}
  new_bar: {type: f32, count: 3000000}
  new_dual: {type: f32, count: 6000000}
launches:
- kernel: total_variation
  grid: [65, 137]
  block: [32, 12]
  args: [noisy, u, bar, dual, new_u, new_bar, new_dual, 2000, 1500, 0.35, 8.0]
