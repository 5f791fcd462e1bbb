// Random Fourier features on wgmma: the sine and cosine of 64 projections of each row, in TF32.
// Two warpgroups share the directions, and cp.async fills a ring of three stages.
#include "../common.cuh"

#define SUMS4(i) "+f"(d[i]), "+f"(d[i + 1]), "+f"(d[i + 2]), "+f"(d[i + 3])
#define SUMS SUMS4(0), SUMS4(4), SUMS4(8), SUMS4(12), SUMS4(16), SUMS4(20), SUMS4(24), SUMS4(28)

// Rows of 128 bytes, swizzled, in groups of eight that lie 1,024 bytes apart.
__device__ __forceinline__ unsigned long long descriptor(const float4 *tile)
{
    return 1ull << 62 | 64ull << 32 | (shared_address(tile) & 0x3ffff) >> 4;
}

KERNEL __launch_bounds__(256)
    fourier_features_wgmma(const float4 *rows, const float4 *directions, uint2 *features, int dims)
{
    extern __shared__ __align__(1024) float4 ring[][192 * 8];
    const int steps = dims / 32, quads = dims / 4, r = threadIdx.x / 8, c = threadIdx.x % 8;
    auto fetch = [&](int step) {
        if (step >= steps)
            return;
        float4 *to = &ring[step % 3][r * 8 + (c ^ r % 8)];
        for (int i = 0; i < 128; i += 32)
            copy_async16(to + i * 8, rows + (blockIdx.y * 128 + r + i) * quads + step * 8 + c);
        for (int i = 0; i < 64; i += 32)
            copy_async16(to + (128 + i) * 8,
                         directions + (blockIdx.x * 64 + r + i) * quads + step * 8 + c);
    };
    float d[32] = {};
    fetch(0);
    copies_end<1>();
    fetch(1);
    for (int step = 0; step < steps; step++) {
        copies_end<1>();
        asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
        __syncthreads();
        const float4 *a = ring[step % 3] + threadIdx.x / 128 * 512, *b = ring[step % 3] + 1024;
        fetch(step + 2);
        asm volatile("wgmma.fence.sync.aligned;" : SUMS::"memory");
#pragma unroll
        for (int p = 0; p < 8; p += 2)
            asm volatile("wgmma.mma_async.sync.aligned.m64n64k8.f32.tf32.tf32 "
                         "{%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15,%16,%17,%18,%19,"
                         "%20,%21,%22,%23,%24,%25,%26,%27,%28,%29,%30,%31}, %32, %33, 1, 1, 1;"
                         : SUMS
                         : "l"(descriptor(a + p)), "l"(descriptor(b + p)));
        asm volatile("wgmma.commit_group.sync.aligned;\nwgmma.wait_group.sync.aligned 0;"
                     : SUMS::"memory");
    }
#pragma unroll
    for (int i = 0; i < 32; i += 2) {
        const int row = blockIdx.y * 128 + WARP * 16 + i / 2 % 2 * 8 + LANE / 4;
        uint2 waves;
        *(half2 *)&waves.x = __floats2half2_rn(__sinf(d[i]), __cosf(d[i]));
        *(half2 *)&waves.y = __floats2half2_rn(__sinf(d[i + 1]), __cosf(d[i + 1]));
        features[(row * gridDim.x + blockIdx.x) * 32 + i / 4 * 4 + LANE % 4] = waves;
    }
}
