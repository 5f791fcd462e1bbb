name: squeeze_excite-224x196x384
source: mobile_vision.ptx
buffers:
  image: {type: f16, count: 16859136, init: random, min: -1, max: 1, seed: 1}
  down: {type: f32, count: 9216, init: random, min: -1, max: 1, seed: 2}
  up: {type: f32, count: 9216, init: random, min: -1, max: 1, seed: 3}
  out: {type: f16, count: 16859136}
launches:
- kernel: squeeze_excite
  grid: 224
  block: 768
  args: [image, down, up, out, 196]
