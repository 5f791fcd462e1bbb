name: scan_battery_charge-6800x2048
source: readings.ptx
buffers:
  flows: {type: f32, count: 13926400, init: random, min: -1, max: 1, seed: 1}
  capacities: {type: f32, count: 6800, init: random, min: 5, max: 20, seed: 2}
  charge: {type: f32, count: 13926400}
launches:
- kernel: scan_battery_charge
  grid: 6800
  block: 512
  args: [flows, capacities, charge]
