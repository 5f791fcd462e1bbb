description: Gathers from L2, beside loads that hit in many lines
source: beside_hits.ptx
buffers:
  data: {type: u8, count: 16384}
  table: {type: u32, count: 131072}
  out: {type: u32, count: 1}
launches:
- {kernel: hits_and_gather, grid: 1, block: 1024, args: [data, table, out, 48]}
