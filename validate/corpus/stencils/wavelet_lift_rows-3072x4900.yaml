name: wavelet_lift_rows-3072x4900
source: pictures_and_echoes.ptx
buffers:
  in: {type: f32, count: 15052800, init: random, min: -128, max: 128, seed: 1}
  out: {type: f32, count: 15052800}
launches:
- kernel: wavelet_lift_rows
  grid: 4900
  block: 384
  shared: 12288
  args: [in, out, 3072]
