format: 1
title: NVIDIA H100 SXM5 80 GB
rests_on: "Measured on an H100; about 4% mean error on the kernels it was developed against, and 5% in a blind test of 66 others"

isa:
  version: {value: 90, basis: published, source: guide}
  wave_lanes: {value: 32 lanes, basis: published, source: guide}
  gfx942: {value: false, basis: published, source: guide}
  clusters: {value: true, basis: published, source: guide}
  bulk_copy: {value: true, basis: published, source: guide}
  wgmma: {value: true, basis: published, source: guide}

sm:
  count: {value: 132 SMs, basis: measured, source: driver}
  clock: {value: 1.98 GHz, basis: measured, source: driver}
  schedulers: {value: 4, basis: published, source: h100_paper}
  scheduler: {value: oldest_block, basis: measured, source: probes}
  max_warps: {value: 64 warps, basis: published, source: guide}
  max_blocks: {value: 32 blocks, basis: published, source: guide}
  max_multiwarp_blocks: {value: 64 blocks, basis: published, source: occupancy}
  registers: {value: 65536 registers, basis: published, source: guide}
  groups: {value: [16, 16, 18, 18, 16, 16, 16, 16], basis: measured, source: micro}
  cluster_sms: {value: [16, 16, 18, 18, 16, 16, 16, 8], basis: measured, source: driver}

issue:
  interval: {value: 1 cycles, basis: measured, source: micro}
  batch: {value: 16 instructions, basis: guessed, source: our estimate}
  one_pipe: {value: false, basis: guessed, source: our estimate}
  forwarding: {value: 1 cycles, basis: measured, source: calibrate}
  scoreboards: {value: 3, basis: published, source: six in SASS}

registers:
  per_thread: {value: 255 registers, basis: published, source: guide}
  allocation: {value: 8 registers, basis: published, source: occupancy}
  scalar: {value: 0 registers, basis: published, source: guide}
  banks: {value: 2, basis: published, source: huerta}
  read_cycles: {value: 3 cycles, basis: published, source: huerta}
  reuse: {value: true, basis: published, source: huerta}

alu:
  interval: {value: 2 cycles, basis: measured, source: calibrate}
  latency: {value: 4 cycles, basis: measured, source: calibrate}

fp32:
  interval: {value: 1 cycles, basis: measured, source: calibrate}
  latency: {value: 4 cycles, basis: measured, source: calibrate}

imad:
  interval: {value: 2 cycles, basis: measured, source: calibrate}
  wide_interval: {value: 4 cycles, basis: measured, source: calibrate}
  wide_slots: {value: 3 cycles, basis: measured, source: micro}
  latency: {value: 4 cycles, basis: measured, source: calibrate}
  wide_extra_latency: {value: 1 cycles, basis: guessed, source: our estimate}

fp16:
  interval: {value: 1 cycles, basis: guessed, source: an earlier calibration}
  latency: {value: 8 cycles, basis: measured, source: calibrate}

fp64:
  interval: {value: 2 cycles, basis: measured, source: calibrate}
  latency: {value: 8 cycles, basis: measured, source: calibrate}

sfu:
  interval: {value: 8 cycles, basis: measured, source: calibrate}
  latency: {value: 17 cycles, basis: measured, source: calibrate}

uniform:
  latency: {value: 6 cycles, basis: guessed, source: our estimate}
  write_latency: {value: 10 cycles, basis: measured, source: micro}

special:
  interval: {value: 2 cycles, basis: measured, source: micro}
  latency: {value: 23 cycles, basis: guessed, source: an earlier calibration}
  block_latency: {value: 25 cycles, basis: measured, source: micro}

shuffle:
  interval: {value: 1 cycles, basis: measured, source: calibrate}
  latency: {value: 24 cycles, basis: measured, source: calibrate}
  match_latency: {value: 11 cycles, basis: measured, source: calibrate}

branch:
  predicate_latency: {value: 13 cycles, basis: measured, source: calibrate}
  issue: {value: 5 cycles, basis: measured, source: micro}
  taken: {value: 5 cycles, basis: measured, source: calibrate}
  divergent: {value: 0 cycles, basis: measured, source: calibrate}
  indirect: {value: 29 cycles, basis: measured, source: calibrate}
  join: {value: 13 cycles, basis: measured, source: calibrate}

barrier:
  interval: {value: 2 cycles, basis: measured, source: calibrate}
  deferred: {value: true, basis: measured, source: micro}
  latency: {value: 14 cycles, basis: measured, source: calibrate}
  object_latency: {value: 39 cycles, basis: measured, source: calibrate}
  remote_latency: {value: 186 cycles, basis: measured, source: calibrate}

fence:
  block_latency: {value: 12 cycles, basis: measured, source: calibrate}
  gpu_latency: {value: 201 cycles, basis: measured, source: calibrate}

fetch:
  near_size: {value: 5632 B, basis: measured, source: probes}
  jump_latency: {value: 12 cycles, basis: measured, source: calibrate}
  ahead: {value: 17 instructions, basis: measured, source: calibrate}
  size: {value: 34 KiB, basis: measured, source: calibrate}
  line_cycles: {value: 18 cycles, basis: measured, source: calibrate}
  group_size: {value: 128 KiB, basis: measured, source: probes}
  group_cycles: {value: 1.35 cycles, basis: measured, source: calibrate}
  far_line_cycles: {value: 44 cycles, basis: measured, source: calibrate}

constant:
  size: {value: 2 KiB, basis: measured, source: calibrate}
  ways: {value: 4 ways, basis: measured, source: probes}
  latency: {value: 28 cycles, basis: measured, source: calibrate}
  interval: {value: 2 cycles, basis: measured, source: calibrate}
  replay_latency: {value: 11 cycles, basis: measured, source: calibrate}
  issue_interval: {value: 1 cycles, basis: published, source: stall counts in SASS}
  miss_latency: {value: 71 cycles, basis: measured, source: calibrate}
  first_latency: {value: 235 cycles, basis: measured, source: calibrate}

lsu:
  queue: {value: 11 instructions, basis: measured, source: calibrate}
  shared_queue: {value: 18 instructions, basis: measured, source: micro}
  operand_cycles: {value: 2 cycles, basis: measured, source: calibrate}
  release_latency: {value: 7 cycles, basis: measured, source: calibrate}
  result_cycles: {value: 2 cycles, basis: measured, source: micro}
  interval: {value: 1 cycles, basis: measured, source: micro}
  wavefront_cycles: {value: 1 cycles, basis: measured, source: micro}
  issue_interval: {value: 4 cycles, basis: measured, source: micro}

shared:
  size: {value: 228 KiB, basis: published, source: guide}
  per_block: {value: 227 KiB, basis: published, source: guide}
  reserved: {value: 1 KiB, basis: published, source: mt4g}
  allocation: {value: 128 B, basis: published, source: occupancy}
  carve_outs: {value: [0 B, 8 KiB, 16 KiB, 32 KiB, 64 KiB, 100 KiB, 132 KiB, 164 KiB, 196 KiB, 228 KiB], basis: published, source: guide}
  banks: {value: 32, basis: published, source: guide}
  bank_width: {value: 4 B, basis: published, source: guide}
  phases: {value: paired, basis: measured, source: counters}
  latency: {value: 23 cycles, basis: measured, source: calibrate}
  atomic_cycles: {value: 1 cycles, basis: measured, source: calibrate}
  retry_cycles: {value: 73 cycles, basis: guessed, source: an earlier calibration}
  retry_wavefronts: {value: 3 wavefronts, basis: guessed, source: "a load, and a compare-and-swap that reads and writes"}
  copy_cycles: {value: 1 cycles, basis: measured, source: calibrate}

l1:
  size: {value: 249 KiB, basis: measured, source: calibrate}
  ways: {value: 4 ways, basis: measured, source: calibrate}
  replacement: {value: lru, basis: measured, source: micro}
  hash: {value: [2, 3, 6, 11, 17, 34, 67, 129, 259, 114, 27, 374, 329, 58, 481, 479, 238, 405, 142, 429, 247, 301, 130, 241, 278], basis: measured, source: micro}
  latency: {value: 31 cycles, basis: measured, source: calibrate}
  width: {value: 128 B, basis: measured, source: micro}
  tags: {value: 4 lines, basis: measured, source: calibrate}
  request_queue: {value: 4 requests, basis: measured, source: probes}
  miss_cycles: {value: 1 cycles, basis: measured, source: probes}
  store_cycles: {value: 1 cycles, basis: measured, source: calibrate}
  lanes: {value: 32 lanes, basis: guessed, source: our estimate}
  fetch: {value: 32 B, basis: measured, source: micro}

link:
  read_width: {value: 124 bytes a cycle, basis: measured, source: calibrate}
  write_width: {value: 32 bytes a cycle, basis: measured, source: calibrate}
  request_cycles: {value: 1 cycles, basis: measured, source: micro}
  sector_latency: {value: 2 cycles, basis: measured, source: probes}
  group_width: {value: 768 bytes a cycle, basis: guessed, source: above what the slices of an H200 deliver}
  group_requests: {value: 13.8 reads a cycle, basis: measured, source: calibrate}
  writes: {value: 512 requests, basis: guessed, source: our estimate}
  crossbar_words: {value: 64 words, basis: measured, source: probes}
  buffer: {value: 64 cycles, basis: guessed, source: our estimate}
  spread: {value: 30 cycles, basis: measured, source: micro}
  merge_window: {value: 120 cycles, basis: guessed, source: the way back from L2}
  merge_reads: {value: 3 reads, basis: measured, source: calibrate}
  merge_writes: {value: 28 lines, basis: measured, source: micro}
  write_hold: {value: 9 cycles, basis: measured, source: counters}

l2:
  size: {value: 50 MiB, basis: measured, source: driver}
  ways: {value: 16 ways, basis: guessed, source: our estimate}
  unhashed: {value: 128 B, basis: guessed, source: our estimate}
  replacement: {value: lru, basis: measured, source: counters}
  far_age: {value: 0.45, basis: measured, source: counters}
  latency: {value: 276 cycles, basis: measured, source: calibrate}
  partitions: {value: 2, basis: measured, source: micro}
  private: {value: false, basis: guessed, source: our estimate}
  page: {value: 4 KiB, basis: measured, source: micro}
  slices: {value: 80, basis: measured, source: micro}
  interleave: {value: 256 B, basis: measured, source: micro}
  interleave_turns: {value: 2 turns, basis: measured, source: micro}
  clock: {value: 1.64 GHz, basis: measured, source: calibrate}
  slice_width: {value: 64 B, basis: measured, source: micro}
  write_width: {value: 30.8 bytes a cycle, basis: measured, source: calibrate}
  write_cycles: {value: 1 L2 cycles, basis: guessed, source: "as a read; the fabric hides it"}
  fill_cycles: {value: 0 L2 cycles, basis: measured, source: micro}
  atomic_cycles: {value: 1.19 L2 cycles, basis: measured, source: calibrate}
  float_atomic_cycles: {value: 2.87 L2 cycles, basis: measured, source: calibrate}
  spread: {value: 60 cycles, basis: measured, source: calibrate}
  far_latency: {value: 220 cycles, basis: measured, source: calibrate}
  fabric_bandwidth: {value: 1.13 TB/s, basis: measured, source: calibrate}
  fabric_slices: {value: 2 slices, basis: guessed, source: 20 links of 32 bytes give that bandwidth}
  fabric_mask: {value: 0.644 sectors, basis: measured, source: calibrate}
  fetch: {value: 64 B, basis: measured, source: micro}
  partial_lines: {value: 0.14, basis: measured, source: probes}
  waiting_writes: {value: 2 writes, basis: measured, source: probes}
  dirty_lines: {value: 0.43, basis: guessed, source: an earlier calibration}

llc:
  size: {value: 0 B, basis: published, source: h100_paper}
  latency: {value: 0 cycles, basis: guessed, source: our estimate}
  bandwidth: {value: 1 TB/s, basis: guessed, source: our estimate}

dram:
  size: {value: 80 GiB, basis: published, source: h100_paper}
  bandwidth: {value: 3.352 TB/s, basis: published, source: h100_paper}
  efficiency: {value: 0.98, basis: measured, source: calibrate}
  latency: {value: 265 cycles, basis: measured, source: calibrate}
  channels: {value: 160, basis: published, source: h100_paper}
  interleave: {value: 256 B, basis: measured, source: micro}
  row: {value: 1 KiB, basis: guessed, source: our estimate}
  banks: {value: 48, basis: guessed, source: our estimate}
  batch_time: {value: 56.4 ns, basis: measured, source: calibrate}
  activate_interval: {value: 5.1 ns, basis: measured, source: calibrate}
  row_time: {value: 0.579 ns, basis: measured, source: calibrate}
  write_batch: {value: 8 KiB, basis: measured, source: micro}
  turnaround: {value: 68.8 ns, basis: measured, source: calibrate}
  refresh_interval: {value: 1.95 us, basis: measured, source: micro}
  refresh_time: {value: 224 ns, basis: measured, source: calibrate}

dispatch:
  interval: {value: 0.6 ns, basis: measured, source: calibrate}
  round_robin: {value: false, basis: guessed, source: any SM with room takes the next block}
  refill_share: {value: 0.33, basis: measured, source: probes}
  latency: {value: 283 cycles, basis: measured, source: calibrate}
  drain_latency: {value: 4 cycles, basis: measured, source: calibrate}
  warp_cycles: {value: 2 cycles, basis: measured, source: calibrate}

launch:
  device_time: {value: 900 ns, basis: measured, source: micro}
  flush_time: {value: 50 ns, basis: measured, source: calibrate}
  host_time: {value: 3.24 us, basis: measured, source: calibrate}
  gap: {value: 965 ns, basis: measured, source: calibrate}
  graph_host_time: {value: 1.8 us, basis: measured, source: launch_costs.cu}
  graph_edge_time: {value: 750 ns, basis: measured, source: launch_costs.cu}
  dependent_time: {value: 450 ns, basis: measured, source: launch_costs.cu}

host:
  unified: {value: false, basis: measured, source: driver}
  upload_bandwidth: {value: 47.1 GB/s, basis: measured, source: calibrate}
  download_bandwidth: {value: 52.1 GB/s, basis: measured, source: calibrate}
  pageable_bandwidth: {value: 8 GB/s, basis: measured, source: calibrate}
  read_latency: {value: 1.1 us, basis: measured, source: calibrate}
  call_time: {value: 1.75 us, basis: measured, source: calibrate}
  copy_time: {value: 2.24 us, basis: measured, source: calibrate}
  event_time: {value: 1.27 us, basis: measured, source: calibrate}
  wait_time: {value: 3.7 us, basis: measured, source: calibrate}
  decompression: {value: 0 B/s, basis: published, source: the datasheet lists none}

tensor:
  memory_columns: {value: 0 columns, basis: published, source: guide}
  f16_rate: {value: 4096 FLOPs a cycle, basis: published, source: h100_paper}
  tf32_rate: {value: 2048 FLOPs a cycle, basis: published, source: h100_paper}
  byte_rate: {value: 8192 operations a cycle, basis: published, source: h100_paper}
  f32_share: {value: 1, basis: published, source: h100_paper}
  f64_rate: {value: 256 FLOPs a cycle, basis: published, source: h100_paper}
  f64_small_share: {value: 0.5, basis: measured, source: calibrate}
  mma_share: {value: 0.676, basis: measured, source: calibrate}
  mma_latency: {value: 17 cycles, basis: measured, source: calibrate}
  async_latency: {value: 57 cycles, basis: measured, source: calibrate}
  pair_latency: {value: 35 cycles, basis: guessed, source: our estimate}
  memory_width: {value: 64 bytes a cycle, basis: guessed, source: our estimate}
  memory_latency: {value: 30 cycles, basis: guessed, source: our estimate}
  clock: {value: 1.815 GHz, basis: measured, source: calibrate}
  loaded_clock: {value: 1.7 GHz, basis: measured, source: calibrate}
  unthrottled_share: {value: 0.2, basis: measured, source: calibrate}

tma:
  latency: {value: 2 cycles, basis: measured, source: calibrate}
  map_latency: {value: 17 cycles, basis: measured, source: calibrate}
  line_cycles: {value: 1.14 cycles, basis: measured, source: micro}

sources:
  calibrate: Solved by warpglass calibrate from the microbenchmark of that name
  counters: "Nsight Compute's counters for the kernels in validate/corpus"
  driver: "The CUDA driver's description of the device"
  guide: "NVIDIA, CUDA Programming Guide, compute capabilities"
  h100_paper: "NVIDIA, H100 architecture whitepaper"
  huerta: "Huerta et al., Analyzing Modern NVIDIA GPU cores, MICRO 2025"
  micro: The microbenchmarks in validate/corpus/micro
  mt4g: "MT4G sample results, github.com/caps-tum/mt4g"
  occupancy: "NVIDIA, cuda_occupancy.h in CUDA Toolkit 13.0"
  probes: "Kernels like the microbenchmark of that name, or clocks read by each warp, on an H100 or H200"
