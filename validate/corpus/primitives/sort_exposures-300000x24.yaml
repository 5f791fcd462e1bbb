name: sort_exposures-300000x24
source: rearrangements.ptx
buffers:
  exposures: {type: u16, count: 7200000, init: random, min: 900, max: 1400, seed: 1}
  stacked: {type: f32, count: 300000}
launches:
- kernel: sort_exposures
  grid: 1875
  block: 160
  shared: 15360
  args: [exposures, stacked, 24, 300000]
