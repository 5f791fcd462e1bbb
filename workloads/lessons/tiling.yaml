title: Tiling
question: Every element of A and B is needed n times. Must it be loaded n times?
answer: |
  No. A block loads a tile of each matrix into shared memory, and all its threads use those. Loads
  from global memory fall by the width of the tile.

  The time falls by much less. L1 was already serving most of the naive kernel's loads, and each
  multiply-add still needs two values from shared memory. The next lesson mends that.
knob: {name: TILE, label: Width of a tile, values: [8, 16, 32]}
set: [sm.count=1]
picture: busy
figures: [time, loaded_bytes, intensity, shared_wavefronts]
workload:
  source: matmul.cu
  params: {TILE: 16, N: 128}
  buffers:
    A: {type: f32, count: N*N, init: random}
    B: {type: f32, count: N*N, init: random}
    C: {type: f32, count: N*N}
launch: {args: [A, B, C, N]}
variants:
  before: {label: Naive, run: {kernel: naive, grid: [N/16, N/16], block: [16, 16]}}
  after: {label: Tiled, run: {kernel: tiled<TILE>, grid: [N/TILE, N/TILE], block: [TILE, TILE]}}
same: C
claims:
  - after.time < 0.75 * before.time
  - after.time > 0.25 * before.time
  - 16 * after.loaded_bytes = before.loaded_bytes
