name: scan_and_resample-4100x1024
source: rearrangements.ptx
buffers:
  log_weights: {type: f32, count: 4198400, init: random, min: -6, max: 0, seed: 1}
  states: {type: f32, count: 16793600, init: random, min: -10, max: 10, seed: 2}
  jitter: {type: f32, count: 4100, init: random, min: 0, max: 1, seed: 3}
  chosen: {type: f32, count: 16793600}
launches:
- kernel: scan_and_resample
  grid: 4100
  block: 1024
  args: [log_weights, states, jitter, chosen]
