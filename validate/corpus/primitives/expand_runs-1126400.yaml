name: expand_runs-1126400
source: byte_streams.ptx
buffers:
  lengths: {type: u8, count: 1126400, init: random, min: 1, max: 14, seed: 1}
  values: {type: f64, count: 1126400, init: random, min: -1, max: 1, seed: 2}
  out: {type: f64, count: 14643200}
launches:
- kernel: expand_runs
  grid: 2200
  block: 512
  args: [lengths, values, out, 6656]
