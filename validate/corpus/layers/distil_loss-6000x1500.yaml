name: distil_loss-6000x1500
source: speech_training.ptx
buffers:
  student: {type: f16, count: 9000000, init: random, min: -5, max: 5, seed: 1}
  teacher: {type: f16, count: 9000000, init: random, min: -5, max: 5, seed: 2}
  gradient: {type: f16, count: 9000000}
  loss: {type: f32, count: 6000}
launches:
- kernel: distil_loss
  grid: 1500
  block: 128
  args: [student, teacher, gradient, loss, 6000, 1500, 2.0]
