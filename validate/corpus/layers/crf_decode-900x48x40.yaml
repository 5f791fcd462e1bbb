name: crf_decode-900x48x40
source: sequence_layers.ptx
buffers:
  emissions: {type: f32, count: 1728000, init: random, min: -3, max: 3, seed: 1}
  transitions: {type: f32, count: 1600, init: random, min: -1, max: 1, seed: 2}
  tags: {type: s32, count: 43200}
launches:
- kernel: crf_decode
  grid: 900
  block: 40
  registers: 32
  args: [emissions, transitions, tags, 48]
