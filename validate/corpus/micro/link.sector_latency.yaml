description: Dependent loads of whole lines that pass L1 by
source: memory.ptx
buffers:
  iota: {type: u32, count: 541728, init: iota}
  out: {type: u32, count: 1}
launches:
- {kernel: chase_l2, grid: 1, block: 32, args: [iota, out, 1, 32, 1056, 1]}
