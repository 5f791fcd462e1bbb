name: travel_times-1600x1280
source: tissue_and_materials.ptx
buffers:
  time: {type: f32, count: 2053764, init: random, min: 0, max: 100, seed: 1}
  slowness: {type: f32, count: 2053764, init: random, min: 0.5, max: 2, seed: 2}
  next: {type: f32, count: 2053764}
launches:
- kernel: travel_times
  grid: [50, 80]
  block: [32, 16]
  args: [time, slowness, next, 1602]
