format: 1
title: NVIDIA A100 SXM4 40 GB
rests_on: Published figures; about 5% mean error on 65 benchmarks that others measured

isa:
  version: {value: 80, basis: published, source: guide}
  wave_lanes: {value: 32, basis: published, source: guide}
  clusters: {value: false, basis: published, source: guide}
  bulk_copy: {value: false, basis: published, source: guide}
  wgmma: {value: false, basis: published, source: guide}

sm:
  count: {value: 108, basis: published, source: a100_paper}
  clock: {value: 1410MHz, basis: published, source: mt4g}
  schedulers: {value: 4, basis: published, source: a100_paper}
  max_warps: {value: 64, basis: published, source: guide}
  max_blocks: {value: 32, basis: published, source: guide}
  max_multiwarp_blocks: {value: 64, basis: published, source: occupancy}
  registers: {value: 65536, basis: published, source: guide}
  groups: {value: [16, 16, 14, 16, 16, 16, 14], basis: published, source: a100_paper}

registers:
  per_thread: {value: 255, basis: published, source: guide}
  allocation: {value: 8, basis: published, source: occupancy}

fp32:
  interval: {value: 2, basis: published, source: practices}

fp16:
  interval: {value: 1, basis: published, source: practices}

fp64:
  interval: {value: 4, basis: published, source: practices}

shared:
  size: {value: 164KiB, basis: published, source: guide}
  per_block: {value: 163KiB, basis: published, source: guide}
  reserved: {value: 1KiB, basis: published, source: mt4g}
  allocation: {value: 128B, basis: published, source: occupancy}
  carve_outs: {value: [0, 8KiB, 16KiB, 32KiB, 64KiB, 100KiB, 132KiB, 164KiB], basis: published, source: guide}
  banks: {value: 32, basis: published, source: guide}
  bank_width: {value: 4B, basis: published, source: guide}
  latency: {value: 23, basis: published, source: luo}

l1:
  size: {value: 192KiB, basis: published, source: guide}
  latency: {value: 31, basis: published, source: fitted}

link:
  read_width: {value: 64, basis: guessed, source: the width usually quoted}
  group_width: {value: 520, basis: published, source: fitted}
  merge_window: {value: 0, basis: guessed, source: the coalescer came with Hopper}
  merge_writes: {value: 0, basis: guessed, source: the coalescer came with Hopper}

l2:
  size: {value: 40MiB, basis: published, source: a100_paper}
  latency: {value: 206, basis: published, source: gpu_benches}
  partitions: {value: 2, basis: published, source: a100_paper}
  slices: {value: 80, basis: published, source: a100_paper}
  clock: {value: 1275MHz, basis: guessed, source: usual for this GPU}
  spread: {value: 40, basis: guessed, source: in proportion to the h100}
  far_latency: {value: 150, basis: published, source: luo}
  fabric_bandwidth: {value: 780GB/s, basis: published, source: fitted}

dram:
  size: {value: 40GiB, basis: published, source: a100_paper}
  bandwidth: {value: 1555GB/s, basis: published, source: a100_paper}
  efficiency: {value: 0.92, basis: published, source: fitted}
  latency: {value: 245, basis: published, source: fitted}
  channels: {value: 80, basis: published, source: a100_paper}
  row: {value: 1KiB, basis: guessed, source: usual for HBM2}
  activate_interval: {value: 4ns, basis: guessed, source: usual for HBM2}

dispatch:
  interval: {value: 0.77ns, basis: published, source: gpu_benches}
  latency: {value: 260, basis: published, source: fitted}

launch:
  device_time: {value: 1.3us, basis: published, source: gpu_benches}
  host_time: {value: 2.7us, basis: published, source: gpu_benches}
  gap: {value: 0.85us, basis: guessed, source: as on the H100}

host:
  unified: {value: false, basis: published, source: a100_paper}
  upload_bandwidth: {value: 25.1GB/s, basis: published, source: nvbandwidth}
  download_bandwidth: {value: 25.1GB/s, basis: published, source: nvbandwidth}
  pageable_bandwidth: {value: 8GB/s, basis: guessed, source: as on the H100}
  read_latency: {value: 1.1us, basis: guessed, source: as on the H100}
  call_time: {value: 1.9us, basis: guessed, source: as on the H100}
  copy_time: {value: 1.8us, basis: guessed, source: as on the H100}
  event_time: {value: 1.25us, basis: guessed, source: as on the H100}
  wait_time: {value: 3.7us, basis: guessed, source: as on the H100}
  decompression: {value: 0, basis: published, source: the datasheet lists none}

tensor:
  memory_columns: {value: 0, basis: published, source: guide}
  f16_rate: {value: 2048, basis: published, source: a100_paper}
  tf32_rate: {value: 1024, basis: published, source: a100_paper}
  byte_rate: {value: 4096, basis: published, source: a100_paper}
  f64_rate: {value: 128, basis: published, source: a100_paper}
  f64_small_share: {value: 1, basis: published, source: its only shape}
  mma_share: {value: 0.99, basis: published, source: luo}
  mma_latency: {value: 17, basis: published, source: luo}
  clock: {value: 1410MHz, basis: guessed, source: no drop is published}
  loaded_clock: {value: 1410MHz, basis: guessed, source: no drop is published}

sources:
  a100_paper: NVIDIA, A100 architecture whitepaper
  fitted: Fitted to a published latency or peak; the cases tagged fitted in validate/corpus/published
  gpu_benches: Ernst and others, github.com/RRZE-HPC/gpu-benches
  guide: NVIDIA, CUDA Programming Guide, compute capabilities
  luo: Luo and others, arXiv 2402.13499 and 2501.12084
  mt4g: MT4G sample results, github.com/caps-tum/mt4g
  occupancy: NVIDIA, cuda_occupancy.h in CUDA Toolkit 13.0
  practices: NVIDIA, CUDA Best Practices Guide, throughput of arithmetic instructions
  nvbandwidth: Reports in github.com/NVIDIA/nvbandwidth/issues/42 and 24
