title: Wide loads with float4
question: A copy is already coalesced. What is left for float4 to gain?
answer: |
  The same sectors move, but a quarter as many instructions ask for them. Each thread has 16 bytes
  on their way instead of 4, so an SM keeps more of the memory system busy while it waits.

  That matters when there are few threads. With enough of them, plain floats keep memory busy too, and
  most of the gain is gone. A float4 must lie at a multiple of 16 bytes, or the kernel faults.
knob: {name: BLOCKS, label: Blocks of 256 threads, values: [32, 128, 256, 1024]}
picture: sectors
figures: [time, global_load_requests, global_load_sectors, warp_instructions]
workload:
  source: memory.cu
  params: {BLOCKS: 128, N: 1048576}
  buffers:
    input: {type: f32, count: N, init: iota}
    out: {type: f32, count: N}
launch: {grid: BLOCKS, block: 256}
variants:
  before: {label: float, run: {kernel: copy_strided<float>, args: [input, out, N]}}
  after: {label: float4, run: {kernel: copy_strided<float4>, args: [input, out, N/4]}}
same: out
claims:
  - after.time < 0.45 * before.time
  - after.global_load_sectors = before.global_load_sectors
  - 4 * after.global_load_requests = before.global_load_requests
  - after.time@1024 > 0.8 * before.time@1024
