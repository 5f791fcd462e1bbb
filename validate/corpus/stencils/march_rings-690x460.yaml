name: march_rings-690x460
source: frame_effects.ptx
buffers:
  image: {type: u8, count: 317400}
launches:
- kernel: march_rings
  grid: [44, 58]
  block: [16, 8]
  args: [image, 690, 460, 96]
