name: attention_deformable-56x84x8
source: image_backbones.ptx
buffers:
  values: {type: f32, count: 1204224, init: random, min: -1, max: 1, seed: 1}
  offsets: {type: f32, count: 602112, init: random, min: -6, max: 6, seed: 2}
  logits: {type: f32, count: 301056, init: random, min: -2, max: 2, seed: 3}
  out: {type: f32, count: 1204224}
launches:
- kernel: attention_deformable
  grid: 4704
  block: [32, 8]
  registers: 32
  args: [values, offsets, logits, out, 56, 84]
