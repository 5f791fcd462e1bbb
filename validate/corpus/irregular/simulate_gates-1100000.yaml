name: simulate_gates-1100000
source: tables_and_games.ptx
buffers:
  kinds: {type: u8, count: 1100000, init: random, min: 0, max: 6, seed: 1}
  inputs: {type: s32, count: 3300000, init: random, min: 0, max: 400000, seed: 2}
  signals: {type: u32, count: 3200000, init: random, min: 0, max: 4294967296, seed: 3}
  outputs: {type: u32, count: 8800000}
  toggles: {type: s32, count: 2200000}
launches:
- kernel: simulate_gates
  grid: 8594
  block: 256
  args: [kinds, inputs, signals, outputs, toggles, 1100000]
