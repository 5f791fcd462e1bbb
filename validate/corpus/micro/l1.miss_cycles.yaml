description: Loads of single lines from L2, beside loads from shared memory
source: beside_shared.ptx
buffers:
  data: {type: u32, count: 131072}
  out: {type: u32, count: 1}
launches:
- {kernel: shared_and_misses, grid: 1, block: 1024, args: [data, out, 64]}
