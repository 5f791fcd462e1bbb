libcore_a_SOURCES += workloads/buffer.c workloads/buffer.h
libcore_a_SOURCES += workloads/claim.c workloads/claim.h
libcore_a_SOURCES += workloads/data_file.c workloads/data_file.h
libcore_a_SOURCES += workloads/expression.c workloads/expression.h
libcore_a_SOURCES += workloads/npy.c workloads/npy.h
libcore_a_SOURCES += workloads/workload.c workloads/workload.h
libcore_a_SOURCES += workloads/compile/environment.c workloads/compile/environment.h
libcore_a_SOURCES += workloads/compile/manifest.c workloads/compile/manifest.h
libcore_a_SOURCES += workloads/compile/assembler.c workloads/compile/assembler.h
libcore_a_SOURCES += workloads/compile/module.c workloads/compile/module.h
libcore_a_SOURCES += workloads/compile/hip.c workloads/compile/hip.h
libcore_a_SOURCES += workloads/compile/llvm_ir.c workloads/compile/llvm_ir.h
libcore_a_SOURCES += workloads/compile/names.c workloads/compile/names.h
libcore_a_SOURCES += workloads/compile/prepare.c workloads/compile/prepare.h
libcore_a_SOURCES += workloads/compile/nvrtc.c workloads/compile/nvrtc.h
libcore_a_SOURCES += workloads/compile/toolkit.c workloads/compile/toolkit.h
libcore_a_SOURCES += workloads/compile/wheels.c workloads/compile/wheels.h
libcore_a_SOURCES += workloads/read/amd_source.c
libcore_a_SOURCES += workloads/read/arguments.c
libcore_a_SOURCES += workloads/read/buffers.c
libcore_a_SOURCES += workloads/read/expectations.c
libcore_a_SOURCES += workloads/read/launches.c
libcore_a_SOURCES += workloads/read/lesson.c workloads/read/lesson.h
libcore_a_SOURCES += workloads/read/load.c workloads/read/load.h
libcore_a_SOURCES += workloads/read/maps.c
libcore_a_SOURCES += workloads/read/reader.c workloads/read/reader.h
libcore_a_SOURCES += workloads/read/shipped.c workloads/read/shipped.h
libcore_a_SOURCES += workloads/read/source.c
libcore_a_SOURCES += workloads/read/steps.c
libcore_a_SOURCES += workloads/starter/signature.c workloads/starter/signature.h
libcore_a_SOURCES += workloads/starter/starter.c workloads/starter/starter.h

# In the order that `warpglass list` shows.
embedded_files += workloads/bundled/gemm-naive.yaml
embedded_files += workloads/bundled/gemm-uncoalesced.yaml
embedded_files += workloads/bundled/gemm-tiled.yaml
embedded_files += workloads/bundled/gemm-transposed.yaml
embedded_files += workloads/bundled/gemm-padded.yaml
embedded_files += workloads/bundled/gemm-coarse2x2.yaml
embedded_files += workloads/bundled/gemm-coarse4x4.yaml
embedded_files += workloads/bundled/gemm-float4.yaml
embedded_files += workloads/bundled/gemm-double-buffered.yaml
embedded_files += workloads/bundled/gemm.cu workloads/bundled/gemm.ptx
embedded_files += workloads/bundled/gemm-wmma.yaml
embedded_files += workloads/bundled/gemm-wmma-padded.yaml
embedded_files += workloads/bundled/gemm-mma.yaml
embedded_files += workloads/bundled/gemm-wgmma.yaml
embedded_files += workloads/bundled/gemm-wgmma-pipelined.yaml
embedded_files += workloads/bundled/gemm-tcgen05.yaml
embedded_files += workloads/bundled/gemm-tcgen05-pair.yaml
embedded_files += workloads/bundled/gemm-mfma.yaml workloads/bundled/mfma_gemm.hip
embedded_files += workloads/bundled/tensor_gemm.cu workloads/bundled/tensor_gemm.ptx
embedded_files += workloads/bundled/hopper_gemm.cu workloads/bundled/hopper_gemm.ptx
embedded_files += workloads/bundled/blackwell_gemm.cu workloads/bundled/blackwell_gemm.ptx
embedded_files += workloads/bundled/tile_ring.cuh
embedded_files += workloads/bundled/copy-float4.yaml
embedded_files += workloads/bundled/transpose-tiled.yaml
embedded_files += workloads/bundled/moves.cu workloads/bundled/moves.ptx

# What clang gets in place of the CUDA Toolkit's headers.
embedded_files += workloads/compile/clang/cuda_fp16.cuh
embedded_files += workloads/compile/clang/cuda_runtime.cuh
embedded_files += workloads/compile/clang/cuda.cuh
embedded_files += workloads/compile/clang/cuda_runtime_api.cuh
embedded_files += workloads/compile/clang/device_launch_parameters.cuh
embedded_files += workloads/compile/clang/warpglass_host.cuh
embedded_files += workloads/compile/clang/warpglass_math.cuh
embedded_files += workloads/compile/clang/mma.cuh

# What it gets for AMD's GPUs, in place of ROCm's.
embedded_files += workloads/compile/amd/cooperative_groups.cuh
embedded_files += workloads/compile/amd/cooperative_groups/reduce.cuh
embedded_files += workloads/compile/amd/cooperative_groups/scan.cuh
embedded_files += workloads/compile/amd/cuComplex.cuh
embedded_files += workloads/compile/amd/cuda.cuh
embedded_files += workloads/compile/amd/cuda_bf16.cuh
embedded_files += workloads/compile/amd/cuda_fp16.cuh
embedded_files += workloads/compile/amd/cuda_pipeline.cuh
embedded_files += workloads/compile/amd/cuda_runtime.cuh
embedded_files += workloads/compile/amd/device_launch_parameters.cuh
embedded_files += workloads/compile/amd/hip/hip_atomics.cuh
embedded_files += workloads/compile/amd/hip/hip_bf16.cuh
embedded_files += workloads/compile/amd/hip/hip_bfloat16.cuh
embedded_files += workloads/compile/amd/hip/hip_complex.cuh
embedded_files += workloads/compile/amd/hip/hip_cooperative_groups.cuh
embedded_files += workloads/compile/amd/hip/hip_fp16.cuh
embedded_files += workloads/compile/amd/hip/hip_host.cuh
embedded_files += workloads/compile/amd/hip/hip_intrinsics.cuh
embedded_files += workloads/compile/amd/hip/hip_narrow.cuh
embedded_files += workloads/compile/amd/hip/hip_printf.cuh
embedded_files += workloads/compile/amd/hip/hip_rocm.cuh
embedded_files += workloads/compile/amd/hip/hip_runtime.cuh
embedded_files += workloads/compile/amd/hip/hip_runtime_api.cuh
embedded_files += workloads/compile/amd/hip/hip_vector_types.cuh
embedded_files += workloads/compile/amd/hip/hip_wavefront.cuh
embedded_files += workloads/compile/amd/mma.cuh

# Each bundled .cu has its PTX beside it, so that nobody needs nvcc to run it.
EXTRA_DIST += workloads/bundled/compile.sh
.PHONY: bundled-ptx
bundled-ptx:
	$(SHELL) $(srcdir)/workloads/bundled/compile.sh $(srcdir)/workloads/*/*.cu

test_sources += tests/workloads/buffers.c
test_sources += tests/workloads/expression.c
test_sources += tests/workloads/launches.c
test_sources += tests/workloads/loading.h
test_sources += tests/workloads/starter.c
test_sources += tests/workloads/stale.c
test_sources += tests/workloads/toolkit.c
EXTRA_DIST += tests/workloads/textbook.cu

EXTRA_PROGRAMS += tests/fuzz/expression
tests_fuzz_expression_SOURCES = tests/fuzz/expression.c
tests_fuzz_expression_LDFLAGS = -fsanitize=fuzzer

EXTRA_PROGRAMS += tests/fuzz/npy
tests_fuzz_npy_SOURCES = tests/fuzz/npy.c
tests_fuzz_npy_LDFLAGS = -fsanitize=fuzzer
