name: fourier_features_wgmma-12800x768x320
source: fourier_features.ptx
buffers:
  rows: {type: f32, count: 4096000, init: random, min: -1, max: 1, seed: 1}
  directions: {type: f32, count: 245760, init: random, min: -0.2, max: 0.2, seed: 2}
  features: {type: f16, count: 19660800}
launches:
- kernel: fourier_features_wgmma
  grid: [12, 100]
  block: 256
  shared: 73728
  registers: 64
  args: [rows, directions, features, 320]
