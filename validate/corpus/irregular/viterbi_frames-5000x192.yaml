name: viterbi_frames-5000x192
source: decisions.ptx
buffers:
  soft: {type: s8, count: 1920000, init: random, min: -127, max: 128, seed: 1}
  decoded: {type: u32, count: 30000}
launches:
- kernel: viterbi_frames
  grid: 1250
  block: 128
  args: [soft, decoded, 5000]
