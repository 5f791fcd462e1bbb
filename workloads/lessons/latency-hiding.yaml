title: Hiding latency
question: A load takes hundreds of cycles. What does the SM do meanwhile?
answer: |
  It runs any warp that is ready. A load does not stop its warp: the first instruction that needs
  the value does. So waits can overlap in two ways, with more warps or with more loads in each.

  Turn the knob for the first way, and compare the kernels for the second. A kernel with low
  occupancy can still be fast, if each thread asks for enough at once.
knob: {name: WARPS, label: Warps that share the work, values: [1, 2, 4, 8, 16]}
picture: timeline
figures: [time, memory_wait, global_load_requests]
workload:
  source: memory.cu
  params: {WARPS: 2, N: 16384}
  buffers:
    in: {type: s32, count: N, init: iota}
    out: {type: s32, count: 1}
launch: {grid: 1, block: 32*WARPS, args: [in, out, N]}
variants:
  before: {label: One load at a time, run: {kernel: one_in_flight}}
  after: {label: Four at a time, run: {kernel: four_in_flight}}
same: out
claims:
  - after.time < 0.4 * before.time
  - before.time@8 < 0.3 * before.time
  - after.global_load_requests = before.global_load_requests
