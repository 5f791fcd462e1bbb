name: sort_ensemble-700000x16
source: series_transforms.ptx
buffers:
  members: {type: f64, count: 11200000, init: random, min: 260, max: 310, seed: 1}
  summary: {type: f64, count: 2100000}
launches:
- kernel: sort_ensemble
  grid: 5469
  block: 128
  args: [members, summary, 700000]
