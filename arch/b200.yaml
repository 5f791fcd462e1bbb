format: 1
title: NVIDIA B200 180 GB
rests_on: Published figures; about 7% mean error on 45 benchmarks that others measured

isa:
  version: {value: 100, basis: published, source: guide}
  wave_lanes: {value: 32, basis: published, source: guide}
  clusters: {value: true, basis: published, source: guide}
  bulk_copy: {value: true, basis: published, source: guide}
  wgmma: {value: false, basis: published, source: guide}

sm:
  count: {value: 148, basis: published, source: chips}
  clock: {value: 1965MHz, basis: published, source: lehmann}
  schedulers: {value: 4, basis: published, source: chips}
  max_warps: {value: 64, basis: published, source: guide}
  max_blocks: {value: 32, basis: published, source: guide}
  max_multiwarp_blocks: {value: 64, basis: published, source: occupancy}
  registers: {value: 65536, basis: published, source: guide}
  groups: {value: [18, 18, 20, 20, 18, 18, 18, 18], basis: guessed, source: eight uneven GPCs}
  cluster_sms: {value: [], basis: guessed, source: none is documented}

registers:
  per_thread: {value: 255, basis: published, source: guide}
  allocation: {value: 8, basis: published, source: occupancy}

fp32:
  interval: {value: 1, basis: published, source: practices}

fp16:
  interval: {value: 2, basis: published, source: lehmann}

fp64:
  interval: {value: 2, basis: published, source: practices}

barrier:
  remote_latency: {value: 207, basis: published, source: nvgpu}

shared:
  size: {value: 228KiB, basis: published, source: guide}
  per_block: {value: 227KiB, basis: published, source: guide}
  allocation: {value: 128B, basis: published, source: occupancy}
  carve_outs: {value: [0, 8KiB, 16KiB, 32KiB, 64KiB, 100KiB, 132KiB, 164KiB, 196KiB, 228KiB], basis: published, source: guide}
  banks: {value: 32, basis: published, source: guide}
  bank_width: {value: 4B, basis: published, source: guide}

l1:
  size: {value: 256KiB, basis: published, source: guide}
  latency: {value: 32, basis: published, source: dewing}

link:
  group_width: {value: 1350, basis: published, source: fitted}
  group_requests: {value: 21, basis: guessed, source: "one for each 64 bytes of group_width, as on the H100"}

l2:
  size: {value: 126.5MiB, basis: published, source: b200_query}
  latency: {value: 287, basis: published, source: dewing}
  partitions: {value: 2, basis: published, source: chips}
  slices: {value: 192, basis: published, source: nvgpu}
  clock: {value: 1965MHz, basis: guessed, source: the SM clock}
  far_latency: {value: 310, basis: published, source: fitted}
  fabric_bandwidth: {value: 5TB/s, basis: guessed, source: half of the die-to-die link}

dram:
  size: {value: 180GiB, basis: published, source: b200_sheet}
  bandwidth: {value: 7672GB/s, basis: published, source: b200_query}
  efficiency: {value: 0.95, basis: published, source: fitted}
  latency: {value: 365, basis: published, source: fitted}
  channels: {value: 256, basis: published, source: chips}
  activate_interval: {value: 4ns, basis: guessed, source: as on h200}

tensor:
  memory_columns: {value: 512, basis: published, source: chips}
  f16_rate: {value: 8192, basis: published, source: semianalysis}
  tf32_rate: {value: 4096, basis: guessed, source: half of the FP16 rate}
  byte_rate: {value: 16384, basis: published, source: semianalysis}
  f64_rate: {value: 128, basis: published, source: b200_sheet}
  f64_small_share: {value: 1, basis: guessed, source: its peak is that of the A100}
  mma_share: {value: 0.25, basis: guessed, source: our estimate}
  async_latency: {value: 57, basis: published, source: semianalysis_fit}
  pair_latency: {value: 38, basis: published, source: semianalysis_fit}

tma:
  latency: {value: 1, basis: published, source: fitted}
  map_latency: {value: 0, basis: guessed, source: tma.latency was fitted to such copies}

host:
  decompression: {value: 190GB/s, basis: published, source: jarmusch}

sources:
  b200_query: A B200's device query, github.com/pytorch/ao/pull/4002
  b200_sheet: NVIDIA, Blackwell datasheet
  chips: Chips and Cheese, chipsandcheese.com/p/nvidias-b200-keeping-the-cuda-juggernaut
  dewing: Dewing, github.com/markdewing/AI_kernels
  fitted: Fitted to a published latency or peak; the cases tagged fitted in validate/corpus/published
  guide: NVIDIA, CUDA Programming Guide, compute capabilities
  lehmann: Lehmann, github.com/ProjectPhysX/OpenCL-Benchmark
  nvgpu: github.com/AshishKumar4/nvgpu-lean
  occupancy: NVIDIA, cuda_occupancy.h in CUDA Toolkit 13.0
  practices: NVIDIA, CUDA Best Practices Guide, throughput of arithmetic instructions
  semianalysis: Kimbo Chen and others, github.com/SemiAnalysisAI/microbench-blackwell
  semianalysis_fit: Our fit to the latencies in github.com/SemiAnalysisAI/microbench-blackwell
  jarmusch: The middle of the LZ4 rates of Jarmusch and Chandrasekaran, arXiv 2512.02189
