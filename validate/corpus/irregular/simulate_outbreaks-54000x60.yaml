name: simulate_outbreaks-54000x60
source: decisions.ptx
buffers:
  seeds: {type: u64, count: 54000, init: random, min: 0, max: 9223372036854775807, seed: 1}
  contact_rates: {type: f32, count: 54000, init: random, min: 0.15, max: 0.6, seed: 2}
  outcomes: {type: s32, count: 108000}
launches:
- kernel: simulate_outbreaks
  grid: 844
  block: 64
  args: [seeds, contact_rates, outcomes, 54000, 60, 90.0]
