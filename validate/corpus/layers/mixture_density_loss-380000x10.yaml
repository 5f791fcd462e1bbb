name: mixture_density_loss-380000x10
source: weight_training.ptx
buffers:
  components: {type: f32, count: 19000000, init: random, min: -1, max: 1, seed: 1}
  targets: {type: f32, count: 760000, init: random, min: -1, max: 1, seed: 2}
  loss: {type: f32, count: 380000}
launches:
- kernel: mixture_density_loss
  grid: 1980
  block: 192
  registers: 32
  args: [components, targets, loss, 380000]
