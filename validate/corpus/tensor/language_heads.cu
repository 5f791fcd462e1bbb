// Parts of language models on mma.sync.
#include "../common.cuh"

#define MMA_HALF(d, a, b0, b1) MMA("m16n8k16.row.col.f32.f16.f16.f32", "+f", d, a, b0, b1)

static __device__ void load_transposed(unsigned (&to)[4], const void *row)
{
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0,%1,%2,%3}, [%4];"
                 : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
                 : "r"(shared_address(row)));
}

static __device__ unsigned pack(float a, float b)
{
    const half2 pair = __floats2half2_rn(a, b);
    return *(const unsigned *)&pair;
}

// The A operand for 16 rows and 16 columns, straight from global memory.
static __device__ void load_operand(unsigned (&a)[4], const half *corner, int pitch)
{
    for (int i = 0; i < 4; i++)
        a[i] =
            *(const unsigned *)&corner[(LANE / 4 + i % 2 * 8) * pitch + i / 2 * 8 + LANE % 4 * 2];
}

// The denominators of a softmax over a vocabulary, without the logits ever being stored. A warp
// keeps 32 tokens of 128 features in registers; 64 words at a time stream through shared memory.
KERNEL __launch_bounds__(128)
    partition_function_mma(const half *x, const half *words, float *totals, int each)
{
    __shared__ __align__(16) half tile[2][64][136];
    const int token = blockIdx.x * 128 + WARP * 32;
    words += (size_t)blockIdx.y * each * 128;
    auto fetch = [&](int first) {
        for (int e = threadIdx.x; e < 1024 && first < each; e += 128)
            copy_async16(&tile[first / 64 % 2][e / 16][e % 16 * 8], words + first * 128 + e * 8);
    };
    fetch(0);
    copies_end<1>();
    unsigned a[2][8][4];
    for (int i = 0; i < 2; i++)
        for (int k = 0; k < 8; k++)
            load_operand(a[i][k], x + (token + 16 * i) * 128 + 16 * k, 128);
    float total[4] = {};
    for (int first = 0; first < each; first += 64) {
        fetch(first + 64);
        copies_end<1>();
        __syncthreads();
#pragma unroll 2
        for (int j = 0; j < 64; j += 8) {
            float logit[2][4] = {};
#pragma unroll
            for (int k = 0; k < 8; k += 2) {
                unsigned b[4];
                load_matrices(b, &tile[first / 64 % 2][j + LANE % 8][k * 16 + LANE / 8 * 8]);
                for (int i = 0; i < 2; i++) {
                    MMA_HALF(logit[i], a[i][k], b[0], b[1]);
                    MMA_HALF(logit[i], a[i][k + 1], b[2], b[3]);
                }
            }
            for (int e = 0; e < 8; e++)
                total[e / 2] += __expf(logit[e / 4][e % 4]);
        }
        __syncthreads();
    }
    for (int r = 0; r < 4; r++) {
        total[r] += __shfl_xor_sync(~0u, total[r], 1);
        total[r] += __shfl_xor_sync(~0u, total[r], 2);
        if (LANE % 4 == 0)
            atomicAdd(&totals[token + r * 8 + LANE / 4], total[r]);
    }
}

// Within a chunk of 64 steps of a state-space layer: Y = (C B^T, decayed and causal) X.
KERNEL __launch_bounds__(128)
    state_space_chunk_mma(const half *C, const half *B, const half *X, const float *rates, half *Y)
{
    __shared__ __align__(16) half Bs[64][72], Xs[64][72];
    __shared__ float elapsed[64];
    const size_t chunk = (size_t)blockIdx.x * 4096;
    for (int e = threadIdx.x; e < 512; e += 128) {
        copy_async16(&Bs[e / 8][e % 8 * 8], B + chunk + e * 8);
        copy_async16(&Xs[e / 8][e % 8 * 8], X + chunk + e * 8);
    }
    if (WARP == 0) {
        const float2 two = ((const float2 *)rates)[blockIdx.x * 32 + LANE];
        float sum = two.x + two.y;
        for (int d = 1; d < 32; d *= 2) {
            const float before = __shfl_up_sync(~0u, sum, d);
            sum += LANE >= d ? before : 0;
        }
        elapsed[2 * LANE] = sum - two.y, elapsed[2 * LANE + 1] = sum;
    }
    unsigned c[4][4], b[4];
    for (int k = 0; k < 4; k++)
        load_operand(c[k], C + chunk + WARP * 1024 + 16 * k, 64);
    copies_end<0>();
    __syncthreads();
    const int row = WARP * 16 + LANE / 4;
    float y[8][4] = {};
    for (int j = 0; j <= WARP * 16; j += 16) {
        float s[2][4] = {};
#pragma unroll
        for (int k = 0; k < 4; k++) {
            load_matrices(b, &Bs[j + LANE % 8 + LANE / 16 * 8][k * 16 + LANE / 8 % 2 * 8]);
            MMA_HALF(s[0], c[k], b[0], b[1]);
            MMA_HALF(s[1], c[k], b[2], b[3]);
        }
        for (int e = 0; e < 8; e++) {
            const int to = row + e / 2 % 2 * 8, from = j + e / 4 * 8 + LANE % 4 * 2 + e % 2;
            s[e / 4][e % 4] *= from <= to ? expf(elapsed[from] - elapsed[to]) : 0;
        }
        const unsigned p[4] = {pack(s[0][0], s[0][1]), pack(s[0][2], s[0][3]),
                               pack(s[1][0], s[1][1]), pack(s[1][2], s[1][3])};
#pragma unroll
        for (int n = 0; n < 8; n += 2) {
            load_transposed(b, &Xs[j + LANE % 16][n * 8 + LANE / 16 * 8]);
            MMA_HALF(y[n], p, b[0], b[1]);
            MMA_HALF(y[n + 1], p, b[2], b[3]);
        }
    }
    for (int n = 0; n < 8; n++)
        for (int h = 0; h < 2; h++)
            *(unsigned *)&Y[chunk + (row + 8 * h) * 64 + n * 8 + LANE % 4 * 2] =
                pack(y[n][2 * h], y[n][2 * h + 1]);
}

// An indexer for sparse attention: 32 heads' int8 queries meet each cached key, and the rectified
// scores are summed with weights. Keys go from global memory to the B operand, permuted as the
// queries are.
KERNEL key_indexer_mma(const uint4 *queries, const float *weights, const uint4 *__restrict__ keys,
                       const float2 *scales, float2 *scores, int length)
{
    const int sequence = blockIdx.y;
    unsigned a[2][4][4];
    float w[4];
    for (int r = 0; r < 4; r++) {
        const int head = sequence * 32 + r * 8 + LANE / 4;
        w[r] = weights[head];
        for (int h = 0; h < 2; h++) {
            const uint4 q = queries[head * 8 + h * 4 + LANE % 4];
            a[r / 2][2 * h][r % 2] = q.x, a[r / 2][2 * h][r % 2 + 2] = q.y;
            a[r / 2][2 * h + 1][r % 2] = q.z, a[r / 2][2 * h + 1][r % 2 + 2] = q.w;
        }
    }
    for (int first = THREAD / 32 * 8; first < length; first += gridDim.x * blockDim.x / 4) {
        const size_t key = (size_t)sequence * length + first;
        int dots[2][4] = {};
        for (int h = 0; h < 2; h++) {
            const uint4 k = keys[(key + LANE / 4) * 8 + h * 4 + LANE % 4];
            for (int i = 0; i < 2; i++) {
                MMA("m16n8k32.row.col.s32.s8.s8.s32", "+r", dots[i], a[i][2 * h], k.x, k.y);
                MMA("m16n8k32.row.col.s32.s8.s8.s32", "+r", dots[i], a[i][2 * h + 1], k.z, k.w);
            }
        }
        float2 score = {};
        for (int r = 0; r < 4; r++) {
            score.x += w[r] * max(dots[r / 2][r % 2 * 2], 0);
            score.y += w[r] * max(dots[r / 2][r % 2 * 2 + 1], 0);
        }
        for (int d = 4; d < 32; d *= 2) {
            score.x += __shfl_xor_sync(~0u, score.x, d);
            score.y += __shfl_xor_sync(~0u, score.y, d);
        }
        if (LANE < 4) {
            const float2 scale = scales[key / 2 + LANE];
            scores[key / 2 + LANE] = make_float2(score.x * scale.x, score.y * scale.y);
        }
    }
}

// A linear layer whose rows are whole in one block, so that an RMS norm follows in registers.
// 64 x 256 outputs by eight warps, three stages of depth 32.
KERNEL __launch_bounds__(256)
    linear_rms_norm_mma(const half *x, const half *W, const float2 *gain, half *y, int k)
{
    extern __shared__ __align__(16) half stages[][320][40];
    __shared__ float squares[64][4];
    x += (size_t)blockIdx.x * 64 * k;
    auto fetch = [&](int step) {
        if (step * 32 >= k)
            return;
        const int r = threadIdx.x / 4, c = threadIdx.x % 4 * 8;
        copy_async16(&stages[step % 3][r][c], x + r * k + step * 32 + c);
        for (int i = r; i < 256; i += 64)
            copy_async16(&stages[step % 3][64 + i][c], W + i * k + step * 32 + c);
    };
    fetch(0), copies_end<2>();
    fetch(1), copies_end<1>();
    const int row0 = WARP / 4 * 32, col0 = WARP % 4 * 64;
    float sum[2][8][4] = {};
    for (int step = 0; step * 32 < k; step++) {
        __syncthreads();
        fetch(step + 2);
#pragma unroll
        for (int p = 0; p < 32; p += 16) {
            unsigned a[2][4], b[4];
            for (int i = 0; i < 2; i++)
                load_matrices(a[i],
                              &stages[step % 3][row0 + 16 * i + LANE % 16][p + LANE / 16 * 8]);
#pragma unroll
            for (int j = 0; j < 8; j += 2) {
                load_matrices(b, &stages[step % 3][64 + col0 + 8 * j + LANE % 8 + LANE / 16 * 8]
                                        [p + LANE / 8 % 2 * 8]);
                for (int i = 0; i < 2; i++) {
                    MMA_HALF(sum[i][j], a[i], b[0], b[1]);
                    MMA_HALF(sum[i][j + 1], a[i], b[2], b[3]);
                }
            }
        }
        copies_end<1>();
    }
#pragma unroll
    for (int r = 0; r < 4; r++) {
        float square = 0;
        for (int e = 0; e < 16; e++)
            square += sum[r / 2][e / 2][r % 2 * 2 + e % 2] * sum[r / 2][e / 2][r % 2 * 2 + e % 2];
        square += __shfl_xor_sync(~0u, square, 1);
        square += __shfl_xor_sync(~0u, square, 2);
        if (LANE % 4 == 0)
            squares[row0 + r * 8 + LANE / 4][WARP % 4] = square;
    }
    __syncthreads();
#pragma unroll
    for (int r = 0; r < 4; r++) {
        const int row = row0 + r * 8 + LANE / 4;
        const float *s = squares[row], scale = rsqrtf((s[0] + s[1] + s[2] + s[3]) / 256 + 1e-6f);
        for (int j = 0; j < 8; j++) {
            const int pair = col0 / 2 + j * 4 + LANE % 4;
            const float *d = &sum[r / 2][j][r % 2 * 2];
            ((unsigned *)y)[(blockIdx.x * 64 + row) * 128 + pair] =
                pack(d[0] * scale * gain[pair].x, d[1] * scale * gain[pair].y);
        }
    }
}
