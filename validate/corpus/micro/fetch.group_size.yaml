description: A loop of 112 KiB, which a GPC's cache holds
source: jumps.ptx
buffers:
  out: {type: u32, count: 1}
launches:
- {kernel: long_laps, grid: 1, block: 32, args: [out, 8, 112KiB]}
