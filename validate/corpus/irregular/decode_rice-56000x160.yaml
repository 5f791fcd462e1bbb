name: decode_rice-56000x160
source: tables_and_games.ptx
buffers:
  bits: {type: u32, count: 2800000, init: random, min: 0, max: 4294967296, seed: 1}
  parameters: {type: u8, count: 56000, init: random, min: 2, max: 8, seed: 2}
  samples: {type: s16, count: 8960000}
launches:
- kernel: decode_rice
  grid: 875
  block: 64
  args: [bits, parameters, samples, 56000, 50, 160]
