name: sample_neighbours-390000x8
source: retrieval.ptx
buffers:
  seeds: {type: s32, count: 390000, init: random, min: 0, max: 1000000, seed: 1}
  starts: {type: s32, count: 1000000, init: random, min: 0, max: 15999900, seed: 2}
  degrees: {type: s32, count: 1000000, init: random, min: 1, max: 60, seed: 3}
  edges: {type: s32, count: 16000000, init: random, min: 0, max: 1000000, seed: 4}
  samples: {type: s32, count: 3120000}
launches:
- kernel: sample_neighbours
  grid: 1524
  block: 256
  args: [seeds, starts, degrees, edges, samples, 390000, 2718]
