format: 1
title: NVIDIA Tesla T4 16 GB
rests_on: Published figures; about 8% mean error on 18 benchmarks that others measured, and too fast where its power limit lowers the clock

isa:
  version: {value: 75, basis: published, source: guide}
  wave_lanes: {value: 32, basis: published, source: guide}
  clusters: {value: false, basis: published, source: guide}
  bulk_copy: {value: false, basis: published, source: guide}
  wgmma: {value: false, basis: published, source: guide}

sm:
  count: {value: 40, basis: published, source: kreier}
  clock: {value: 1590MHz, basis: published, source: kreier}
  schedulers: {value: 4, basis: published, source: guide}
  max_warps: {value: 32, basis: published, source: mt4g}
  max_blocks: {value: 16, basis: published, source: mt4g}
  max_multiwarp_blocks: {value: 16, basis: published, source: occupancy}
  registers: {value: 65536, basis: published, source: mt4g}
  groups: {value: [8], basis: guessed, source: five full GPCs}

registers:
  per_thread: {value: 255, basis: published, source: guide}
  allocation: {value: 8, basis: published, source: occupancy}

fp32:
  interval: {value: 2, basis: published, source: kreier}

imad:
  interval: {value: 2, basis: published, source: practices}

fp16:
  interval: {value: 2, basis: published, source: practices}
  latency: {value: 6, basis: published, source: stall counts in SASS}

fp64:
  interval: {value: 64, basis: published, source: kreier}
  latency: {value: 48, basis: guessed, source: usual for two FP64 lanes in an SM}

shuffle:
  interval: {value: 2, basis: guessed, source: as lsu.interval}

lsu:
  interval: {value: 2, basis: published, source: tian}
  wavefront_cycles: {value: 2, basis: published, source: tian}
  result_cycles: {value: 1, basis: guessed, source: a conflict adds two cycles as on the H100}

shared:
  size: {value: 64KiB, basis: published, source: mt4g}
  per_block: {value: 64KiB, basis: published, source: guide}
  reserved: {value: 0, basis: published, source: mt4g}
  allocation: {value: 256B, basis: published, source: occupancy}
  carve_outs: {value: [32KiB, 64KiB], basis: published, source: occupancy}
  banks: {value: 32, basis: published, source: guide}
  bank_width: {value: 4B, basis: published, source: guide}
  latency: {value: 22, basis: published, source: sjfeng}

l1:
  size: {value: 96KiB, basis: published, source: guide}
  latency: {value: 31, basis: published, source: sjfeng}

link:
  read_width: {value: 32, basis: guessed, source: half of the A100's}
  group_width: {value: 256, basis: guessed, source: all of its SMs' links}
  merge_window: {value: 0, basis: guessed, source: the coalescer came with Hopper}
  merge_writes: {value: 0, basis: guessed, source: the coalescer came with Hopper}

l2:
  size: {value: 4MiB, basis: published, source: sheet}
  latency: {value: 176, basis: published, source: mt4g}
  partitions: {value: 1, basis: published, source: mt4g}
  slices: {value: 32, basis: guessed, source: four for each 32 bits of the bus}
  slice_width: {value: 32B, basis: guessed, source: one sector}
  clock: {value: 1300MHz, basis: guessed, source: gives the bandwidth that mt4g finds}
  spread: {value: 30, basis: guessed, source: a smaller die than the H100's}
  far_latency: {value: 0, basis: published, source: it has one partition}
  partial_lines: {value: 1, basis: guessed, source: a byte mask for every line comes nearest to kreier's partial writes}
  fetch: {value: 64B, basis: published, source: sjfeng}

dram:
  size: {value: 16GiB, basis: published, source: sheet}
  bandwidth: {value: 320GB/s, basis: published, source: sheet}
  efficiency: {value: 0.735, basis: published, source: fitted}
  latency: {value: 300, basis: published, source: mt4g}
  channels: {value: 16, basis: published, source: 256 bits of GDDR6 in channels of 16}
  row: {value: 2KiB, basis: guessed, source: usual for GDDR6}
  banks: {value: 16, basis: guessed, source: usual for GDDR6}
  activate_interval: {value: 6ns, basis: guessed, source: usual for GDDR6}

dispatch:
  interval: {value: 0.77ns, basis: guessed, source: as on the A100}

launch:
  device_time: {value: 1.3us, basis: guessed, source: as on the A100}

host:
  unified: {value: false, basis: published, source: sheet}
  upload_bandwidth: {value: 12.2GB/s, basis: published, source: clpeak}
  download_bandwidth: {value: 12.2GB/s, basis: guessed, source: as for uploads}
  pageable_bandwidth: {value: 4.75GB/s, basis: published, source: kreier}

tensor:
  memory_columns: {value: 0, basis: published, source: guide}
  f16_rate: {value: 1024, basis: published, source: sheet}
  tf32_rate: {value: 128, basis: published, source: it has none; this is the FP32 pipe's rate}
  byte_rate: {value: 2048, basis: published, source: sheet}
  f32_share: {value: 1, basis: published, source: sheet}
  f64_rate: {value: 4, basis: published, source: it has none; this is the FP64 pipe's rate}
  f64_small_share: {value: 1, basis: published, source: it has none}
  mma_share: {value: 0.99, basis: guessed, source: as on the A100}
  mma_latency: {value: 6, basis: published, source: stall counts in SASS}
  clock: {value: 1590MHz, basis: guessed, source: the SM clock}
  loaded_clock: {value: 900MHz, basis: guessed, source: the lowest that ziyang saw at its limit of 70 W}

sources:
  clpeak: A T4's results in github.com/krrishnarraj/clpeak
  fitted: Fitted to a published latency or peak; the cases tagged fitted in validate/corpus/published
  guide: NVIDIA, CUDA Programming Guide, compute capabilities
  kreier: Lehmann's OpenCL-Benchmark on Colab's T4, github.com/kreier/benchmark
  mt4g: MT4G's results for an RTX 2080 Ti, which has the same SM, github.com/caps-tum/mt4g
  occupancy: NVIDIA, cuda_occupancy.h in CUDA Toolkit 13.0
  practices: NVIDIA, CUDA Best Practices Guide, throughput of arithmetic instructions
  sheet: NVIDIA's specification of the T4
  sjfeng: Measured on another TU104, github.com/sjfeng1999/gpu-arch-microbenchmark
  tian: 64 bytes a cycle, after Jia and others, in github.com/YKTian-x2b/AmpereArchViaMicroBenchMark
  ziyang: The fork of gpu-benches at github.com/ziyang-arch/gpu-benches
