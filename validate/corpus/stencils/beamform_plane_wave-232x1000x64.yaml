name: beamform_plane_wave-232x1000x64
source: pictures_and_echoes.ptx
buffers:
  echoes: {type: s16, count: 307200, init: random, min: -2048, max: 2048, seed: 1}
  decibels: {type: f32, count: 232000}
launches:
- kernel: beamform_plane_wave
  grid: [8, 232]
  block: 128
  args: [echoes, decibels, 64, 2400, 1000, 4.0, 1.0]
