description: Bulk copies into shared memory, beside warpgroup MMAs that read it in every cycle
source: feeding.ptx
buffers:
  data: {type: f16, count: 524288, init: random, min: -1, max: 1, seed: 1}
  out: {type: u32, count: 1}
launches:
- {kernel: products_beside_copies, grid: 1, block: 288, shared: 82944, args: [data, out, 100]}
