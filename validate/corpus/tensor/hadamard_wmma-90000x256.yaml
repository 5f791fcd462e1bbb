name: hadamard_wmma-90000x256
source: signals_and_search.ptx
buffers:
  in: {type: f16, count: 23040000, init: random, min: -1, max: 1, seed: 1}
  out: {type: f16, count: 23040000}
launches:
- kernel: hadamard_wmma
  grid: 1056
  block: 256
  args: [in, out, 90000]
