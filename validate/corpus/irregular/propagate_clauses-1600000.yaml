name: propagate_clauses-1600000
source: tables_and_games.ptx
buffers:
  literals: {type: s32, count: 12800000, init: random, min: 0, max: 1000000, seed: 1}
  sizes: {type: u8, count: 1600000, init: random, min: 2, max: 9, seed: 2}
  values: {type: u8, count: 500000, init: random, min: 0, max: 3, seed: 3}
  reasons: {type: s32, count: 1000000}
  conflicts: {type: s32, count: 1}
launches:
- kernel: propagate_clauses
  grid: 1024
  block: 256
  args: [literals, sizes, values, reasons, conflicts, 1600000, 8]
