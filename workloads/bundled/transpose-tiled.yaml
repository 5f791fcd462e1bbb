name: transpose-tiled
description: A transpose through padded 32x32 tiles in shared memory
source: moves.ptx # compiled from moves.cu
params: {N: 2048}
buffers:
  in: {type: f32, count: N*N, init: iota}
  out: {type: f32, count: N*N}
launches:
  - kernel: transpose_tiled
    grid: [ceil(N/32), ceil(N/32)]
    block: [32, 8]
    args: [in, out, N]
