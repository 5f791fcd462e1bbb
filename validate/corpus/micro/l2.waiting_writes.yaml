description: Every SM writes words at random, to more lines than may be partly written
source: ../idioms/idioms.ptx
buffers:
  data: {type: u8, count: 16777216}
  out: {type: u64, count: 1}
launches:
- {kernel: store_u32, grid: 528, block: 256, args: [data, out, 4, 0, 0, 4, 16777215, 1]}
