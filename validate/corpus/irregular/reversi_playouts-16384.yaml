name: reversi_playouts-16384
source: tables_and_games.ptx
buffers:
  seeds: {type: u32, count: 16384, init: random, min: 0, max: 4294967296, seed: 1}
  outcomes: {type: s32, count: 129}
launches:
- kernel: reversi_playouts
  grid: 128
  block: 128
  args: [seeds, outcomes]
