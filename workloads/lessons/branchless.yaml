title: "Divergence: branchless code"
question: Can the lanes of a warp do different things without parting?
answer: |
  Yes, if the paths have the same shape. Choose the data, then run the same instructions. A choice
  between two values is one select instruction, not a branch.

  This helps when the paths share their work. Computing two unrelated results and keeping one costs
  about as much as diverging, and costs it even in warps that would have agreed.
knob: {name: RUN, label: Neighbouring elements that take the same path, values: [1, 16, 32, 64]}
picture: warp
figures: [time, active_lanes, divergent_branches, warp_instructions]
workload:
  source: divergence.cu
  params: {RUN: 1}
  buffers:
    x: {type: f32, count: 1024, init: random}
launch: {grid: 1, block: 1024, args: [x, RUN, 1024]}
variants:
  before: {label: Two loops, run: {kernel: two_paths}}
  after: {label: One loop, run: {kernel: branchless}}
same: x
claims:
  - after.time < 0.65 * before.time
  - after.divergent_branches = 0
  - abs(after.time@32 / before.time@32 - 1) < 0.1
