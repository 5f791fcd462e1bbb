name: panorama_to_cube-672
source: cameras_and_video.ptx
buffers:
  panorama: {type: u8, count: 33554432, init: random, min: 0, max: 256, seed: 1}
  faces: {type: u8, count: 10838016}
launches:
- kernel: panorama_to_cube
  grid: [42, 42, 6]
  block: [16, 16]
  args: [panorama, faces, 4096, 2048, 672]
