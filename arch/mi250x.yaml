format: 1
title: AMD Instinct MI250X, one of its two dies
rests_on: Projected from PTX; 7% mean error on 43 microbenchmarks that others measured, but such a projection is 25% off on an MI300A's applications

isa:
  version: {value: 80, basis: guessed, source: the PTX that the projection runs}
  wave_lanes: {value: 64, basis: published, source: rocm_specs}
  clusters: {value: false, basis: published, source: llvm}
  bulk_copy: {value: false, basis: published, source: llvm}
  wgmma: {value: false, basis: published, source: llvm}

sm:
  count: {value: 110, basis: published, source: rocm_specs}
  clock: {value: 1700MHz, basis: published, source: frontier}
  schedulers: {value: 4, basis: published, source: rocm_profiler}
  scheduler: {value: oldest, basis: guessed, source: the usual model}
  max_warps: {value: 32, basis: published, source: rocm_profiler}
  max_blocks: {value: 32, basis: published, source: llvm}
  max_multiwarp_blocks: {value: 16, basis: published, source: llvm}
  registers: {value: 131072, basis: published, source: rocm_specs}
  groups: {value: [110], basis: published, source: rocm_specs}

issue:
  interval: {value: 4, basis: published, source: rocm_profiler}
  one_pipe: {value: true, basis: published, source: rocm_profiler}
  forwarding: {value: 0, basis: published, source: llvm}

registers:
  per_thread: {value: 512, basis: published, source: llvm}
  allocation: {value: 8, basis: published, source: llvm}
  banks: {value: 4, basis: guessed, source: no conflicts are documented}

alu:
  interval: {value: 4, basis: published, source: llvm}
  latency: {value: 4, basis: published, source: llvm}

fp32:
  interval: {value: 4, basis: published, source: lehmann}
  latency: {value: 4, basis: published, source: llvm}

imad:
  interval: {value: 9, basis: published, source: lehmann}
  wide_interval: {value: 4, basis: guessed, source: mostly address arithmetic; which is one instruction}
  wide_slots: {value: 1, basis: published, source: llvm}
  latency: {value: 4, basis: published, source: llvm}

fp16:
  interval: {value: 4, basis: published, source: lehmann}
  latency: {value: 4, basis: published, source: llvm}

fp64:
  interval: {value: 5, basis: published, source: lehmann}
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
  size: {value: 32KiB, basis: published, source: rocm_specs}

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
  latency: {value: 50, basis: published, source: mt4g}

l1:
  size: {value: 16KiB, basis: published, source: rocm_specs}
  ways: {value: 16, basis: guessed, source: the most that the model has}
  hash: {value: [], basis: guessed, source: none is documented}
  latency: {value: 125, basis: published, source: gpu_benches}
  width: {value: 64B, basis: published, source: gpu_benches}
  tags: {value: 1, basis: guessed, source: one line a cycle}
  miss_cycles: {value: 0, basis: guessed, source: none is documented}
  store_cycles: {value: 0, basis: guessed, source: none is documented}
  lanes: {value: 4, basis: published, source: rocm_profiler}
  fetch: {value: 64B, basis: published, source: mt4g}

link:
  read_width: {value: 64, basis: published, source: rocm_profiler}
  write_width: {value: 64, basis: guessed, source: as for reads}
  sector_latency: {value: 0, basis: guessed, source: none is documented}
  group_width: {value: 2980, basis: published, source: fitted}
  group_requests: {value: 4096, basis: guessed, source: no limit is documented}
  spread: {value: 0, basis: guessed, source: none is published}
  merge_window: {value: 0, basis: guessed, source: none is documented}
  merge_writes: {value: 0, basis: guessed, source: none is documented}

l2:
  size: {value: 8MiB, basis: published, source: rocm_specs}
  latency: {value: 250, basis: published, source: gpu_benches}
  partitions: {value: 1, basis: published, source: rocm_specs}
  private: {value: true, basis: published, source: rocm_specs}
  slices: {value: 32, basis: published, source: rocm_profiler}
  interleave: {value: 256B, basis: published, source: rocm_profiler}
  clock: {value: 1700MHz, basis: guessed, source: the SM clock}
  interleave_turns: {value: 1, basis: published, source: rocm_profiler}
  slice_width: {value: 128B, basis: published, source: rocm_profiler}
  write_width: {value: 128, basis: guessed, source: as for reads}
  write_cycles: {value: 2, basis: guessed, source: a line is written as two requests of 64 bytes}
  far_latency: {value: 0, basis: published, source: rocm_specs}
  fetch: {value: 64B, basis: published, source: mt4g}
  partial_lines: {value: 1, basis: guessed, source: bytes are masked}

dram:
  size: {value: 64GiB, basis: published, source: frontier}
  bandwidth: {value: 1638GB/s, basis: published, source: amd_notes}
  efficiency: {value: 0.9, basis: published, source: fitted}
  latency: {value: 320, basis: published, source: fitted}
  channels: {value: 64, basis: guessed, source: four stacks of 16 pseudo-channels}
  interleave: {value: 256B, basis: published, source: rocm_profiler}
  activate_interval: {value: 4ns, basis: guessed, source: usual for HBM2}

dispatch:
  refill_share: {value: 1, basis: guessed, source: none is documented}
  interval: {value: 1.2ns, basis: published, source: gpu_benches}
  latency: {value: 180, basis: published, source: fitted}
  drain_latency: {value: 365, basis: published, source: fitted}
  warp_cycles: {value: 52, basis: guessed, source: a wavefront every four cycles for each shader engine}

launch:
  device_time: {value: 2.1us, basis: published, source: gpu_benches}
  host_time: {value: 2.1us, basis: published, source: gpu_benches}
  gap: {value: 0.85us, basis: guessed, source: as on the H100}

host:
  unified: {value: false, basis: published, source: frontier}
  upload_bandwidth: {value: 36GB/s, basis: published, source: frontier}
  download_bandwidth: {value: 36GB/s, basis: published, source: frontier}
  pageable_bandwidth: {value: 8GB/s, basis: guessed, source: as on the H100}
  read_latency: {value: 1.1us, basis: guessed, source: as on the H100}
  call_time: {value: 1.9us, basis: guessed, source: as on the H100}
  copy_time: {value: 1.8us, basis: guessed, source: as on the H100}
  event_time: {value: 1.25us, basis: guessed, source: as on the H100}
  wait_time: {value: 3.7us, basis: guessed, source: as on the H100}
  decompression: {value: 0, basis: published, source: the datasheet lists none}

tensor:
  memory_columns: {value: 0, basis: published, source: llvm}
  f16_rate: {value: 1024, basis: published, source: rocm_arch}
  tf32_rate: {value: 256, basis: guessed, source: as FP32 products}
  byte_rate: {value: 1024, basis: published, source: rocm_arch}
  f64_rate: {value: 256, basis: published, source: rocm_arch}
  f64_small_share: {value: 1, basis: published, source: matrix}
  mma_share: {value: 1, basis: published, source: matrix}
  mma_latency: {value: 4, basis: published, source: matrix}
  clock: {value: 1700MHz, basis: guessed, source: no drop is published}
  loaded_clock: {value: 1700MHz, basis: guessed, source: no drop is published}

sources:
  amd_guide: Kuderski and others, AMDGPU kernel optimization guide, github.com/nod-ai/amd-shark-ai
  amd_notes: AMD lab notes, github.com/amd/amd-lab-notes
  fitted: Fitted to a published latency or peak; the cases tagged fitted in validate/corpus/published
  frontier: OLCF, Frontier user guide
  gpu_benches: Ernst and others, github.com/RRZE-HPC/gpu-benches
  lehmann: Lehmann, github.com/ProjectPhysX/OpenCL-Benchmark
  llvm: LLVM's AMDGPU back end and its user guide
  matrix: github.com/ROCm/amd_matrix_instruction_calculator
  mt4g: MT4G sample results, github.com/caps-tum/mt4g
  rocm_arch: AMD, MI250 and MI300 architecture pages of the ROCm documentation
  rocm_profiler: AMD, performance model of the ROCm Compute Profiler
  rocm_specs: AMD, GPU hardware specifications in the ROCm documentation
