name: fir_toeplitz_mma-4000kx256
source: signals_and_search.ptx
buffers:
  signal: {type: f32, count: 4096256, init: random, min: -1, max: 1, seed: 1}
  filter: {type: f32, count: 256, init: random, min: -0.1, max: 0.1, seed: 2}
  out: {type: f32, count: 4096000}
launches:
- kernel: fir_toeplitz_mma
  grid: 4000
  block: 128
  shared: 6272
  args: [signal, filter, out, 256]
