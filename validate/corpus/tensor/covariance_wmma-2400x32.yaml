name: covariance_wmma-2400x32
source: signals_and_search.ptx
buffers:
  F: {type: f64, count: 2457600, init: random, min: -1, max: 1, seed: 1}
  P: {type: f64, count: 2457600, init: random, min: -1, max: 1, seed: 2}
  Q: {type: f64, count: 1024, init: random, min: 0, max: 1, seed: 3}
  out: {type: f64, count: 2457600}
launches:
- kernel: covariance_wmma
  grid: 2400
  block: 128
  args: [F, P, Q, out]
