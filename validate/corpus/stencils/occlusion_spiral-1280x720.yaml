name: occlusion_spiral-1280x720
source: frame_effects.ptx
buffers:
  depth: {type: f32, count: 921600, init: random, min: 2, max: 6, seed: 1}
  shade: {type: f16, count: 921600}
launches:
- kernel: occlusion_spiral
  grid: [160, 90]
  block: [8, 8]
  args: [depth, shade, 1280, 720, 10, 60.0]
