name: mel_filterbank-19000x257
source: speech_training.ptx
buffers:
  spectrum: {type: f32, count: 9766000, init: random, min: -1, max: 1, seed: 1}
  out: {type: f32, count: 1520000}
launches:
- kernel: mel_filterbank
  grid: 4750
  block: [80, 4]
  args: [spectrum, out, 19000]
