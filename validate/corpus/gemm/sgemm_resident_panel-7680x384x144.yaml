name: sgemm_resident_panel-7680x384x144
source: work_division.ptx
buffers:
  A: {type: f32, count: 1105920, init: random, min: -1, max: 1, seed: 1}
  B: {type: f32, count: 55296, init: random, min: -1, max: 1, seed: 2}
  C: {type: f32, count: 2949120}
launches:
- kernel: sgemm_resident_panel
  grid: 240
  block: 192
  shared: 20736
  args: [A, B, C, 96, 144]
