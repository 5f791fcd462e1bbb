name: sign_hash_wgmma-25600x256x768
source: sign_projections.ptx
buffers:
  rows: {type: bf16, count: 19660800, init: random, min: -1, max: 1, seed: 1}
  planes: {type: bf16, count: 196608, init: random, min: -1, max: 1, seed: 2}
  hashes: {type: u16, count: 409600}
launches:
- kernel: sign_hash_wgmma
  grid: [400, 4]
  block: 128
  args: [rows, planes, hashes, 768]
