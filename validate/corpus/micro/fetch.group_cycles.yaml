description: Every SM runs a loop of 80 KiB
source: code_size.ptx
buffers:
  out: {type: u32, count: 1}
launches:
- {kernel: code_laps, grid: 132, block: 128, args: [out, 8, 80KiB]}
