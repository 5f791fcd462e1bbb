name: scan_window_minimum-40000x60
source: series_transforms.ptx
buffers:
  in: {type: f32, count: 2400000, init: random, min: 0, max: 100, seed: 1}
  out: {type: f32, count: 2400000}
launches:
- kernel: scan_window_minimum
  grid: 313
  block: 128
  args: [in, out, 40000, 60, 20]
