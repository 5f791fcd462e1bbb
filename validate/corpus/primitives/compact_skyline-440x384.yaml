name: compact_skyline-440x384
source: summaries.ptx
buffers:
  points: {type: f32, count: 675840, init: random, min: 0, max: 1, seed: 1}
  survivors: {type: s32, count: 168960}
  counts: {type: s32, count: 440}
launches:
- kernel: compact_skyline
  grid: 440
  block: 384
  args: [points, survivors, counts]
