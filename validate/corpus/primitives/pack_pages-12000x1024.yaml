name: pack_pages-12000x1024
source: column_store.ptx
buffers:
  values: {type: u32, count: 12288000, init: random, min: 50000, max: 56000, seed: 1}
  packed: {type: u32, count: 12288000}
  headers: {type: u32, count: 24000}
launches:
- kernel: pack_pages
  grid: 12000
  block: 256
  args: [values, packed, headers]
