name: reduce_best_run-6400x6144
source: summaries.ptx
buffers:
  gains: {type: s16, count: 39321600, init: random, min: -100, max: 100, seed: 1}
  spans: {type: s32, count: 25600}
launches:
- kernel: reduce_best_run
  grid: 6400
  block: 128
  args: [gains, spans, 12]
