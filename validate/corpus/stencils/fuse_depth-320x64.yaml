name: fuse_depth-320x64
source: cameras_and_video.ptx
buffers:
  depth: {type: u16, count: 307200, init: random, min: 700, max: 900, seed: 1}
  volume: {type: s16, count: 13107200, init: random, min: 0, max: 32, seed: 2}
launches:
- kernel: fuse_depth
  grid: [10, 80]
  block: [32, 4]
  args: [depth, volume, 640, 480, 525.0, 320, 64, 0.004]
