name: histogram_confusion-2020000x19
source: readings.ptx
buffers:
  scores: {type: f16, count: 38380000, init: random, min: -8, max: 8, seed: 1}
  truth: {type: u8, count: 2020000, init: random, min: 0, max: 21, seed: 2}
  matrix: {type: u64, count: 361}
launches:
- kernel: histogram_confusion
  grid: 3946
  block: 512
  args: [scores, truth, matrix, 19, 2020000]
