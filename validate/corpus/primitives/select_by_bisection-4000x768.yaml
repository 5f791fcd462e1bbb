name: select_by_bisection-4000x768
source: series_transforms.ptx
buffers:
  losses: {type: f32, count: 3072000, init: random, min: -1, max: 1, seed: 1}
  quantile: {type: f32, count: 4000}
launches:
- kernel: select_by_bisection
  grid: 4000
  block: 768
  args: [losses, quantile, 38, 24]
