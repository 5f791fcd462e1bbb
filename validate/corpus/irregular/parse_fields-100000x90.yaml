name: parse_fields-100000x90
source: numbers_and_text.ptx
buffers:
  text: {type: u8, count: 9000000, init: random, min: 44, max: 58, seed: 1}
  lengths: {type: s32, count: 100000, init: random, min: 40, max: 91, seed: 2}
  columns: {type: f32, count: 800000}
launches:
- kernel: parse_fields
  grid: 391
  block: 256
  args: [text, lengths, columns, 100000, 90, 8]
