/* Kernels' attributes, and how many of their blocks fit. */
#include "runtime/api.h"
#include "runtime/launch.h"
#include "sim/memory/topology.h"

typedef struct {
    size_t shared_bytes, constant_bytes, local_bytes;
    int max_threads, registers, ptx_version, binary_version, caches_globals;
    int max_dynamic_shared, carve_out;
    int needs_cluster;
    Dim3 cluster;
    int cluster_policy, large_clusters;
} FunctionAttributes;

enum {
    MAX_DYNAMIC_SHARED = 8,
    CARVE_OUT,
    NEEDS_CLUSTER,
    CLUSTER_WIDTH,
    CLUSTER_HEIGHT,
    CLUSTER_DEPTH,
    LARGE_CLUSTERS,
    CLUSTER_POLICY
};

enum { CACHE_PREFERENCES = 4 };

/* As ENTER, and defines `kernel`. */
#define ENTER_KERNEL(handle) \
    ENTER(); \
    Kernel *kernel; \
    TRY(kernel_find(device, handle, &kernel))

static uint32_t shared_left(uint64_t limit, const Kernel *kernel)
{
    return (uint32_t)(limit - MIN(limit, kernel->made->code->static_shared));
}

uint32_t kernel_max_dynamic_shared(const Device *device, const Kernel *kernel)
{
    if (kernel->max_dynamic_shared >= 0)
        return (uint32_t)kernel->max_dynamic_shared;
    return shared_left(MIN(PORTABLE_SHARED_BYTES, device->arch->shared_per_block), kernel);
}

Launch kernel_launch(const Device *device, const Kernel *kernel, Shape shape)
{
    static const int percents[CACHE_PREFERENCES] = {-1, 100, 0, 50}; /* none, shared, L1, equal */
    const int carve_out = shape.prefers_carve_out ? shape.carve_out_percent
                          : kernel->carve_out >= 0
                              ? kernel->carve_out
                              : percents[kernel->cache_preference ?: device->cache_preference];
    return (Launch){kernel->name,
                    kernel->made->code,
                    device->memory,
                    shape.grid,
                    shape.block,
                    shape.cluster,
                    (uint32_t)shape.dynamic_shared,
                    kernel->made->registers,
                    .prefers_carve_out = carve_out >= 0,
                    .carve_out_percent = MAX(carve_out, 0)};
}

uint32_t kernel_blocks_per_sm(const Device *device, const Kernel *kernel, uint64_t threads,
                              size_t dynamic_shared)
{
    if (threads > MAX_BLOCK_THREADS || dynamic_shared > kernel_max_dynamic_shared(device, kernel))
        return 0;
    const Launch launch = kernel_launch(
        device, kernel, (Shape){.block = {threads, 1, 1}, .dynamic_shared = dynamic_shared});
    const BlockNeeds needs = launch_needs(&launch);
    Occupancy occupancy;
    return occupancy_compute(device->arch, needs, &occupancy, NULL) ? occupancy.blocks_per_sm : 0;
}

static int max_threads(const Device *device, const Kernel *kernel)
{
    const Dim3 bound = kernel->made->code->required_block.x ? kernel->made->code->required_block
                                                            : kernel->made->code->max_block;
    uint64_t threads = MAX_BLOCK_THREADS;
    while (threads && !kernel_blocks_per_sm(device, kernel, threads, 0))
        threads -= WARP_LANES;
    return (int)(bound.x ? MIN(threads, (uint64_t)bound.x * MAX(bound.y, 1) * MAX(bound.z, 1))
                         : threads);
}

API(cudaFuncGetAttributes, FunctionAttributes *attributes, const void *handle)
{
    ENTER_KERNEL(handle);
    const Code *code = kernel->made->code;
    const Allocation *constants = device_memory_find(device->memory, code->constant_base);
    const FunctionAttributes all = {
        .shared_bytes = code->static_shared,
        .constant_bytes = constants ? constants->size : 0,
        .local_bytes = code_function(code, 0)->frame_bytes,
        .max_threads = max_threads(device, kernel),
        .registers = (int)kernel->made->registers,
        .ptx_version = (int)kernel->module->parsed->target,
        .binary_version = (int)device->arch->isa_version,
        .max_dynamic_shared = (int)kernel_max_dynamic_shared(device, kernel),
        .carve_out = kernel->carve_out,
        .needs_cluster = code->required_cluster.x != 0,
        .cluster = code->required_cluster.x ? code->required_cluster : kernel->cluster,
        .large_clusters = kernel->large_clusters,
    };
    return ANSWER(attributes, all);
}

DRIVER(cuFuncGetAttribute, int *answer, unsigned attribute, const void *handle)
{
    FunctionAttributes all;
    TRY(cudaFuncGetAttributes(&all, handle));
    const int values[] = {all.max_threads,      (int)all.shared_bytes, (int)all.constant_bytes,
                          (int)all.local_bytes, all.registers,         all.ptx_version,
                          all.binary_version,   all.caches_globals,    all.max_dynamic_shared,
                          all.carve_out,        all.needs_cluster,     (int)all.cluster.x,
                          (int)all.cluster.y,   (int)all.cluster.z,    all.large_clusters,
                          all.cluster_policy};
    REQUIRE(attribute < G_N_ELEMENTS(values));
    return ANSWER(answer, values[attribute]);
}
AS_DRIVER(driver_cuFuncGetAttribute, cuKernelGetAttribute);

API(cudaFuncSetAttribute, const void *handle, int attribute, int value)
{
    ENTER_KERNEL(handle);
    uint32_t *extents[] = {&kernel->cluster.x, &kernel->cluster.y, &kernel->cluster.z};
    if (attribute == MAX_DYNAMIC_SHARED &&
        (uint32_t)value <= shared_left(device->arch->shared_per_block, kernel))
        kernel->max_dynamic_shared = value;
    else if (attribute == CARVE_OUT && value >= -1 && value <= 100)
        kernel->carve_out = value;
    else if (attribute >= CLUSTER_WIDTH && attribute <= CLUSTER_DEPTH && value >= 0)
        *extents[attribute - CLUSTER_WIDTH] = (uint32_t)value;
    else if (attribute == LARGE_CLUSTERS)
        kernel->large_clusters = value;
    else if (attribute != CLUSTER_POLICY)
        return reject(CUDA_INVALID_VALUE);
    return CUDA_OK;
}
AS_DRIVER(cudaFuncSetAttribute, cuFuncSetAttribute);
ALIAS(cudaFuncSetAttribute, cudaKernelSetAttributeForDevice);

DRIVER(cuKernelSetAttribute, int attribute, int value, const void *handle)
{
    return cudaFuncSetAttribute(handle, attribute, value);
}

API(cudaFuncSetCacheConfig, const void *handle, unsigned preference)
{
    ENTER_KERNEL(handle);
    if (preference >= CACHE_PREFERENCES)
        return reject(CUDA_INVALID_VALUE);
    kernel->cache_preference = (int)preference;
    return CUDA_OK;
}
AS_DRIVER(cudaFuncSetCacheConfig, cuFuncSetCacheConfig);
AS_DRIVER(cudaFuncSetCacheConfig, cuKernelSetCacheConfig);

API(cudaDeviceSetCacheConfig, unsigned preference)
{
    ENTER();
    if (preference >= CACHE_PREFERENCES)
        return reject(CUDA_INVALID_VALUE);
    device->cache_preference = (int)preference;
    return CUDA_OK;
}
ALIAS(cudaDeviceSetCacheConfig, cudaThreadSetCacheConfig);
AS_DRIVER(cudaDeviceSetCacheConfig, cuCtxSetCacheConfig);

API(cudaDeviceGetCacheConfig, int *preference)
{
    ENTER();
    return ANSWER(preference, device->cache_preference);
}
ALIAS(cudaDeviceGetCacheConfig, cudaThreadGetCacheConfig);
AS_DRIVER(cudaDeviceGetCacheConfig, cuCtxGetCacheConfig);

API(cudaFuncGetName, const char **name, const void *handle)
{
    ENTER_KERNEL(handle);
    return ANSWER(name, kernel->ptx_name);
}
AS_DRIVER(cudaFuncGetName, cuFuncGetName);
AS_DRIVER(cudaFuncGetName, cuKernelGetName);

API(cudaFuncGetParamInfo, const void *handle, size_t index, size_t *offset, size_t *size)
{
    ENTER_KERNEL(handle);
    size_t unwanted;
    REQUIRE(offset && kernel_parameter(kernel, index, offset, size ?: &unwanted));
    return CUDA_OK;
}
AS_DRIVER(cudaFuncGetParamInfo, cuFuncGetParamInfo);
AS_DRIVER(cudaFuncGetParamInfo, cuKernelGetParamInfo);

DRIVER(cuFuncGetModule, Module **module, const void *handle)
{
    ENTER_KERNEL(handle);
    return ANSWER(module, kernel->module);
}
AS_DRIVER(driver_cuFuncGetModule, cuKernelGetLibrary);

DRIVER(cuFuncLoad, const void *handle)
{
    ENTER_KERNEL(handle);
    return CUDA_OK;
}

DRIVER(cuFuncIsLoaded, int *loaded, const void *handle)
{
    return driver_cuFuncLoad(handle) ?: ANSWER(loaded, true);
}

API(cudaOccupancyMaxActiveBlocksPerMultiprocessor, int *blocks, const void *handle, int threads,
    size_t shared)
{
    ENTER_KERNEL(handle);
    return threads > 0 ? ANSWER(blocks, (int)kernel_blocks_per_sm(device, kernel, threads, shared))
                       : reject(CUDA_INVALID_VALUE);
}
ALIAS(cudaOccupancyMaxActiveBlocksPerMultiprocessor,
      cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags);
AS_DRIVER(cudaOccupancyMaxActiveBlocksPerMultiprocessor,
          cuOccupancyMaxActiveBlocksPerMultiprocessor);

/* The largest of the blocks that keep the most threads resident. */
DRIVER(cuOccupancyMaxPotentialBlockSize, int *grid, int *block, const void *handle,
       size_t (*shared_for)(int threads), size_t shared, int limit)
{
    ENTER_KERNEL(handle);
    REQUIRE(grid && block && limit >= 0);
    const int most = MIN(max_threads(device, kernel), limit ?: MAX_BLOCK_THREADS);
    int best = *grid = *block = 0;
    for (int threads = most; threads > 0; threads = (threads - 1) / WARP_LANES * WARP_LANES) {
        const int blocks = (int)kernel_blocks_per_sm(device, kernel, threads,
                                                     shared_for ? shared_for(threads) : shared);
        if (blocks * threads > best) {
            best = blocks * threads;
            *block = threads;
            *grid = blocks * (int)device->arch->sm_count;
        }
    }
    return CUDA_OK;
}
AS_DRIVER(driver_cuOccupancyMaxPotentialBlockSize, cuOccupancyMaxPotentialBlockSizeWithFlags);

API(cudaOccupancyAvailableDynamicSMemPerBlock, size_t *shared, const void *handle, int blocks,
    int threads)
{
    ENTER_KERNEL(handle);
    if (blocks < 1 || threads < 1 ||
        kernel_blocks_per_sm(device, kernel, threads, 0) < (uint32_t)blocks)
        return reject(CUDA_INVALID_VALUE);
    size_t low = 0, high = kernel_max_dynamic_shared(device, kernel);
    while (low < high) {
        const size_t middle = (low + high + 1) / 2;
        if (kernel_blocks_per_sm(device, kernel, threads, middle) >= (uint32_t)blocks)
            low = middle;
        else
            high = middle - 1;
    }
    return ANSWER(shared, low);
}

/* A cluster's blocks lie on different SMs of one group. */
static int active_clusters(const Device *device, const Kernel *kernel, Shape shape, uint64_t size)
{
    const uint64_t depth =
        kernel_blocks_per_sm(device, kernel, dim3_volume(shape.block), shape.dynamic_shared);
    Topology topology;
    topology_init(&topology, device->arch);
    uint64_t clusters = 0;
    for (uint32_t group = 0; group < topology.group_count; group++) {
        const uint64_t sms = topology_cluster_room(&topology, device->arch, group, size).count;
        clusters += sms >= size ? sms * depth / size : 0;
    }
    topology_destroy(&topology);
    return (int)clusters;
}

API(cudaOccupancyMaxActiveClusters, int *clusters, const void *handle, const LaunchConfig *config)
{
    ENTER_KERNEL(handle);
    if (!config)
        return reject(CUDA_INVALID_VALUE);
    const Shape shape = shape_of_config(config);
    const Dim3 cluster = shape.cluster.x ? shape.cluster : kernel->made->code->required_cluster;
    const uint64_t size = (uint64_t)cluster.x * MAX(cluster.y, 1) * MAX(cluster.z, 1);
    return size ? ANSWER(clusters, active_clusters(device, kernel, shape, size))
                : reject(CUDA_INVALID_CLUSTER);
}

API(cudaOccupancyMaxPotentialClusterSize, int *largest, const void *handle,
    const LaunchConfig *config)
{
    ENTER_KERNEL(handle);
    if (!config)
        return reject(CUDA_INVALID_VALUE);
    int size = !device->arch->isa_clusters ? 1
               : kernel->large_clusters    ? LARGEST_CLUSTER
                                           : PORTABLE_CLUSTER;
    while (size && !active_clusters(device, kernel, shape_of_config(config), size))
        size--;
    return ANSWER(largest, size);
}

AS_DRIVER(cudaOccupancyMaxActiveBlocksPerMultiprocessor,
          cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags);
AS_DRIVER(cudaOccupancyAvailableDynamicSMemPerBlock, cuOccupancyAvailableDynamicSMemPerBlock);
AS_DRIVER(cudaOccupancyMaxActiveClusters, cuOccupancyMaxActiveClusters);
AS_DRIVER(cudaOccupancyMaxPotentialClusterSize, cuOccupancyMaxPotentialClusterSize);
