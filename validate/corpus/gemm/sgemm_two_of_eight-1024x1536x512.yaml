name: sgemm_two_of_eight-1024x1536x512
source: structured.ptx
buffers:
  values: {type: f32, count: 131072, init: random, min: -1, max: 1, seed: 1}
  places: {type: u8, count: 65536, init: random, min: 0, max: 128, seed: 2}
  B: {type: f32, count: 786432, init: random, min: -1, max: 1, seed: 3}
  C: {type: f32, count: 1572864}
launches:
- kernel: sgemm_two_of_eight
  grid: [12, 16]
  block: 512
  registers: 40
  args: [values, places, B, C, 1536, 64]
