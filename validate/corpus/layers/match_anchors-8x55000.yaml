name: match_anchors-8x55000
source: detection_and_flow.ptx
buffers:
  anchors: {type: f32, count: 220000, init: random, min: 0.02, max: 0.6, seed: 1}
  truth: {type: f32, count: 2048, init: random, min: 0.02, max: 0.6, seed: 2}
  boxes: {type: s32, count: 8, init: random, min: 5, max: 64, seed: 3}
  label: {type: s32, count: 440000}
  target: {type: f32, count: 1760000}
launches:
- kernel: match_anchors
  grid: [215, 8]
  block: 256
  args: [anchors, truth, boxes, label, target, 55000]
