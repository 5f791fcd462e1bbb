name: dft64_wmma-179200
source: transforms_and_gates.ptx
buffers:
  signals: {type: f16, count: 22937600, init: random, min: -1, max: 1, seed: 1}
  twiddles: {type: f16, count: 8192, init: random, min: -1, max: 1, seed: 2}
  power: {type: f32, count: 11468800}
launches:
- kernel: dft64_wmma
  grid: 1400
  block: 256
  registers: 114
  args: [signals, twiddles, power]
