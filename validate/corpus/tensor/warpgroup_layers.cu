// Layers on wgmma, fed by TMA.
#include "../common.cuh"
#include "../micro/hopper.cuh"

// Attention with a sigmoid in place of the softmax, for heads of 64. Two warpgroups take 64 queries
// each, and the weights go back to the tensor cores from registers. V is stored transposed.
KERNEL __launch_bounds__(288) attention_sigmoid_wgmma(const __grid_constant__ TensorMap Q,
                                                      const __grid_constant__ TensorMap K,
                                                      const __grid_constant__ TensorMap Vt,
                                                      half2 *out, int length, float bias)
{
    extern __shared__ char space[];
    __shared__ unsigned long long barriers[7];
    const unsigned queries = (shared_address(space) + 1023) & ~1023u, ring = queries + 16384;
    const unsigned full = shared_address(barriers), empty = full + 24, ready = full + 48;
    const int head = blockIdx.y, query0 = head * length + blockIdx.x * 128;
    if (threadIdx.x == 0) {
        for (int s = 0; s < 3; s++)
            barrier_init(full + 8 * s, 1), barrier_init(empty + 8 * s, 8);
        barrier_init(ready, 1);
    }
    __syncthreads();
    if (WARP == 8) {
        if (LANE == 0) {
            barrier_expect(ready, 16384);
            tile_load(queries, Q, 0, query0, ready);
            for (int t = 0; t < length / 64; t++) {
                const int s = t % 3;
                if (t >= 3)
                    barrier_wait(empty + 8 * s, (t / 3 - 1) & 1);
                barrier_expect(full + 8 * s, 16384);
                tile_load(ring + s * 16384, K, 0, head * length + t * 64, full + 8 * s);
                tile_load(ring + s * 16384 + 8192, Vt, t * 64, head * 64, full + 8 * s);
            }
        }
        return;
    }
    float d[32] = {};
    barrier_wait(ready, 0);
    for (int t = 0; t < length / 64; t++) {
        const unsigned stage = ring + t % 3 * 16384;
        float score[32] = {};
        barrier_wait(full + t % 3 * 8, t / 3 & 1);
        products_begin();
        UNROLLED for (int byte = 0; byte < 128; byte += 32)
            group_product<64>(score, queries + WARP / 4 * 8192 + byte, stage + byte);
        products_end<0>();
        unsigned p[16];
#pragma unroll
        for (int i = 0; i < 16; i++) {
            asm volatile("" : "+f"(score[2 * i]), "+f"(score[2 * i + 1]));
            const half2 pair =
                __floats2half2_rn(__fdividef(1, 1 + __expf(bias - 0.125f * score[2 * i])),
                                  __fdividef(1, 1 + __expf(bias - 0.125f * score[2 * i + 1])));
            p[i] = *(const unsigned *)&pair;
            asm volatile("" : "+r"(p[i]));
        }
        products_begin();
#pragma unroll
        for (int k = 0; k < 4; k++)
            asm volatile("wgmma.mma_async.sync.aligned.m64n64k16.f32.f16.f16 {" FIRST30
                         ",%30,%31}, {%32,%33,%34,%35}, %36, 1, 1, 1, 0;"
                         : SUMS32(0)
                         : "r"(p[4 * k]), "r"(p[4 * k + 1]), "r"(p[4 * k + 2]), "r"(p[4 * k + 3]),
                           "l"(tile_descriptor(stage + 8192 + 32 * k)));
        products_end<0>();
        if (LANE == 0)
            barrier_arrive(empty + t % 3 * 8);
    }
    asm volatile("" : SUMS32(0));
    UNROLLED for (int i = 0; i < 32; i += 2)
        out[(query0 + WARP * 16 + LANE / 4 + i % 4 * 4) * 32 + i / 4 * 4 + LANE % 4] =
            __floats2half2_rn(d[i], d[i + 1]);
}

// A layer of 256 inputs with a squared ReLU. A block's 128 rows of weights stay in shared memory,
// tiles of 64 tokens alternate between two warpgroups that fetch their own, and results leave by
// bulk copies.
KERNEL __launch_bounds__(256)
    linear_stationary_wgmma(const __grid_constant__ TensorMap X,
                            const __grid_constant__ TensorMap W, half *y, int tokens, int n)
{
    extern __shared__ char space[];
    __shared__ unsigned long long barriers[3];
    const int group = WARP / 4, t = threadIdx.x % 128, stride = gridDim.y * 128;
    const unsigned weights = (shared_address(space) + 1023) & ~1023u,
                   ready = shared_address(barriers);
    const unsigned inputs = weights + 65536 + group * 32768, full = ready + 8 + 8 * group;
    const unsigned results = weights + 131072 + group * 64 * 272;
    auto fetch = [&](int token) {
        barrier_expect(full, 32768);
        for (int k = 0; k < 4; k++)
            tile_load(inputs + k * 8192, X, k * 64, token, full);
    };
    auto group_sync = [&] { asm volatile("bar.sync %0, 128;" ::"r"(group + 1) : "memory"); };
    if (threadIdx.x == 0) {
        for (int b = 0; b < 3; b++)
            barrier_init(ready + 8 * b, 1);
        barrier_expect(ready, 65536);
        for (int k = 0; k < 4; k++)
            tile_load(weights + k * 16384, W, k * 64, blockIdx.x * 128, ready);
    }
    __syncthreads();
    int token = blockIdx.y * 128 + group * 64;
    if (t == 0)
        fetch(token);
    barrier_wait(ready, 0);
    for (int phase = 0; token < tokens; token += stride, phase ^= 1) {
        float d[64] = {};
        barrier_wait(full, phase);
        products_begin();
        UNROLLED for (int k = 0; k < 16; k++) group_product<128>(
            d, inputs + k / 4 * 8192 + k % 4 * 32, weights + k / 4 * 16384 + k % 4 * 32);
        products_end<0>();
        asm volatile("cp.async.bulk.wait_group.read 0;" : SUMS32(0), SUMS32(32)::"memory");
        group_sync();
        if (t == 0 && token + stride < tokens)
            fetch(token + stride);
#pragma unroll
        for (int i = 0; i < 64; i += 2) {
            const half2 v = __floats2half2_rn(fmaxf(d[i], 0), fmaxf(d[i + 1], 0));
            const int row = t / 32 * 16 + LANE / 4 + i % 4 * 4;
            *(half2 *)(space + (results - shared_address(space)) + row * 272 + i / 4 * 16 +
                       LANE % 4 * 4) = v * v;
        }
        asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
        group_sync();
        if (t < 64)
            bulk_store(y + (size_t)(token + t) * n + blockIdx.x * 128, results + t * 272, 256);
    }
    asm volatile("cp.async.bulk.wait_group 0;" ::: "memory");
}
