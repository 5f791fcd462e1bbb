description: Jumps in a loop of 4 KiB, which a scheduler's cache holds
source: jumps.ptx
buffers:
  out: {type: u32, count: 1}
launches:
- {kernel: jumps_4k, grid: 1, block: 32, args: [out, 400, 0]}
