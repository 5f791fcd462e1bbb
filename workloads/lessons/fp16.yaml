title: FP16
question: What do you get for giving up half of the bits?
answer: |
  Half the bytes to move, and two numbers in each register. One half2 instruction does the work of
  two FP32 ones. A lone half gains nothing in arithmetic: the pair does. The loop's own instructions
  stay, so the time falls by less than half.

  FP16 keeps about three decimal digits, and ends at 65504. Keep long sums in FP32.
knob: {name: STEPS, label: Multiply-adds on each number, values: [1, 64, 256, 1024]}
set: [sm.count=1]
picture: busy
figures: [time, loaded_bytes, flops, warp_instructions]
workload:
  source: half.cu
  params: {STEPS: 1024}
  buffers:
    singles: {type: f32, count: 2048, init: random}
    halves: {type: f16, count: 2048, init: random}
launch: {grid: 1, block: 1024}
variants:
  before: {label: FP32, run: {kernel: in_fp32, args: [singles, STEPS]}}
  after: {label: FP16 in pairs, run: {kernel: in_fp16, args: [halves, STEPS]}}
claims:
  - after.time < 0.8 * before.time
  - after.warp_instructions < 0.65 * before.warp_instructions
  - 2 * after.loaded_bytes = before.loaded_bytes
  - after.flops = before.flops
