format: 1
title: AMD Instinct MI300A
rests_on: Published figures, and no card of ours; on 19 applications that others measured, machine code is 13% off and PTX 25%

isa:
  version: {value: 89, basis: guessed, source: the oldest PTX with FP8 products}
  wave_lanes: {value: 64, basis: published, source: rocm_specs}
  gfx942: {value: true, basis: published, source: rocm_specs}
  clusters: {value: false, basis: published, source: llvm}
  bulk_copy: {value: false, basis: published, source: llvm}
  wgmma: {value: false, basis: published, source: llvm}

sm:
  count: {value: 228, basis: published, source: rocm_specs}
  clock: {value: 2100MHz, basis: published, source: rocm_profiler}
  schedulers: {value: 4, basis: published, source: rocm_profiler}
  scheduler: {value: oldest, basis: guessed, source: the usual model}
  max_warps: {value: 32, basis: published, source: rocm_profiler}
  max_blocks: {value: 32, basis: published, source: llvm}
  max_multiwarp_blocks: {value: 16, basis: published, source: llvm}
  registers: {value: 131072, basis: published, source: rocm_specs}
  groups: {value: [38], basis: published, source: rocm_specs}

issue:
  interval: {value: 4, basis: published, source: rocm_profiler}
  one_pipe: {value: true, basis: published, source: rocm_profiler}
  forwarding: {value: 0, basis: published, source: llvm}

registers:
  per_thread: {value: 512, basis: published, source: llvm}
  allocation: {value: 8, basis: published, source: llvm}
  scalar: {value: 800, basis: published, source: llvm}
  banks: {value: 4, basis: guessed, source: no conflicts are documented}

alu:
  interval: {value: 4, basis: published, source: llvm}
  latency: {value: 4, basis: published, source: llvm}

fp32:
  interval: {value: 2.5, basis: published, source: fitted}
  latency: {value: 4, basis: published, source: llvm}

imad:
  interval: {value: 7, basis: published, source: lehmann}
  wide_interval: {value: 4, basis: guessed, source: mostly address arithmetic; which is one instruction}
  wide_slots: {value: 1, basis: published, source: llvm}
  latency: {value: 4, basis: published, source: llvm}

fp16:
  interval: {value: 4, basis: published, source: rocm_arch}
  latency: {value: 4, basis: published, source: llvm}

fp64:
  interval: {value: 5.9, basis: published, source: lehmann}
  latency: {value: 4, basis: published, source: llvm}

sfu:
  interval: {value: 16, basis: published, source: llvm}
  latency: {value: 16, basis: published, source: llvm}

uniform:
  write_latency: {value: 0, basis: guessed, source: indices arrive in registers}
  latency: {value: 4, basis: published, source: llvm}

special:
  latency: {value: 4, basis: guessed, source: indices arrive in registers}
  block_latency: {value: 4, basis: guessed, source: indices arrive in registers}

shuffle:
  interval: {value: 2, basis: guessed, source: goes through the LDS}
  latency: {value: 50, basis: published, source: amd_guide}

branch:
  predicate_latency: {value: 4, basis: published, source: llvm}
  issue: {value: 4, basis: published, source: rocm_profiler}
  taken: {value: 16, basis: published, source: llvm}
  divergent: {value: 8, basis: guessed, source: two scalar instructions}
  join: {value: 4, basis: guessed, source: one scalar instruction}

barrier:
  deferred: {value: false, basis: published, source: llvm}

fetch:
  jump_latency: {value: 0, basis: guessed, source: none is documented}
  ahead: {value: 0, basis: guessed, source: none is documented}
  group_cycles: {value: 0, basis: guessed, source: none is documented}
  size: {value: 64KiB, basis: published, source: rocm_specs}

constant:
  size: {value: 16KiB, basis: published, source: rocm_specs}
  latency: {value: 50, basis: published, source: mt4g}
  miss_latency: {value: 150, basis: guessed, source: from L2}

lsu:
  queue: {value: 4, basis: guessed, source: our estimate}
  shared_queue: {value: 1, basis: guessed, source: none is documented}
  operand_cycles: {value: 4, basis: published, source: rocm_profiler}
  result_cycles: {value: 1, basis: published, source: rocm_profiler}

shared:
  size: {value: 64KiB, basis: published, source: rocm_specs}
  per_block: {value: 64KiB, basis: published, source: mt4g}
  reserved: {value: 0, basis: published, source: mt4g}
  allocation: {value: 512B, basis: published, source: llvm}
  carve_outs: {value: [], basis: published, source: rocm_specs}
  banks: {value: 32, basis: published, source: amd_guide}
  bank_width: {value: 4B, basis: published, source: amd_guide}
  phases: {value: cdna, basis: published, source: amd_guide}
  latency: {value: 51, basis: published, source: mt4g}

l1:
  size: {value: 32KiB, basis: published, source: rocm_specs}
  ways: {value: 16, basis: guessed, source: the most that the model has}
  hash: {value: [1, 2, 4, 8, 1, 2, 4, 8, 1, 2, 4, 8, 1, 2, 4, 8], basis: guessed, source: applications}
  latency: {value: 116, basis: published, source: gpu_benches}
  width: {value: 64B, basis: published, source: gpu_benches}
  tags: {value: 1, basis: guessed, source: one line a cycle}
  miss_cycles: {value: 0, basis: guessed, source: none is documented}
  store_cycles: {value: 0, basis: guessed, source: none is documented}
  lanes: {value: 4, basis: published, source: rocm_profiler}
  fetch: {value: 128B, basis: published, source: mt4g}

link:
  read_width: {value: 64, basis: published, source: rocm_profiler}
  write_width: {value: 64, basis: guessed, source: as for reads}
  sector_latency: {value: 0, basis: guessed, source: none is documented}
  group_width: {value: 1620, basis: published, source: fitted}
  group_requests: {value: 4096, basis: guessed, source: no limit is documented}
  spread: {value: 0, basis: guessed, source: none is published}
  merge_window: {value: 0, basis: guessed, source: none is documented}
  merge_writes: {value: 0, basis: guessed, source: none is documented}

l2:
  size: {value: 24MiB, basis: published, source: rocm_specs}
  unhashed: {value: 4KiB, basis: guessed, source: applications}
  latency: {value: 213, basis: published, source: gpu_benches}
  partitions: {value: 6, basis: published, source: rocm_specs}
  private: {value: true, basis: published, source: rocm_specs}
  slices: {value: 96, basis: published, source: amd_guide}
  interleave: {value: 256B, basis: published, source: rocm_profiler}
  clock: {value: 2100MHz, basis: published, source: cdna3}
  interleave_turns: {value: 1, basis: published, source: rocm_profiler}
  slice_width: {value: 128B, basis: published, source: rocm_profiler}
  write_width: {value: 128, basis: guessed, source: as for reads}
  write_cycles: {value: 2, basis: guessed, source: a line is written as two requests of 64 bytes}
  far_latency: {value: 0, basis: published, source: rocm_specs}
  fetch: {value: 128B, basis: published, source: mt4g}
  partial_lines: {value: 1, basis: guessed, source: bytes are masked}

llc:
  size: {value: 256MiB, basis: published, source: cdna3}
  latency: {value: 234, basis: published, source: gpu_benches}
  bandwidth: {value: 4.3TB/s, basis: published, source: fitted}

dram:
  size: {value: 128GiB, basis: published, source: rocm_specs}
  bandwidth: {value: 5325GB/s, basis: published, source: rocm_profiler}
  efficiency: {value: 0.6, basis: published, source: fitted}
  latency: {value: 330, basis: published, source: fitted}
  channels: {value: 128, basis: published, source: cdna3}
  interleave: {value: 256B, basis: published, source: rocm_profiler}

dispatch:
  refill_share: {value: 1, basis: guessed, source: none is documented}
  interval: {value: 0.49ns, basis: published, source: mgpusim}
  round_robin: {value: true, basis: published, source: amd_guide}
  latency: {value: 130, basis: published, source: fitted}
  drain_latency: {value: 325, basis: published, source: fitted}
  warp_cycles: {value: 38, basis: guessed, source: a wavefront every four cycles for each shader engine}

launch:
  device_time: {value: 1.15us, basis: published, source: mgpusim}
  host_time: {value: 2.1us, basis: published, source: gpu_benches}
  gap: {value: 0.3us, basis: published, source: mgpusim}

host:
  unified: {value: true, basis: published, source: cdna3}
  upload_bandwidth: {value: 5.3TB/s, basis: guessed, source: that of HBM; unused}
  download_bandwidth: {value: 5.3TB/s, basis: guessed, source: that of HBM; unused}
  pageable_bandwidth: {value: 8GB/s, basis: guessed, source: as on the H100}
  read_latency: {value: 0, basis: published, source: cdna3}
  call_time: {value: 1.9us, basis: guessed, source: as on the H100}
  copy_time: {value: 1.8us, basis: guessed, source: as on the H100}
  event_time: {value: 1.25us, basis: guessed, source: as on the H100}
  wait_time: {value: 3.7us, basis: guessed, source: as on the H100}
  decompression: {value: 0, basis: published, source: the datasheet lists none}

tensor:
  memory_columns: {value: 0, basis: published, source: llvm}
  f16_rate: {value: 2048, basis: published, source: rocm_arch}
  tf32_rate: {value: 1024, basis: published, source: rocm_arch}
  byte_rate: {value: 4096, basis: published, source: rocm_arch}
  f64_rate: {value: 256, basis: published, source: rocm_arch}
  f64_small_share: {value: 1, basis: published, source: matrix}
  mma_share: {value: 1, basis: published, source: matrix}
  mma_latency: {value: 4, basis: published, source: matrix}
  clock: {value: 2100MHz, basis: guessed, source: no drop when light}
  loaded_clock: {value: 1300MHz, basis: guessed, source: as an MI300X at its power limit}

sources:
  amd_guide: Kuderski and others, AMDGPU kernel optimization guide, github.com/nod-ai/amd-shark-ai
  applications: Chosen after seeing the errors on MGPUSim's application kernels
  cdna3: Chips and Cheese, chipsandcheese.com/p/amds-cdna-3-compute-architecture
  fitted: Fitted to a published latency or peak; the cases tagged fitted in validate/corpus/published
  gpu_benches: Ernst and others, github.com/RRZE-HPC/gpu-benches
  lehmann: Lehmann, github.com/ProjectPhysX/OpenCL-Benchmark
  llvm: LLVM's AMDGPU back end and its user guide
  matrix: github.com/ROCm/amd_matrix_instruction_calculator
  mgpusim: The time of large grids and of small launches in MGPUSim's MI300A timings, github.com/sarchlab/mgpusim
  mt4g: MT4G sample results, github.com/caps-tum/mt4g
  rocm_arch: AMD, MI250 and MI300 architecture pages of the ROCm documentation
  rocm_profiler: AMD, performance model of the ROCm Compute Profiler
  rocm_specs: AMD, GPU hardware specifications in the ROCm documentation
