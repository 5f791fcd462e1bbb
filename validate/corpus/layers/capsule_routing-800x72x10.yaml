name: capsule_routing-800x72x10
source: detection_and_flow.ptx
buffers:
  votes: {type: f32, count: 9216000, init: random, min: -0.5, max: 0.5, seed: 1}
  out: {type: f32, count: 128000}
launches:
- kernel: capsule_routing
  grid: 800
  block: 160
  args: [votes, out]
