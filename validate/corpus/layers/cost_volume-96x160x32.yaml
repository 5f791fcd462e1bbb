name: cost_volume-96x160x32
source: detection_and_flow.ptx
buffers:
  first: {type: f32, count: 491520, init: random, min: -1, max: 1, seed: 1}
  second: {type: f32, count: 491520, init: random, min: -1, max: 1, seed: 2}
  cost: {type: f32, count: 752640}
launches:
- kernel: cost_volume
  grid: [40, 96]
  block: [7, 7, 4]
  args: [first, second, cost, 96, 160, 8]
