name: highway_wmma-9600x512
source: transforms_and_gates.ptx
buffers:
  x: {type: bf16, count: 4915200, init: random, min: -1, max: 1, seed: 1}
  weights: {type: bf16, count: 524288, init: random, min: -0.1, max: 0.1, seed: 2}
  carried: {type: f32, count: 4915200, init: random, min: -1, max: 1, seed: 3}
  y: {type: f32, count: 4915200}
launches:
- kernel: highway_wmma
  grid: [8, 100]
  block: 192
  registers: 96
  args: [x, weights, carried, y, 512]
