name: extend_seeds-400000x100
source: genomes_and_maps.ptx
buffers:
  genome: {type: u8, count: 30000000, init: random, min: 0, max: 3, seed: 1}
  reads: {type: u8, count: 10000000, init: random, min: 0, max: 3, seed: 2}
  hits: {type: s32, count: 400000, init: random, min: 100, max: 29999900, seed: 3}
  spans: {type: s32, count: 800000}
launches:
- kernel: extend_seeds
  grid: 3125
  block: 128
  args: [genome, reads, hits, spans, 400000, 100, 10]
