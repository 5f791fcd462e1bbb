description: A loop of 160 KiB, which comes from L2
source: jumps.ptx
buffers:
  out: {type: u32, count: 1}
launches:
- {kernel: long_laps, grid: 1, block: 32, args: [out, 8, 160KiB]}
