name: scan_nesting-8000x2400
source: byte_streams.ptx
buffers:
  text: {type: u8, count: 19200000, init: random, min: 0, max: 24, seed: 1}
  lengths: {type: s32, count: 8000, init: random, min: 300, max: 2401, seed: 2}
  depths: {type: s16, count: 19200000}
launches:
- kernel: scan_nesting
  grid: 1000
  block: 256
  args: [text, lengths, depths, 2400]
