// Chains and batches of small products on wmma.
#include "../common.cuh"

#include <cuda_bf16.h>
#include <mma.h>

using namespace nvcuda::wmma;
typedef __nv_bfloat16 bf16;

// out = scale L R + keep * old, for 64 x 64 matrices in shared memory; a warp takes 16 rows.
template <class Layout>
static __device__ void product64(bf16 (*out)[72], bf16 (*L)[72], bf16 (*R)[72], bf16 (*old)[72],
                                 float scale, float keep, float *scratch)
{
    fragment<accumulator, 16, 16, 16, float> sum[4];
    for (int j = 0; j < 4; j++)
        fill_fragment(sum[j], 0);
    for (int k = 0; k < 64; k += 16) {
        fragment<matrix_a, 16, 16, 16, bf16, row_major> a;
        load_matrix_sync(a, &L[WARP * 16][k], 72);
        for (int j = 0; j < 4; j++) {
            fragment<matrix_b, 16, 16, 16, bf16, Layout> b;
            load_matrix_sync(b, __is_same(Layout, row_major) ? &R[k][j * 16] : &R[j * 16][k], 72);
            mma_sync(sum[j], a, b, sum[j]);
        }
    }
    for (int j = 0; j < 4; j++)
        store_matrix_sync(scratch + j * 16, sum[j], 68, mem_row_major);
    __syncthreads();
    for (int r = 0; r < 16; r++) {
        const float2 s = *(float2 *)&scratch[r * 68 + 2 * LANE];
        const float2 o = __bfloat1622float2(((__nv_bfloat162 *)old[WARP * 16 + r])[LANE]);
        ((__nv_bfloat162 *)out[WARP * 16 + r])[LANE] =
            __floats2bfloat162_rn(scale * s.x + keep * o.x, scale * s.y + keep * o.y);
    }
    __syncthreads();
}

// Orthogonalises blocks of a gradient by Newton-Schulz steps, X = 1.5 X - 0.5 (X X^T) X.
KERNEL __launch_bounds__(128) newton_schulz_wmma(const uint4 *in, uint4 *out, int steps)
{
    __shared__ __align__(32) bf16 X[64][72], G[64][72];
    __shared__ __align__(32) float scratch[4][16 * 68];
    for (int e = threadIdx.x; e < 512; e += 128)
        *(uint4 *)&X[e / 8][e % 8 * 8] = in[blockIdx.x * 512 + e];
    __syncthreads();
    for (int s = 0; s < steps; s++) {
        product64<col_major>(G, X, X, X, 1, 0, scratch[WARP]);
        product64<row_major>(X, G, X, X, -0.5f, 1.5f, scratch[WARP]);
    }
    for (int e = threadIdx.x; e < 512; e += 128)
        out[blockIdx.x * 512 + e] = *(uint4 *)&X[e / 8][e % 8 * 8];
}

// The derivatives of a field along the three axes of spectral elements of 8 x 8 x 8 points, on the
// FP64 tensor cores. A warp takes an element, straight from global memory.
KERNEL element_gradient_wmma(const double *u, const double *D, double *du, int elements)
{
    const int e = THREAD / 32;
    if (e >= elements)
        return;
    fragment<matrix_a, 8, 8, 4, double, row_major> left[2], a;
    fragment<matrix_b, 8, 8, 4, double, col_major> right[2];
    fragment<matrix_b, 8, 8, 4, double, row_major> b;
    for (int h = 0; h < 2; h++) {
        load_matrix_sync(left[h], D + 4 * h, 8);
        load_matrix_sync(right[h], D + 4 * h, 8);
    }
    u += (size_t)e * 512, du += (size_t)e * 1536;
    for (int slice = 0; slice < 8; slice++) {
        fragment<accumulator, 8, 8, 4, double> dx, dy, dz;
        fill_fragment(dx, 0), fill_fragment(dy, 0), fill_fragment(dz, 0);
        for (int h = 0; h < 2; h++) {
            load_matrix_sync(a, u + slice * 64 + 4 * h, 8);
            mma_sync(dx, a, right[h], dx);
            load_matrix_sync(b, u + slice * 64 + 32 * h, 8);
            mma_sync(dy, left[h], b, dy);
            load_matrix_sync(b, u + slice * 8 + 256 * h, 64);
            mma_sync(dz, left[h], b, dz);
        }
        store_matrix_sync(du + slice * 64, dx, 8, mem_row_major);
        store_matrix_sync(du + 512 + slice * 64, dy, 8, mem_row_major);
        store_matrix_sync(du + 1024 + slice * 8, dz, 64, mem_row_major);
    }
}

// Every eight tokens have their own weights, picked from a bank. Tiles of 8 x 32; the four warps
// of a block split the depth.
KERNEL picked_weights_wmma(const half *x, const half *bank, const int *picks, half *y, int n, int k)
{
    __shared__ __align__(32) float parts[4][2][8 * 32];
    const half *W = bank + ((size_t)picks[blockIdx.y] * n + blockIdx.x * 64) * k;
    fragment<accumulator, 8, 32, 16, float> sum[2];
    fill_fragment(sum[0], 0), fill_fragment(sum[1], 0);
#pragma unroll 2
    for (int p = WARP * k / 4; p < (WARP + 1) * k / 4; p += 16) {
        fragment<matrix_a, 8, 32, 16, half, row_major> a;
        load_matrix_sync(a, x + blockIdx.y * 8 * k + p, k);
        for (int j = 0; j < 2; j++) {
            fragment<matrix_b, 8, 32, 16, half, col_major> b;
            load_matrix_sync(b, W + j * 32 * k + p, k);
            mma_sync(sum[j], a, b, sum[j]);
        }
    }
    for (int j = 0; j < 2; j++)
        store_matrix_sync(parts[WARP][j], sum[j], 32, mem_row_major);
    __syncthreads();
    for (int e = threadIdx.x; e < 512; e += 128) {
        const int r = e / 64, c = e % 64;
        float total = 0;
        for (int w = 0; w < 4; w++)
            total += parts[w][c / 32][r * 32 + c % 32];
        y[(blockIdx.y * 8 + r) * n + blockIdx.x * 64 + c] = __float2half(total);
    }
}

// A protein model's pair update: out[i,j] = sum over k of a[i,k] b[j,k] for each
// channel, with the gates applied while staging. Sums in half precision; tiles of 96 x 96.
KERNEL __launch_bounds__(192)
    triangle_update_wmma(const uint4 *a, const uint4 *b, const uint4 *gate, half *out, int n)
{
    __shared__ __align__(32) half tiles[2][96][56];
    const size_t plane = (size_t)blockIdx.z * n * n;
    const int i0 = blockIdx.y * 96, j0 = blockIdx.x * 96, wi = WARP / 2 * 32, wj = WARP % 2 * 48;
    fragment<accumulator, 16, 16, 16, half> sum[2][3];
    for (int t = 0; t < 6; t++)
        fill_fragment(sum[t / 3][t % 3], __float2half(0));
    for (int k0 = 0; k0 < n; k0 += 48) {
        for (int e = threadIdx.x; e < 576; e += 192) {
            const size_t at = (plane + (i0 + e / 6) * n + k0) / 8 + e % 6;
            uint4 v = a[at];
            const uint4 g = gate[at];
            for (int h = 0; h < 4; h++)
                ((half2 *)&v)[h] *= ((const half2 *)&g)[h];
            *(uint4 *)&tiles[0][e / 6][e % 6 * 8] = v;
            *(uint4 *)&tiles[1][e / 6][e % 6 * 8] = b[(plane + (j0 + e / 6) * n + k0) / 8 + e % 6];
        }
        __syncthreads();
        for (int k = 0; k < 48; k += 16) {
            fragment<matrix_a, 16, 16, 16, half, row_major> left[2];
            fragment<matrix_b, 16, 16, 16, half, col_major> right;
            for (int i = 0; i < 2; i++)
                load_matrix_sync(left[i], &tiles[0][wi + 16 * i][k], 56);
            for (int j = 0; j < 3; j++) {
                load_matrix_sync(right, &tiles[1][wj + 16 * j][k], 56);
                for (int i = 0; i < 2; i++)
                    mma_sync(sum[i][j], left[i], right, sum[i][j]);
            }
        }
        __syncthreads();
    }
    for (int t = 0; t < 6; t++)
        store_matrix_sync(out + plane + (i0 + wi + t / 3 * 16) * n + j0 + wj + t % 3 * 16,
                          sum[t / 3][t % 3], n, mem_row_major);
}
