description: Eight SMs add to neighbouring counters, one for each warp
source: ../idioms/idioms.ptx
buffers:
  data: {type: u8, count: 1048576}
  out: {type: u64, count: 1}
launches:
- {kernel: add_u32, grid: 8, block: 1024, args: [data, out, 16, 5, 0, 4, 1048575, 0]}
