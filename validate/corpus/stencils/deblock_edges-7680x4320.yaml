name: deblock_edges-7680x4320
source: cameras_and_video.ptx
buffers:
  frame: {type: u8, count: 33177600, init: random, min: 110, max: 132, seed: 1}
  strength: {type: u8, count: 517860, init: random, min: 0, max: 5, seed: 2}
  out: {type: u8, count: 33177600}
launches:
- kernel: deblock_edges
  grid: [15, 1080]
  block: [64, 4]
  args: [frame, strength, out, 959, 1920, 15, 10]
