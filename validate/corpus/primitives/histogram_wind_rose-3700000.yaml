name: histogram_wind_rose-3700000
source: readings.ptx
buffers:
  wind: {type: f32, count: 7400000, init: random, min: -12, max: 16, seed: 1}
  counts: {type: u32, count: 192}
  power: {type: f32, count: 16}
launches:
- kernel: histogram_wind_rose
  grid: 1056
  block: 256
  args: [wind, counts, power, 3700000]
