name: kuwahara-960x520
source: frame_effects.ptx
buffers:
  in: {type: u8, count: 1996800, init: random, min: 0, max: 256, seed: 1}
  out: {type: u8, count: 1996800}
launches:
- kernel: kuwahara
  grid: [60, 33]
  block: [16, 16]
  args: [in, out, 960, 520, 2]
