// What limits a GEMM that is fed by bulk copies, and how many clusters run at once.
#include "hopper.cuh"
#include "micro.cuh"

extern __shared__ __align__(1024) char pool[];

// Two warpgroups run MMAs that read shared memory in every cycle. A ninth warp meanwhile copies 16
// KiB into it for each of their trips, four copies at a time.
KERNEL __launch_bounds__(288) products_beside_copies(const char *in, unsigned *out, int trips)
{
    constexpr unsigned BYTES = 16384, STAGES = 4;
    __shared__ unsigned long long barriers[STAGES];
    const unsigned tiles = (shared_address(pool) + 1023) & ~1023u;
    for (unsigned i = threadIdx.x; i < BYTES / 16; i += blockDim.x)
        ((uint4 *)(pool + (tiles - shared_address(pool))))[i] = ((const uint4 *)in)[i];
    if (threadIdx.x < STAGES)
        barrier_init(shared_address(barriers + threadIdx.x), 1);
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    __syncthreads();
    if (__shfl_sync(~0u, threadIdx.x / 32, 0) == 8) {
        ROLLED for (unsigned i = 0; LANE == 0 && i < trips + STAGES; i++) {
            const unsigned s = i % STAGES, barrier = shared_address(barriers + s);
            if (i >= STAGES)
                barrier_wait(barrier, !(i & STAGES));
            if (i < trips) {
                barrier_expect(barrier, BYTES);
                bulk_load(tiles + (s + 1) * BYTES, in + i % 64 * BYTES, BYTES, barrier);
            }
        }
        return;
    }
    float d[32] = {}, total = 0;
    ROLLED for (int i = 0; i < trips; i++) {
        products_begin();
        UNROLLED for (int k = 0; k < 8; k++)
            group_product<64>(d, tiles + k % 4 * 32, tiles + 8192 + k % 4 * 32);
        products_end<0>();
    }
    UNROLLED for (int j = 0; j < 32; j++)
        total += d[j];
    keep(out, total);
}

// Each block keeps its SM for a while, so the time counts the waves of clusters.
KERNEL __cluster_dims__(4) hold_in_clusters(unsigned *out, int trips)
{
    unsigned x = threadIdx.x;
    ROLLED for (int i = 0; i < trips; i++)
        x = scramble(x);
    keep(out, x);
}
