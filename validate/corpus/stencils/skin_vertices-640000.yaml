name: skin_vertices-640000
source: frame_effects.ptx
buffers:
  in: {type: f32, count: 5120000, init: random, min: -1, max: 1, seed: 1}
  joints: {type: u8, count: 2560000, init: random, min: 0, max: 60, seed: 2}
  weights: {type: f32, count: 2560000, init: random, min: 0, max: 0.5, seed: 3}
  bones: {type: f32, count: 720, init: random, min: -1, max: 1, seed: 4}
  out: {type: f32, count: 5120000}
launches:
- kernel: skin_vertices
  grid: 2500
  block: 256
  args: [in, joints, weights, bones, out, 640000]
