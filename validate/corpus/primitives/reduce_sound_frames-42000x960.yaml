name: reduce_sound_frames-42000x960
source: readings.ptx
buffers:
  sound: {type: s16, count: 40320000, init: random, min: -20000, max: 20000, seed: 1}
  peaks: {type: s32, count: 42000}
  energies: {type: s64, count: 42000}
  crossings: {type: s32, count: 42000}
launches:
- kernel: reduce_sound_frames
  grid: 10500
  block: 128
  args: [sound, peaks, energies, crossings, 42000, 240]
