description: A warp that calls a short subroutine
source: calls.ptx
buffers:
  out: {type: u32, count: 1}
launches:
- {kernel: call_twice, grid: 1, block: 32, args: [out, 800]}
