name: scan_fill_forward-9000x1100
source: readings.ptx
buffers:
  in: {type: f64, count: 9900000, init: random, min: -30, max: 100, seed: 1}
  out: {type: f64, count: 9900000}
launches:
- kernel: scan_fill_forward
  grid: 1125
  block: 256
  args: [in, out, 9000, 1100]
