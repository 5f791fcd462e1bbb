name: interpret_formulas-1480x31x384
source: numbers_and_text.ptx
buffers:
  programs: {type: u8, count: 45880, init: random, min: 0, max: 14, seed: 1}
  features: {type: f32, count: 2304, init: random, min: -2, max: 2, seed: 2}
  wanted: {type: f32, count: 384, init: random, min: -2, max: 2, seed: 3}
  error: {type: f32, count: 5920}
launches:
- kernel: interpret_formulas
  grid: 1480
  block: 128
  args: [programs, features, wanted, error, 31, 384]
