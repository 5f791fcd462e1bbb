name: knapsack_tables-950x40
source: decisions.ptx
buffers:
  items: {type: s16, count: 76000, init: random, min: 5, max: 200, seed: 1}
  capacities: {type: s32, count: 950, init: random, min: 500, max: 1500, seed: 2}
  best: {type: s32, count: 950}
launches:
- kernel: knapsack_tables
  grid: 950
  block: 256
  shared: 12000
  args: [items, capacities, best, 40, 1500]
