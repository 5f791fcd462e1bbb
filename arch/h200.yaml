format: 1
title: NVIDIA H200 SXM 141 GB
rests_on: "Measured on an H200; about 4% mean error on the kernels it was developed against, so expect more"
base: h100

fence:
  gpu_latency: {value: 103 cycles, basis: measured, source: calibrate}

link:
  read_width: {value: 118 bytes a cycle, basis: measured, source: calibrate}
  group_requests: {value: 15.2 reads a cycle, basis: measured, source: calibrate}

l2:
  size: {value: 60 MiB, basis: measured, source: driver}
  latency: {value: 281 cycles, basis: measured, source: calibrate}
  slices: {value: 96, basis: published, source: nvgpu}
  clock: {value: 1.57 GHz, basis: measured, source: calibrate}
  atomic_cycles: {value: 1.14 L2 cycles, basis: measured, source: calibrate}
  float_atomic_cycles: {value: 2.75 L2 cycles, basis: measured, source: calibrate}
  spread: {value: 46 cycles, basis: measured, source: calibrate}
  far_latency: {value: 206 cycles, basis: measured, source: calibrate}
  fabric_bandwidth: {value: 1.39 TB/s, basis: measured, source: calibrate}
  fabric_mask: {value: 0.725 sectors, basis: measured, source: calibrate}

dram:
  size: {value: 141 GiB, basis: published, source: nvgpu}
  bandwidth: {value: 4.814 TB/s, basis: published, source: nvgpu}
  efficiency: {value: 1, basis: measured, source: calibrate}
  latency: {value: 237 cycles, basis: measured, source: calibrate}
  channels: {value: 188, basis: published, source: nvgpu}
  batch_time: {value: 50.4 ns, basis: measured, source: calibrate}
  activate_interval: {value: 4.81 ns, basis: measured, source: calibrate}
  turnaround: {value: 81.3 ns, basis: measured, source: calibrate}
  refresh_time: {value: 238 ns, basis: measured, source: calibrate}

launch:
  flush_time: {value: 250 ns, basis: measured, source: calibrate}
  host_time: {value: 3.56 us, basis: measured, source: calibrate}
  gap: {value: 405 ns, basis: measured, source: calibrate}

host:
  upload_bandwidth: {value: 54.5 GB/s, basis: measured, source: calibrate}
  download_bandwidth: {value: 54.8 GB/s, basis: measured, source: calibrate}
  pageable_bandwidth: {value: 7.61 GB/s, basis: measured, source: calibrate}
  read_latency: {value: 1.06 us, basis: measured, source: calibrate}
  call_time: {value: 1.53 us, basis: measured, source: calibrate}
  copy_time: {value: 2.17 us, basis: measured, source: calibrate}
  event_time: {value: 1.29 us, basis: measured, source: calibrate}

tensor:
  loaded_clock: {value: 1.66 GHz, basis: measured, source: calibrate}

tma:
  latency: {value: 7 cycles, basis: measured, source: calibrate}
  map_latency: {value: 0 cycles, basis: measured, source: calibrate}

sources:
  calibrate: Solved by warpglass calibrate from the microbenchmark of that name
  driver: "The CUDA driver's description of the device"
  nvgpu: github.com/AshishKumar4/nvgpu-lean
