name: route_prefixes-2400000
source: tables_and_games.ptx
buffers:
  addresses: {type: u32, count: 2400000, init: random, min: 0, max: 4294967296, seed: 1}
  root: {type: s32, count: 65536, init: random, min: -60000, max: 120000, seed: 2}
  nodes: {type: s32, count: 1920000, init: random, min: -60000, max: 120000, seed: 3}
  hops: {type: u16, count: 2400000}
launches:
- kernel: route_prefixes
  grid: 9375
  block: 256
  args: [addresses, root, nodes, hops, 2400000]
