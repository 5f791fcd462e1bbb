format: 1
title: NVIDIA GeForce RTX 5090 32 GB
rests_on: Published figures; about 11% mean error on 17 benchmarks that others measured

isa:
  version: {value: 120, basis: published, source: query}
  wave_lanes: {value: 32, basis: published, source: query}
  clusters: {value: true, basis: published, source: aidxhxr}
  bulk_copy: {value: true, basis: published, source: aidxhxr}
  wgmma: {value: false, basis: published, source: aidxhxr}

sm:
  count: {value: 170, basis: published, source: query}
  clock: {value: 2976MHz, basis: published, source: aidxhxr}
  schedulers: {value: 4, basis: published, source: guide}
  max_warps: {value: 48, basis: published, source: query}
  max_blocks: {value: 24, basis: published, source: occupancy}
  max_multiwarp_blocks: {value: 24, basis: published, source: occupancy}
  registers: {value: 65536, basis: published, source: query}
  groups: {value: [16, 16, 14, 16, 16, 14, 16, 16, 14, 16, 16], basis: guessed, source: eleven uneven GPCs}
  cluster_sms: {value: [], basis: guessed, source: none is documented}

registers:
  per_thread: {value: 255, basis: published, source: guide}
  allocation: {value: 8, basis: published, source: occupancy}

fp32:
  interval: {value: 1, basis: published, source: aidxhxr}

imad:
  interval: {value: 2, basis: published, source: flashgpu}

fp16:
  interval: {value: 2, basis: published, source: practices}
  latency: {value: 4, basis: published, source: stall counts in SASS}

fp64:
  interval: {value: 64, basis: published, source: flashgpu}
  latency: {value: 64, basis: published, source: flashgpu}

shuffle:
  interval: {value: 2, basis: guessed, source: as lsu.interval}

lsu:
  interval: {value: 2, basis: guessed, source: as on the RTX 4090}

shared:
  size: {value: 100KiB, basis: published, source: query}
  per_block: {value: 99KiB, basis: published, source: guide}
  reserved: {value: 1KiB, basis: published, source: guide}
  allocation: {value: 128B, basis: published, source: occupancy}
  carve_outs: {value: [0, 8KiB, 16KiB, 32KiB, 64KiB, 100KiB], basis: published, source: occupancy}
  banks: {value: 32, basis: published, source: guide}
  bank_width: {value: 4B, basis: published, source: guide}
  latency: {value: 27, basis: published, source: flashgpu}

l1:
  size: {value: 128KiB, basis: published, source: dewing}
  latency: {value: 34, basis: published, source: fitted}

link:
  read_width: {value: 64, basis: guessed, source: as on the A100}
  group_width: {value: 512, basis: guessed, source: above what the slices deliver}
  merge_window: {value: 0, basis: guessed, source: as on the RTX 4090}
  merge_writes: {value: 0, basis: guessed, source: as on the RTX 4090}

l2:
  size: {value: 96MiB, basis: published, source: query}
  latency: {value: 350, basis: published, source: fitted}
  partitions: {value: 1, basis: published, source: dewing's latency has one step}
  slices: {value: 48, basis: guessed, source: one for each 2 MiB}
  slice_width: {value: 64B, basis: guessed, source: as on the RTX 4090}
  write_width: {value: 23, basis: guessed, source: as on the RTX 4090}
  clock: {value: 2420MHz, basis: guessed, source: the same share of the SM clock as on the RTX 4090}
  far_latency: {value: 0, basis: published, source: it has one partition}
  fetch: {value: 64B, basis: guessed, source: as on the RTX 4090}

dram:
  size: {value: 32GiB, basis: published, source: query}
  bandwidth: {value: 1792GB/s, basis: published, source: query}
  efficiency: {value: 0.95, basis: published, source: fitted}
  latency: {value: 525, basis: published, source: fitted}
  channels: {value: 64, basis: published, source: 512 bits of GDDR7 in channels of 8}
  row: {value: 2KiB, basis: guessed, source: as for GDDR6X}
  banks: {value: 16, basis: guessed, source: as for GDDR6X}
  activate_interval: {value: 4ns, basis: guessed, source: as for GDDR6X}

dispatch:
  interval: {value: 0.5ns, basis: guessed, source: as on the RTX 4090}
  latency: {value: 425, basis: guessed, source: as on the RTX 4090}

host:
  unified: {value: false, basis: published, source: aidxhxr}
  upload_bandwidth: {value: 56.3GB/s, basis: published, source: nvbandwidth}
  download_bandwidth: {value: 57.3GB/s, basis: published, source: nvbandwidth}
  pageable_bandwidth: {value: 20.5GB/s, basis: guessed, source: as on the RTX 4090}

tensor:
  memory_columns: {value: 0, basis: published, source: aidxhxr}
  f16_rate: {value: 1024, basis: published, source: aidxhxr}
  tf32_rate: {value: 256, basis: published, source: aidxhxr}
  byte_rate: {value: 2048, basis: published, source: aidxhxr}
  f32_share: {value: 0.5, basis: published, source: aidxhxr}
  f64_rate: {value: 4, basis: guessed, source: the FP64 pipe's rate}
  f64_small_share: {value: 1, basis: guessed, source: as on the RTX 4090}
  mma_share: {value: 0.99, basis: published, source: aidxhxr}
  mma_latency: {value: 13, basis: published, source: stall counts in SASS}
  clock: {value: 2976MHz, basis: published, source: aidxhxr}
  loaded_clock: {value: 2750MHz, basis: published, source: aidxhxr}

sources:
  aidxhxr: Measured on a card with a limit of 600 W, github.com/aidxhxr/5090-blackwell-kernels
  dewing: Dewing, github.com/markdewing/AI_kernels
  fitted: Fitted to a published latency or peak; the cases tagged fitted in validate/corpus/published
  flashgpu: The RTX 5090's configuration in github.com/FlashGPU-Sim/FlashGPU-Sim
  guide: NVIDIA, CUDA Programming Guide, compute capabilities
  nvbandwidth: A report in github.com/tinygrad/open-gpu-kernel-modules/issues/29
  occupancy: NVIDIA, cuda_occupancy.h in CUDA Toolkit 13.0
  practices: NVIDIA, CUDA Best Practices Guide, throughput of arithmetic instructions
  query: A device query in github.com/aikitoria/open-gpu-kernel-modules/issues/1
