name: internal_rates-40000x24
source: numbers_and_text.ptx
buffers:
  payments: {type: s32, count: 40000, init: random, min: 4, max: 25, seed: 1}
  amount: {type: f64, count: 960000, init: random, min: 100, max: 900, seed: 2}
  gap: {type: s16, count: 960000, init: random, min: 25, max: 190, seed: 3}
  discount: {type: f64, count: 40000, init: random, min: 0.8, max: 0.98, seed: 4}
  rate: {type: f64, count: 40000}
launches:
- kernel: internal_rates
  grid: 417
  block: 96
  args: [payments, amount, gap, discount, rate, 40000, 24]
