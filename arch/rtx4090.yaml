format: 1
title: NVIDIA GeForce RTX 4090 24 GB
rests_on: Published figures; about 9% mean error on 25 benchmarks that others measured, 15 of them on an L40

isa:
  version: {value: 89, basis: published, source: guide}
  wave_lanes: {value: 32, basis: published, source: guide}
  clusters: {value: false, basis: published, source: guide}
  bulk_copy: {value: false, basis: published, source: guide}
  wgmma: {value: false, basis: published, source: guide}

sm:
  count: {value: 128, basis: published, source: clpeak}
  clock: {value: 2720MHz, basis: published, source: boost}
  schedulers: {value: 4, basis: published, source: guide}
  max_warps: {value: 48, basis: published, source: guide}
  max_blocks: {value: 24, basis: published, source: occupancy}
  max_multiwarp_blocks: {value: 24, basis: published, source: occupancy}
  registers: {value: 65536, basis: published, source: guide}
  groups: {value: [12, 12, 12, 10, 12, 12, 12, 10, 12, 12, 12], basis: guessed, source: eleven uneven GPCs}

registers:
  per_thread: {value: 255, basis: published, source: guide}
  allocation: {value: 8, basis: published, source: occupancy}

fp32:
  interval: {value: 1, basis: published, source: clpeak}

imad:
  interval: {value: 2, basis: published, source: clpeak}

fp16:
  interval: {value: 2, basis: published, source: practices}
  latency: {value: 4, basis: published, source: stall counts in SASS}

fp64:
  interval: {value: 64, basis: published, source: clpeak}
  latency: {value: 48, basis: guessed, source: usual for two FP64 lanes in an SM}

shuffle:
  interval: {value: 2, basis: guessed, source: as lsu.interval}

lsu:
  interval: {value: 2, basis: published, source: fitted}

shared:
  size: {value: 100KiB, basis: published, source: guide}
  per_block: {value: 99KiB, basis: published, source: guide}
  reserved: {value: 1KiB, basis: published, source: guide}
  allocation: {value: 128B, basis: published, source: occupancy}
  carve_outs: {value: [0, 8KiB, 16KiB, 32KiB, 64KiB, 100KiB], basis: published, source: occupancy}
  banks: {value: 32, basis: published, source: guide}
  bank_width: {value: 4B, basis: published, source: guide}
  latency: {value: 21, basis: guessed, source: the H100's 23 with lsu.interval}

l1:
  size: {value: 128KiB, basis: published, source: dewing}
  latency: {value: 30, basis: published, source: fitted}

link:
  read_width: {value: 64, basis: guessed, source: as on the A100}
  group_width: {value: 384, basis: guessed, source: above what the slices deliver}
  merge_window: {value: 0, basis: guessed, source: the coalescer came with Hopper}
  merge_writes: {value: 0, basis: guessed, source: the coalescer came with Hopper}

l2:
  size: {value: 72MiB, basis: published, source: dewing}
  latency: {value: 285, basis: published, source: fitted}
  partitions: {value: 1, basis: published, source: dewing's latency has one step}
  slices: {value: 36, basis: guessed, source: one for each 2 MiB}
  slice_width: {value: 64B, basis: published, source: cuda_microbenchmark}
  write_width: {value: 23, basis: published, source: fitted}
  clock: {value: 2210MHz, basis: published, source: cuda_microbenchmark}
  far_latency: {value: 0, basis: published, source: it has one partition}
  fetch: {value: 64B, basis: guessed, source: a burst of GDDR6X on two channels}

dram:
  size: {value: 24GiB, basis: published, source: dewing}
  bandwidth: {value: 1008GB/s, basis: published, source: sheet}
  efficiency: {value: 0.925, basis: published, source: fitted}
  latency: {value: 300, basis: published, source: fitted}
  channels: {value: 24, basis: published, source: 384 bits of GDDR6X in channels of 16}
  row: {value: 2KiB, basis: guessed, source: usual for GDDR6X}
  banks: {value: 16, basis: guessed, source: usual for GDDR6X}
  activate_interval: {value: 4ns, basis: guessed, source: usual for GDDR6X}
  turnaround: {value: 12ns, basis: published, source: fitted}

dispatch:
  interval: {value: 0.53ns, basis: published, source: fitted}
  latency: {value: 425, basis: published, source: fitted}

host:
  unified: {value: false, basis: published, source: sheet}
  upload_bandwidth: {value: 26.9GB/s, basis: published, source: clpeak}
  download_bandwidth: {value: 26.9GB/s, basis: guessed, source: as for uploads}
  pageable_bandwidth: {value: 20.5GB/s, basis: published, source: clpeak}

tensor:
  memory_columns: {value: 0, basis: published, source: guide}
  f16_rate: {value: 1024, basis: published, source: sheet}
  tf32_rate: {value: 256, basis: published, source: sheet}
  byte_rate: {value: 2048, basis: published, source: sheet}
  f32_share: {value: 0.5, basis: published, source: sheet}
  f64_rate: {value: 4, basis: guessed, source: the FP64 pipe's rate}
  f64_small_share: {value: 1, basis: published, source: its only shape}
  mma_share: {value: 0.99, basis: guessed, source: as on the RTX 5090}
  mma_latency: {value: 1, basis: published, source: stall counts in SASS}
  clock: {value: 2720MHz, basis: guessed, source: the SM clock}
  loaded_clock: {value: 2520MHz, basis: guessed, source: its rated boost clock}

sources:
  boost: Cards run above the rated 2520 MHz. The FP64 rate in clpeak's issue 108, less that card's offset of 200 MHz
  clpeak: github.com/krrishnarraj/clpeak, issues 106 and 108
  cuda_microbenchmark: Peaks by Nsight Compute in github.com/smallscientist1/cuda_microbenchmark
  dewing: Dewing, github.com/markdewing/AI_kernels
  fitted: Fitted to a published latency or peak; the cases tagged fitted in validate/corpus/published
  guide: NVIDIA, CUDA Programming Guide, compute capabilities
  occupancy: NVIDIA, cuda_occupancy.h in CUDA Toolkit 13.0
  practices: NVIDIA, CUDA Best Practices Guide, throughput of arithmetic instructions
  sheet: NVIDIA's specification of the RTX 4090
