name: terrain_attributes-1801
source: cameras_and_video.ptx
buffers:
  height: {type: s16, count: 3243601, init: random, min: 400, max: 460, seed: 1}
  slope: {type: f32, count: 3243601}
  shade: {type: u8, count: 3243601}
  drain: {type: u8, count: 3243601}
launches:
- kernel: terrain_attributes
  grid: [15, 1801]
  block: 128
  args: [height, slope, shade, drain, 1801, 1801, 30.0]
