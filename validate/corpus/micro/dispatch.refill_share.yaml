description: A wave and a half of blocks that end together
source: refills.ptx
buffers:
  data: {type: u32, count: 4096}
  out: {type: u32, count: 1}
launches:
- {kernel: end_together, grid: 1600, block: 256, args: [data, out, 32]}
