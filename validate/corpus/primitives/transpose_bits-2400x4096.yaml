name: transpose_bits-2400x4096
source: byte_streams.ptx
buffers:
  words: {type: u32, count: 9830400, init: random, min: 0, max: 4294967296, seed: 1}
  out: {type: u32, count: 9830400}
launches:
- kernel: transpose_bits
  grid: 2400
  block: 256
  args: [words, out]
