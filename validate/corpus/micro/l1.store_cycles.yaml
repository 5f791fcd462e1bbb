description: Stores of whole lines, beside loads that hit
source: beside_hits.ptx
buffers:
  data: {type: u32, count: 8192}
  out: {type: u32, count: 131072}
launches:
- {kernel: hits_and_store, grid: 1, block: 1024, args: [data, out, 64]}
