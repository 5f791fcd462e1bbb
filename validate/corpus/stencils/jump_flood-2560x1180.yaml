name: jump_flood-2560x1180
source: frame_effects.ptx
buffers:
  in: {type: s16, count: 6041600, init: random, min: -400, max: 2560, seed: 1}
  out: {type: s16, count: 6041600}
launches:
- kernel: jump_flood
  grid: [80, 37]
  block: [32, 32]
  args: [in, out, 2560, 1180, 64]
