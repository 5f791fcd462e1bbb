name: sinkhorn_assign-2000x48
source: speech_training.ptx
buffers:
  scores: {type: f32, count: 4608000, init: random, min: -2, max: 2, seed: 1}
  plan: {type: f32, count: 4608000}
launches:
- kernel: sinkhorn_assign
  grid: 2000
  block: 64
  args: [scores, plan, 10]
