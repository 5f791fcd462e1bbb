name: deinterlace_field-3840x1660
source: pictures_and_echoes.ptx
buffers:
  field: {type: u16, count: 6374400, init: random, min: 64, max: 940, seed: 1}
  before: {type: u16, count: 6374400, init: random, min: 64, max: 940, seed: 2}
  after: {type: u16, count: 6374400, init: random, min: 64, max: 940, seed: 3}
  frame: {type: u16, count: 12748800}
launches:
- kernel: deinterlace_field
  grid: [20, 1660]
  block: 192
  args: [field, before, after, frame, 3840, 1660]
