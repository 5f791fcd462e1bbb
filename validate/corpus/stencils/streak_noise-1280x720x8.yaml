name: streak_noise-1280x720x8
source: pictures_and_echoes.ptx
buffers:
  flow: {type: f16, count: 1843200, init: random, min: -0.3, max: 1, seed: 1}
  noise: {type: u8, count: 921600, init: random, min: 0, max: 256, seed: 2}
  out: {type: u8, count: 921600}
launches:
- kernel: streak_noise
  grid: [80, 45]
  block: [16, 16]
  args: [flow, noise, out, 1280, 720, 8]
