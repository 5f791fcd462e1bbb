name: geopotential-140000x24
source: tissue_and_materials.ptx
buffers:
  sites: {type: f64, count: 420000, init: random, min: -1.5, max: 1.5, seed: 1}
  potential: {type: f64, count: 140000}
  harmonics: {type: f64, count: 1300, init: random, min: -1, max: 1, seed: 3, symbol: harmonics}
launches:
- kernel: geopotential
  grid: 1094
  block: 128
  args: [sites, potential, 24, 140000]
