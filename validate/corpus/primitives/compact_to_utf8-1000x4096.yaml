name: compact_to_utf8-1000x4096
source: rearrangements.ptx
buffers:
  text: {type: u16, count: 4096000, init: random, min: 32, max: 2600, seed: 1}
  bytes: {type: u8, count: 12288000}
  lengths: {type: s32, count: 1000}
launches:
- kernel: compact_to_utf8
  grid: 1000
  block: 128
  args: [text, bytes, lengths, 8]
