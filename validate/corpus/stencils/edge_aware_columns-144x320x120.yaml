name: edge_aware_columns-144x320x120
source: cameras_and_video.ptx
buffers:
  image: {type: f32, count: 5529600, init: random, min: 0, max: 1, seed: 1}
  guide: {type: u8, count: 5529600, init: random, min: 0, max: 256, seed: 2}
  out: {type: f32, count: 5529600}
launches:
- kernel: edge_aware_columns
  grid: [5, 144]
  block: 64
  args: [image, guide, out, 320, 120, -0.1]
