description: Jumps in a loop of 8 KiB
source: jumps.ptx
buffers:
  out: {type: u32, count: 1}
launches:
- {kernel: jumps_8k, grid: 1, block: 32, args: [out, 200, 0]}
