description: Uniform loads that walk 1 KiB of constants
source: refills.ptx
buffers:
  out: {type: u32, count: 1}
launches:
- {kernel: walk_table, grid: 1, block: 32, args: [out, 1000]}
