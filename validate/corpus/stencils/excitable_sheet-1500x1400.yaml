name: excitable_sheet-1500x1400
source: tissue_and_materials.ptx
buffers:
  volts: {type: f32, count: 2100000, init: random, min: -80, max: 30, seed: 1}
  gates: {type: f32, count: 6300000, init: random, min: 0, max: 1, seed: 2}
  new_volts: {type: f32, count: 2100000}
  new_gates: {type: f32, count: 6300000}
launches:
- kernel: excitable_sheet
  grid: [47, 175]
  block: [32, 8]
  args: [volts, gates, new_volts, new_gates, 1500, 1400, 0.01]
