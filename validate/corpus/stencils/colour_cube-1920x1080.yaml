name: colour_cube-1920x1080
source: frame_effects.ptx
buffers:
  in: {type: u8, count: 6220800, init: random, min: 60, max: 160, seed: 1}
  cube: {type: f32, count: 143748, init: random, min: 0, max: 1, seed: 2}
  out: {type: u8, count: 6220800}
launches:
- kernel: colour_cube
  grid: [60, 135]
  block: [32, 8]
  args: [in, cube, out, 1920, 1080]
