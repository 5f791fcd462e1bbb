name: checksum_records-160000x272
source: column_store.ptx
buffers:
  records: {type: u32, count: 10880000, init: random, min: 0, max: 4294967295, seed: 1}
  checksums: {type: u32, count: 160000}
launches:
- kernel: checksum_records
  grid: 1250
  block: 128
  args: [records, checksums, 160000, 17]
