description: Every SM keeps its tensor cores about half busy, on random numbers
source: hopper.ptx
buffers:
  data: {type: f16, count: 20480, init: random, min: -1, max: 1, seed: 1}
  out: {type: u32, count: 1}
launches:
- {kernel: wgmma128_latency, grid: 132, block: 128, shared: 43008, args: [data, out, 500]}
