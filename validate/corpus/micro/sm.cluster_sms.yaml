description: 31 clusters of four blocks, each block alone on its SM, which take two waves on an H100
source: feeding.ptx
buffers:
  out: {type: u32, count: 1}
launches:
- {kernel: hold_in_clusters, grid: 124, block: 32, shared: 122880, args: [out, 500]}
