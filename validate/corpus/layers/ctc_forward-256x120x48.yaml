name: ctc_forward-256x120x48
source: speech_training.ptx
buffers:
  log_p: {type: f32, count: 1474560, init: random, min: -6, max: -1, seed: 1}
  labels: {type: s32, count: 16384, init: random, min: 1, max: 48, seed: 2}
  lengths: {type: s32, count: 256, init: random, min: 15, max: 64, seed: 3}
  alpha: {type: f32, count: 3932160}
launches:
- kernel: ctc_forward
  grid: 256
  block: 128
  args: [log_p, labels, lengths, alpha, 120, 48]
