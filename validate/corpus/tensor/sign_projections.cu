// Locality-sensitive hashing on wgmma: the signs of 64 projections of each row. One warpgroup
// stages both operands with cp.async, swizzling them by hand.
#include "../common.cuh"

#define ACC8(i) \
    "+f"(d[i]), "+f"(d[i + 1]), "+f"(d[i + 2]), "+f"(d[i + 3]), "+f"(d[i + 4]), "+f"(d[i + 5]), \
        "+f"(d[i + 6]), "+f"(d[i + 7])

KERNEL sign_hash_wgmma(const uint4 *rows, const uint4 *planes, unsigned short *hashes, int dims)
{
    __shared__ __align__(1024) uint4 tiles[2][2][512];
    const int steps = dims / 64;
    auto fetch = [&](int step) {
        for (int i = threadIdx.x; i < 512 && step < steps; i += 128) {
            const int to = i ^ (i / 8 % 8), from = i / 8 * (dims / 8) + step * 8 + i % 8;
            copy_async16(&tiles[step % 2][0][to], rows + blockIdx.x * 8 * dims + from);
            copy_async16(&tiles[step % 2][1][to], planes + blockIdx.y * 8 * dims + from);
        }
    };
    auto describe = [](const uint4 *tile) {
        return 0x4000004000000000ull | (shared_address(tile) & 0x3ffff) >> 4;
    };
    float d[32] = {};
    fetch(0);
    for (int step = 0; step < steps; step++) {
        copies_end<0>();
        asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
        __syncthreads();
        fetch(step + 1);
        asm volatile("wgmma.fence.sync.aligned;" : ACC8(0), ACC8(8), ACC8(16), ACC8(24)::"memory");
#pragma unroll
        for (int k = 0; k < 8; k += 2)
            asm volatile(
                "wgmma.mma_async.sync.aligned.m64n64k16.f32.bf16.bf16 "
                "{%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15,%16,%17,%18,%19,"
                "%20,%21,%22,%23,%24,%25,%26,%27,%28,%29,%30,%31}, %32, %33, 1, 1, 1, 0, 0;"
                : ACC8(0), ACC8(8), ACC8(16), ACC8(24)
                : "l"(describe(tiles[step % 2][0] + k)), "l"(describe(tiles[step % 2][1] + k)));
        asm volatile("wgmma.commit_group.sync.aligned;\nwgmma.wait_group.sync.aligned 0;"
                     : ACC8(0), ACC8(8), ACC8(16), ACC8(24)::"memory");
    }
    unsigned bits[2] = {};
#pragma unroll
    for (int i = 0; i < 32; i++)
        bits[i / 2 % 2] = bits[i / 2 % 2] * 2 + (d[i] > 0);
    for (int h = 0; h < 2; h++)
        hashes[((blockIdx.y * gridDim.x + blockIdx.x) * 64 + WARP * 16 + h * 8 + LANE / 4) * 4 +
               LANE % 4] = bits[h];
}
