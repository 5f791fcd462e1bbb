name: contour_segments-2048x2320
source: decisions.ptx
buffers:
  heights: {type: f32, count: 4751360, init: random, min: 0, max: 100, seed: 1}
  ends: {type: f32, count: 38010880}
  counts: {type: s32, count: 18560}
launches:
- kernel: contour_segments
  grid: [64, 290]
  block: [32, 8]
  args: [heights, ends, counts, 2048, 2320, 92.0]
