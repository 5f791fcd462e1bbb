name: belief_messages-260000
source: sparse_solvers.ptx
buffers:
  degrees: {type: u8, count: 260000, init: random, min: 2, max: 9, seed: 1}
  reverse: {type: s32, count: 2080000, init: random, min: 0, max: 2080000, seed: 2}
  priors: {type: f32, count: 1040000, init: random, min: 0.1, max: 1, seed: 3}
  couplings: {type: f32, count: 2080000, init: random, min: 0.1, max: 0.9, seed: 4}
  messages: {type: f32, count: 8320000, init: random, min: 0.1, max: 1, seed: 5}
  sent: {type: f32, count: 8320000}
launches:
- kernel: belief_messages
  grid: 2032
  block: 128
  args: [degrees, reverse, priors, couplings, messages, sent, 260000]
