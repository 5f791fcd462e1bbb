description: Dependent constant loads with an address for each lane
source: control.ptx
buffers:
  constants: {type: u32, count: 16384, init: iota, symbol: constants}
  out: {type: u32, count: 1}
launches:
- {kernel: constant_chase, grid: 1, block: 32, args: [out, 4, 4, 0, 1]}
