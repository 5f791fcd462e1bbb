title: Tensor cores
question: How can one warp outrun a block of 256 threads?
answer: |
  A tensor core multiplies small matrices, not numbers. One mma_sync does the 4096 multiply-adds of
  a 16x16x16 MMA, for which the FP32 pipe needs 128 warp instructions and their loads. The inputs
  are FP16, and the accumulators stay in FP32.

  The arithmetic is now so quick that the tensor cores mostly wait for data. The bundled gemm-wmma,
  gemm-mma and gemm-wgmma show how to feed them.
knob: {name: K, label: Products in each sum, values: [64, 256, 512]}
set: [sm.count=1]
picture: busy
figures: [time, flops, warp_instructions]
workload:
  source: half.cu
  params: {N: 128, K: 512}
  buffers:
    A: {type: f16, count: N*K, init: random}
    B: {type: f16, count: N*K, init: random}
    C: {type: f32, count: N*N}
launch: {grid: [N/16, N/16], args: [A, B, C, N, K]}
variants:
  before: {label: The FP32 pipe, run: {kernel: fp32_pipe, block: [16, 16]}}
  after: {label: Tensor cores, run: {kernel: tensor_cores, block: 32}}
claims:
  - after.time < 0.4 * before.time
  - after.warp_instructions < 0.1 * before.warp_instructions
  - after.flops = before.flops
