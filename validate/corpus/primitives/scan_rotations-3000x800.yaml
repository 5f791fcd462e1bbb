name: scan_rotations-3000x800
source: series_transforms.ptx
buffers:
  rates: {type: f32, count: 7200000, init: random, min: -0.05, max: 0.05, seed: 1}
  attitude: {type: f32, count: 9600000}
launches:
- kernel: scan_rotations
  grid: 1500
  block: 64
  args: [rates, attitude, 800]
