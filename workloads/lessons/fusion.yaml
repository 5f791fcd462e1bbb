title: Fusion and launch overhead
question: What does relu(x + 1) cost as two kernels, and as one?
answer: |
  Two kernels write x + 1 to memory and read it back. One kernel keeps it in a register, and moves
  half the bytes.

  Every launch also costs microseconds, on the GPU and again on the host, however little it does.
  For small arrays that is nearly all of the time: turn the knob down, and the time stops falling.
knob: {name: N, label: Elements, values: [1024, 16384, 262144, 2097152]}
picture: launches
figures: [time, host_time, global_load_sectors, global_store_sectors]
workload:
  source: memory.cu
  params: {N: 2097152}
  buffers:
    x: {type: f32, count: N, init: random, min: -2, max: 2}
    y: {type: f32, count: N}
    z: {type: f32, count: N}
launch: {grid: N/256, block: 256}
variants:
  before:
    label: Two kernels
    run: [{kernel: add_one, args: [x, y]}, {kernel: relu, args: [y, z]}]
  after: {label: One kernel, run: {kernel: add_one_relu, args: [x, z]}}
same: z
claims:
  - after.time < 0.6 * before.time
  - 2 * after.global_load_sectors = before.global_load_sectors
  - after.time@1024 > 0.7 * after.time@16384
