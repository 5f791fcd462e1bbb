name: sgemm_palette-1080x1536x256
source: other_rings.ptx
buffers:
  A: {type: f32, count: 276480, init: random, min: -1, max: 1, seed: 1}
  B: {type: u8, count: 393216, init: random, min: 0, max: 256, seed: 2}
  palette: {type: f32, count: 256, init: random, min: -1, max: 1, seed: 3}
  C: {type: f32, count: 1658880}
launches:
- kernel: sgemm_palette
  grid: [12, 27]
  block: 256
  args: [A, B, palette, C, 1536, 256]
