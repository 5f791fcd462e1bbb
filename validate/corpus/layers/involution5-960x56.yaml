name: involution5-960x56
source: mobile_vision.ptx
buffers:
  image: {type: f32, count: 3010560, init: random, min: -1, max: 1, seed: 1}
  filters: {type: f16, count: 4704000, init: random, min: -1, max: 1, seed: 2}
  out: {type: f32, count: 3010560}
launches:
- kernel: involution5
  grid: [2, 14, 60]
  block: [32, 4]
  args: [image, filters, out, 56, 56]
