title: Reductions with shuffles and atomics
question: Every thread adds its number to one total. Why is that slow?
answer: |
  Atomics on one address take turns, however many SMs send them. So add up locally first. A shuffle
  reads another lane's register, and five of them sum a warp. Shared memory then joins a block's warps.

  Each step leaves a thirty-second of the atomics. The shuffles' line then looks costly, because a
  warp waits there for its load. The order of the additions changes, and with it the last bits of a
  floating-point sum.
knob: {name: N, label: Numbers to add, values: [1024, 8192, 32768, 65536]}
picture: lines
figures: [time, atomics, warp_instructions]
workload:
  source: reduction.cu
  params: {N: 65536}
  buffers:
    x: {type: f32, count: N, init: 1}
    total: {type: f32, count: 1}
launch: {grid: N/1024, block: 1024, args: [x, total]}
variants:
  thread: {label: An atomic a thread, run: {kernel: atomic_each_thread}}
  warp: {label: One a warp, run: {kernel: atomic_each_warp}}
  block: {label: One a block, run: {kernel: atomic_each_block}}
same: total
claims:
  - warp.time < 0.1 * thread.time
  - 32 * warp.atomics = thread.atomics
  - 32 * block.atomics = warp.atomics
