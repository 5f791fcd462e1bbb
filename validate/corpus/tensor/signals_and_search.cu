// Tensor cores in signal processing, estimation and search.
#include "../common.cuh"

#include <cuda_bf16.h>
#include <mma.h>

using namespace nvcuda::wmma;

// The power of 64 beams from 64 antennas: complex products in planar halves, summed over time.
KERNEL beamform_wmma(const half *weights, const half *samples, float *power, int times)
{
    __shared__ __align__(32) float tile[4][16][20];
    const half *w = weights + blockIdx.x * 8192 + WARP * 1024,
               *x = samples + (size_t)blockIdx.x * times * 128;
    fragment<matrix_a, 16, 16, 16, half, row_major> wr[4], wi[4];
    for (int k = 0; k < 4; k++) {
        load_matrix_sync(wr[k], w + k * 16, 64);
        load_matrix_sync(wi[k], w + 4096 + k * 16, 64);
    }
    fragment<accumulator, 16, 16, 16, float> total, rr, ii, mixed;
    fill_fragment(total, 0);
    for (int t = 0; t < times; t += 16) {
        fill_fragment(rr, 0);
        fill_fragment(ii, 0);
        fill_fragment(mixed, 0);
#pragma unroll
        for (int k = 0; k < 4; k++) {
            fragment<matrix_b, 16, 16, 16, half, col_major> xr, xi;
            load_matrix_sync(xr, x + t * 128 + k * 16, 128);
            load_matrix_sync(xi, x + t * 128 + 64 + k * 16, 128);
            mma_sync(rr, wr[k], xr, rr);
            mma_sync(ii, wi[k], xi, ii);
            mma_sync(mixed, wr[k], xi, mixed);
            mma_sync(mixed, wi[k], xr, mixed);
        }
        for (int i = 0; i < total.num_elements; i++)
            total.x[i] += (rr.x[i] - ii.x[i]) * (rr.x[i] - ii.x[i]) + mixed.x[i] * mixed.x[i];
    }
    store_matrix_sync(tile[WARP][0], total, 20, mem_row_major);
    __syncthreads();
    if (threadIdx.x < 64) {
        float sum = 0;
        for (int i = 0; i < 16; i++)
            sum += tile[threadIdx.x / 16][threadIdx.x % 16][i];
        power[blockIdx.x * 64 + threadIdx.x] = sum;
    }
}

// A Kalman filter's prediction, F P F' + Q, for 32 states in doubles. A block to a track.
KERNEL covariance_wmma(const double *F, const double *P, const double *Q, double *out)
{
    __shared__ __align__(32) double product[32][36];
    F += blockIdx.x * 1024;
    P += blockIdx.x * 1024;
    fragment<matrix_a, 8, 8, 4, double, row_major> a;
    fragment<matrix_b, 8, 8, 4, double, row_major> b;
    fragment<matrix_b, 8, 8, 4, double, col_major> turned;
    fragment<accumulator, 8, 8, 4, double> sum;
    for (int c = 0; c < 32; c += 8) {
        fill_fragment(sum, 0);
        for (int k = 0; k < 32; k += 4) {
            load_matrix_sync(a, F + WARP * 256 + k, 32);
            load_matrix_sync(b, P + k * 32 + c, 32);
            mma_sync(sum, a, b, sum);
        }
        store_matrix_sync(&product[WARP * 8][c], sum, 36, mem_row_major);
    }
    __syncwarp();
    for (int c = 0; c < 32; c += 8) {
        load_matrix_sync(sum, Q + WARP * 256 + c, 32, mem_row_major);
        for (int k = 0; k < 32; k += 4) {
            load_matrix_sync(a, &product[WARP * 8][k], 36);
            load_matrix_sync(turned, F + c * 32 + k, 32);
            mma_sync(sum, a, turned, sum);
        }
        store_matrix_sync(out + blockIdx.x * 1024 + WARP * 256 + c, sum, 32, mem_row_major);
    }
}

// Hadamard's transform of 256 values, as H X H on a square of 16.
KERNEL hadamard_wmma(const half *in, half *out, int vectors)
{
    __shared__ __align__(32) half signs[256], between[8][16][24];
    signs[threadIdx.x] = __popc(threadIdx.x / 16 & threadIdx.x % 16) % 2 ? -0.25f : 0.25f;
    __syncthreads();
    fragment<matrix_a, 16, 16, 16, half, row_major> left, a;
    fragment<matrix_b, 16, 16, 16, half, row_major> right, b;
    fragment<accumulator, 16, 16, 16, half> zero, sum;
    load_matrix_sync(left, signs, 16);
    load_matrix_sync(right, signs, 16);
    fill_fragment(zero, 0);
    for (int v = THREAD / 32; v < vectors; v += gridDim.x * 8) {
        load_matrix_sync(a, in + v * 256, 16);
        mma_sync(sum, a, right, zero);
        store_matrix_sync(between[WARP][0], sum, 24, mem_row_major);
        __syncwarp();
        load_matrix_sync(b, between[WARP][0], 24);
        mma_sync(sum, left, b, zero);
        store_matrix_sync(out + v * 256, sum, 16, mem_row_major);
        __syncwarp();
    }
}

// A sparse convolution of a point cloud: each of 9 taps gathers the rows of its neighbours.
KERNEL conv_gathered_wmma(const uint4 *features, const int *neighbour, const __nv_bfloat16 *weights,
                          float *out, int points)
{
    __shared__ __align__(32) __nv_bfloat16 rows[64][72];
    fragment<accumulator, 32, 8, 16, float> sum[2];
    fill_fragment(sum[0], 0);
    fill_fragment(sum[1], 0);
    for (int tap = 0; tap < 9; tap++) {
        for (int i = threadIdx.x; i < 512; i += 256) {
            const int from = neighbour[tap * points + blockIdx.x * 64 + i / 8];
            *(uint4 *)&rows[i / 8][i % 8 * 8] = from >= 0 ? features[from * 8 + i % 8] : uint4{};
        }
        __syncthreads();
        for (int k = 0; k < 64; k += 16) {
            fragment<matrix_a, 32, 8, 16, __nv_bfloat16, row_major> a;
            fragment<matrix_b, 32, 8, 16, __nv_bfloat16, col_major> b;
            load_matrix_sync(b, weights + (tap * 64 + WARP * 8) * 64 + k, 64);
            for (int h = 0; h < 2; h++) {
                load_matrix_sync(a, &rows[h * 32][k], 72);
                mma_sync(sum[h], a, b, sum[h]);
            }
        }
        __syncthreads();
    }
    for (int h = 0; h < 2; h++)
        store_matrix_sync(out + (blockIdx.x * 64 + h * 32) * 64 + WARP * 8, sum[h], 64,
                          mem_row_major);
}

// The best match of each descriptor of 128 bytes among a set, which shared memory holds.
KERNEL match_descriptors_mma(const unsigned *queries, const uint4 *known, int *match, int count)
{
    __shared__ __align__(16) unsigned held[128][36];
    const int row = THREAD / 32 * 16 + LANE / 4;
    unsigned a[4][4];
    for (int k = 0; k < 4; k++)
        for (int i = 0; i < 4; i++)
            a[k][i] = queries[(row + i % 2 * 8) * 32 + k * 8 + i / 2 * 4 + LANE % 4];
    int best[2] = {-1, -1}, which[2] = {};
    for (int first = 0; first < count; first += 128) {
        __syncthreads();
        for (int i = threadIdx.x; i < 1024; i += blockDim.x)
            *(uint4 *)&held[i / 8][i % 8 * 4] = known[first * 8 + i];
        __syncthreads();
        for (int n = 0; n < 128; n += 8) {
            int d[4] = {};
#pragma unroll
            for (int k = 0; k < 4; k++) {
                const unsigned *b = &held[n + LANE / 4][k * 8 + LANE % 4];
                MMA("m16n8k32.row.col.s32.u8.u8.s32", "+r", d, a[k], b[0], b[4]);
            }
#pragma unroll
            for (int i = 0; i < 4; i++)
                if (d[i] > best[i / 2]) {
                    best[i / 2] = d[i];
                    which[i / 2] = first + n + LANE % 4 * 2 + i % 2;
                }
        }
    }
    for (int h = 0; h < 2; h++) {
        long long both = (long long)best[h] << 32 | which[h];
        both = max(both, __shfl_xor_sync(~0u, both, 1));
        both = max(both, __shfl_xor_sync(~0u, both, 2));
        if (LANE % 4 == 0)
            match[row + h * 8] = both;
    }
}

// A long FIR filter as a product with its Toeplitz matrix, in TF32. A warp makes 256 outputs.
KERNEL fir_toeplitz_mma(const float *signal, const float *filter, float *out, int taps)
{
    extern __shared__ unsigned staged[];
    unsigned *h = staged, *x = staged + taps + 32;
    auto rounded = [](float value) { return __float_as_uint(__float_to_tf32(value)); };
    for (int i = threadIdx.x; i < taps + 32; i += 128)
        h[i] = i >= 16 && i < taps + 16 ? rounded(filter[i - 16]) : 0;
    for (int i = threadIdx.x; i < 1024 + taps; i += 128)
        x[i] = rounded(signal[blockIdx.x * 1024 + i]);
    __syncthreads();
    const int g = LANE / 4, t = LANE % 4;
    float d[2][4] = {};
    for (int k = 0; k < taps + 16; k += 8) {
        const unsigned *at = h + 16 + k + t - g, a[4] = {at[0], at[-8], at[4], at[-4]};
#pragma unroll
        for (int n = 0; n < 2; n++) {
            const unsigned *b = x + WARP * 256 + n * 128 + g * 16 + k + t;
            MMA("m16n8k8.row.col.f32.tf32.tf32.f32", "+f", d[n], a, b[0], b[4]);
        }
    }
    for (int n = 0; n < 2; n++)
        for (int i = 0; i < 4; i++)
            out[blockIdx.x * 1024 + WARP * 256 + n * 128 + (2 * t + i % 2) * 16 + g + i / 2 * 8] =
                d[n][i];
}

// Weights pruned to two in four, and stored as fragments. A warp makes 64 by 32 outputs.
KERNEL linear_pruned_mma(const uint4 *weights, const unsigned *choices, const half *X, float *out,
                         int n, int k)
{
    __shared__ __align__(16) half x[2][128][40];
    const int strip = blockIdx.y * 8 + WARP / 4 * 4, steps = k / 32;
    auto fetch = [&](int step) {
        for (int i = threadIdx.x; i < 512 && step < steps; i += 256)
            copy_async16(&x[step % 2][i / 4][i % 4 * 8],
                         X + (blockIdx.x * 128 + i / 4) * k + step * 32 + i % 4 * 8);
    };
    float d[4][4][4] = {};
    fetch(0);
    for (int step = 0; step < steps; step++) {
        copies_end<0>();
        __syncthreads();
        fetch(step + 1);
        unsigned b[4][4];
#pragma unroll
        for (int j = 0; j < 4; j++)
            load_matrices(b[j], &x[step % 2][WARP % 4 * 32 + j * 8 + LANE % 8][LANE / 8 * 8]);
#pragma unroll
        for (int i = 0; i < 4; i++) {
            const int at = ((strip + i) * steps + step) * 32 + LANE;
            const uint4 a = weights[at];
            // One of each pair of columns is kept.
            const unsigned kept = (choices[at] & 0x55555555) | 0x88888888;
#pragma unroll
            for (int j = 0; j < 4; j++)
                asm volatile(
                    "mma.sp::ordered_metadata.sync.aligned.m16n8k32.row.col.f32.f16.f16.f32 "
                    "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9,%10,%11}, {%0,%1,%2,%3}, %12, 0;"
                    : "+f"(d[i][j][0]), "+f"(d[i][j][1]), "+f"(d[i][j][2]), "+f"(d[i][j][3])
                    : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b[j][0]), "r"(b[j][1]),
                      "r"(b[j][2]), "r"(b[j][3]), "r"(kept));
        }
    }
#pragma unroll
    for (int i = 0; i < 4; i++)
#pragma unroll
        for (int j = 0; j < 4; j++)
#pragma unroll
            for (int h = 0; h < 2; h++) {
                const int row = (strip + i) * 16 + h * 8 + LANE / 4,
                          col = blockIdx.x * 128 + WARP % 4 * 32 + j * 8 + LANE % 4 * 2;
                *(float2 *)&out[row * n + col] = {d[i][j][2 * h], d[i][j][2 * h + 1]};
            }
}
