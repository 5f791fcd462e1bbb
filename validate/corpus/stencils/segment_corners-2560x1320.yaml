name: segment_corners-2560x1320
source: pictures_and_echoes.ptx
buffers:
  image: {type: u8, count: 3379200, init: random, min: 90, max: 150, seed: 1}
  score: {type: u16, count: 3379200}
launches:
- kernel: segment_corners
  grid: [80, 165]
  block: [32, 8]
  args: [image, score, 2560, 1320, 25]
