description: Jumps in a loop of 48 KiB, more than an SM's cache holds
source: jumps.ptx
buffers:
  out: {type: u32, count: 1}
launches:
- {kernel: jumps_48k, grid: 1, block: 32, args: [out, 32, 0]}
