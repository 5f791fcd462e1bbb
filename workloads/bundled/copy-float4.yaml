name: copy-float4
description: A copy of N floats, four to a thread; N a multiple of 4
source: moves.ptx # compiled from moves.cu
params: {N: 8388608}
buffers:
  in: {type: f32, count: N, init: iota}
  out: {type: f32, count: N}
launches:
  - kernel: copy_float4
    grid: ceil(N/1024)
    block: 256
    args: [in, out, N]
