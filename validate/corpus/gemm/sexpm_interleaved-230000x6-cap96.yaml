name: sexpm_interleaved-230000x6-cap96
source: small_batches.ptx
buffers:
  A: {type: f32, count: 8280000, init: random, min: -0.3, max: 0.3, seed: 1}
  E: {type: f32, count: 8280000}
launches:
- kernel: sexpm_interleaved
  grid: 1797
  block: 128
  registers: 96
  max_registers: 96
  args: [A, E, 230000, 12]
