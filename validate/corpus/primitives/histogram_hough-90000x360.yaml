name: histogram_hough-90000x360
source: summaries.ptx
buffers:
  points: {type: u16, count: 180000, init: random, min: 0, max: 1000, seed: 1}
  votes: {type: s32, count: 1036800}
launches:
- kernel: histogram_hough
  grid: 360
  block: 512
  shared: 11520
  args: [points, votes, 90000, 2880]
