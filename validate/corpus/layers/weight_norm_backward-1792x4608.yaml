name: weight_norm_backward-1792x4608
source: weight_training.ptx
buffers:
  v: {type: f32, count: 8257536, init: random, min: -1, max: 1, seed: 1}
  g: {type: f32, count: 1792, init: random, min: -1, max: 1, seed: 2}
  dw: {type: f32, count: 8257536, init: random, min: -1, max: 1, seed: 3}
  dv: {type: f32, count: 8257536}
  dg: {type: f32, count: 1792}
launches:
- kernel: weight_norm_backward
  grid: 1792
  block: 384
  registers: 20
  args: [v, g, dw, dv, dg, 4608]
