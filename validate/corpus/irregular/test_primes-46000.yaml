name: test_primes-46000
source: numbers_and_text.ptx
buffers:
  candidates: {type: u32, count: 46000, init: random, min: 1000000, max: 4000000000, seed: 1}
  prime: {type: u8, count: 46000}
launches:
- kernel: test_primes
  grid: 360
  block: 128
  args: [candidates, prime, 46000]
