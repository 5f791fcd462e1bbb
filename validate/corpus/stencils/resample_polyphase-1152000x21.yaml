name: resample_polyphase-1152000x21
source: frame_effects.ptx
buffers:
  in: {type: s16, count: 2116864, init: random, min: -20000, max: 20000, seed: 1}
  bank: {type: f32, count: 3360, init: random, min: -0.3, max: 0.3, seed: 2}
  out: {type: f32, count: 2304000}
launches:
- kernel: resample_polyphase
  grid: 6000
  block: 192
  args: [in, bank, out, 1152000, 160, 147, 21]
