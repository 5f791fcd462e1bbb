title: Five steps to a fast reduction
question: Every version does the same additions. What does each one mend?
answer: |
  With an interleaved test, the threads that add lie ever further apart. Every warp issues the addition
  for a few of its lanes, and the rest are predicated off: that is divergence, with no branch taken. But the
  % costs more still, as a GPU has no instruction for it. A mask removes it, and leaves the divergence.

  A strided index gives the work to the first threads, so warps are full. But now their addresses lie ever
  further apart, and fall into the same banks: it is slower than the mask. Sequential addressing mends both.

  What remains is the tree itself: at each level, most warps only come to the barrier. Adding two numbers
  while loading halves the warps. Shuffles take five levels out of shared memory, and past the barriers.
knob: {name: EACH, label: Numbers that a block adds up, values: [256, 512, 1024]}
picture: lines
figures: [time, diverged_lanes, worst_conflict, warp_instructions]
workload:
  source: tree.cu
  params: {EACH: 512, N: 132*2048}
  buffers:
    x: {type: f32, count: N, init: 1}
    sums: {type: f32, count: N/EACH}
launch: {grid: N/EACH, block: EACH, shared: 4*EACH, args: [x, sums]}
variants:
  interleaved: {label: Interleaved, run: {kernel: interleaved}}
  masked: {label: No division, run: {kernel: masked}}
  strided: {label: A strided index, run: {kernel: strided_index}}
  sequential: {label: Sequential, run: {kernel: sequential}}
  loading: {label: First add on load, run: {kernel: add_on_load, block: EACH/2}}
  shuffled: {label: Shuffles, run: {kernel: shuffled, block: EACH/2}}
same: sums
claims:
  - masked.time < 0.7 * interleaved.time
  - masked.diverged_lanes > 3 * strided.diverged_lanes
  - masked.worst_conflict = 1
  - strided.worst_conflict > 2
  - strided.time > 1.05 * masked.time
  - sequential.worst_conflict = 1
  - sequential.time < 0.92 * strided.time
  - loading.time < 0.95 * sequential.time
  - shuffled.warp_instructions < 0.4 * loading.warp_instructions
  - shuffled.time < 0.55 * interleaved.time
