title: Occupancy
question: A kernel reserves shared memory and never uses it. How can that slow it down?
answer: |
  An SM takes on blocks until it runs out of warp slots, registers or shared memory. Occupancy is
  the share of its warp slots that are then filled.

  This kernel mostly waits for memory. With fewer warps on an SM, fewer loads are on their way at
  once, and the same waits come one after another. 'warpglass occupancy' does the sum for any kernel.
knob: {name: KIB, label: "Shared memory that a block reserves, in KiB", values: [8, 32, 64, 128]}
picture: occupancy
figures: [time, occupancy, blocks_per_sm]
workload:
  source: memory.cu
  params: {KIB: 64, N: 132*8192}
  buffers:
    in: {type: f32, count: N, init: iota}
    out: {type: f32, count: N}
launch: {kernel: copy_float, grid: N/256, block: 256, args: [in, out]}
variants:
  before: {label: With the reservation, run: {shared: KIB*1024}}
  after: {label: Without it, run: {shared: 0}}
same: out
claims:
  - after.time < 0.7 * before.time
  - after.occupancy = 1
  - before.blocks_per_sm = 3
  - abs(after.time@8 / before.time@8 - 1) < 0.1
