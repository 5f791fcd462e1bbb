title: Coalescing
question: Two kernels read and write the same bytes. Why is one much slower?
answer: |
  Global memory moves in sectors of 32 bytes. When a warp's lanes ask for 32 neighbouring floats,
  four sectors serve them all. When the lanes are 32 bytes or more apart, each needs a sector of its own.

  On a CPU, each thread should walk its own stretch. On a GPU, what matters is that neighbouring
  lanes touch neighbouring addresses in the same instruction.
knob: {name: EACH, label: Elements for each thread, values: [1, 4, 8, 16, 32]}
picture: sectors
figures: [time, sectors_per_request, global_load_sectors, global_store_sectors]
workload:
  source: memory.cu
  params: {EACH: 32}
  buffers:
    input: {type: f32, count: 4096*EACH, init: random}
    out: {type: f32, count: 4096*EACH}
launch: {grid: 4, block: 1024, args: [input, out, EACH]}
variants:
  before: {label: A stretch for each thread, run: {kernel: own_stretch}}
  after: {label: Interleaved, run: {kernel: interleaved}}
same: out
claims:
  - after.time < 0.2 * before.time
  - before.sectors_per_request = 32
  - after.sectors_per_request = 4
  - abs(after.time@1 / before.time@1 - 1) < 0.1
