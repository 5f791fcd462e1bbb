name: pool_blurred-28x56x256
source: image_backbones.ptx
buffers:
  in: {type: f16, count: 22478848, init: random, min: -1, max: 1, seed: 1}
  out: {type: f16, count: 5619712}
launches:
- kernel: pool_blurred
  grid: 5488
  block: 512
  registers: 32
  args: [in, out, 56, 128, 2809856]
