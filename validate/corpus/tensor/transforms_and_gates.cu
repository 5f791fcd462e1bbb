// Transforms, gated layers and residuals on wmma and mma.sync.
#include "../common.cuh"

#include <cuda_bf16.h>
#include <mma.h>

using namespace nvcuda::wmma;

// A complex DFT of 64 points as four real products. Signals are planar, and a warp takes 16.
KERNEL __launch_bounds__(256) dft64_wmma(const half *signals, const half *twiddles, float *power)
{
    __shared__ __align__(32) half F[2][64][72];
    for (int e = threadIdx.x; e < 1024; e += 256)
        *(uint4 *)&F[e / 512][e / 8 % 64][e % 8 * 8] = ((const uint4 *)twiddles)[e];
    __syncthreads();
    const size_t first = (blockIdx.x * 8 + WARP) * 16;
    fragment<matrix_a, 16, 16, 16, half, row_major> xr[4], xi[4];
    for (int p = 0; p < 4; p++) {
        load_matrix_sync(xr[p], signals + first * 128 + p * 16, 128);
        load_matrix_sync(xi[p], signals + first * 128 + 64 + p * 16, 128);
    }
    for (int col = 0; col < 64; col += 16) {
        fragment<accumulator, 16, 16, 16, float> rr, ii, im;
        fill_fragment(rr, 0), fill_fragment(ii, 0), fill_fragment(im, 0);
#pragma unroll
        for (int p = 0; p < 4; p++) {
            fragment<matrix_b, 16, 16, 16, half, row_major> fr, fi;
            load_matrix_sync(fr, &F[0][p * 16][col], 72);
            load_matrix_sync(fi, &F[1][p * 16][col], 72);
            mma_sync(rr, xr[p], fr, rr), mma_sync(im, xr[p], fi, im);
            mma_sync(ii, xi[p], fi, ii), mma_sync(im, xi[p], fr, im);
        }
        for (int i = 0; i < rr.num_elements; i++)
            rr.x[i] = (rr.x[i] - ii.x[i]) * (rr.x[i] - ii.x[i]) + im.x[i] * im.x[i];
        store_matrix_sync(power + first * 64 + col, rr, 64, mem_row_major);
    }
}

// A highway layer, y = x + sigmoid(x T) (relu(x H) - x). Tiles are 96 x 64, and a warp's 32 x 32.
KERNEL __launch_bounds__(192) highway_wmma(const __nv_bfloat16 *x, const __nv_bfloat16 *weights,
                                           const float *carried, float *y, int width)
{
    __shared__ __align__(32) __nv_bfloat16 Xs[96][72], Ws[2][64][72];
    const int row0 = blockIdx.y * 96, col0 = blockIdx.x * 64, wr = WARP / 2 * 32,
              wc = WARP % 2 * 32;
    fragment<accumulator, 16, 16, 16, float> sum[2][2][2];
    for (int i = 0; i < 8; i++)
        fill_fragment(sum[i / 4][i / 2 % 2][i % 2], 0);
    for (int k0 = 0; k0 < width; k0 += 64) {
        const int c = threadIdx.x % 8 * 8;
        for (int r = threadIdx.x / 8; r < 96; r += 24)
            copy_async16(&Xs[r][c], &x[(row0 + r) * width + k0 + c]);
        for (int r = threadIdx.x / 8; r < 128; r += 24)
            copy_async16(&Ws[r / 64][r % 64][c],
                         &weights[(r / 64 * width + k0 + r % 64) * width + col0 + c]);
        copies_end<0>();
        __syncthreads();
#pragma unroll
        for (int p = 0; p < 64; p += 16) {
            fragment<matrix_a, 16, 16, 16, __nv_bfloat16, row_major> a[2];
            fragment<matrix_b, 16, 16, 16, __nv_bfloat16, row_major> b;
            for (int i = 0; i < 2; i++)
                load_matrix_sync(a[i], &Xs[wr + i * 16][p], 72);
            for (int w = 0; w < 2; w++)
                for (int j = 0; j < 2; j++) {
                    load_matrix_sync(b, &Ws[w][p][wc + j * 16], 72);
                    for (int i = 0; i < 2; i++)
                        mma_sync(sum[w][i][j], a[i], b, sum[w][i][j]);
                }
        }
        __syncthreads();
    }
#pragma unroll
    for (int tile = 0; tile < 4; tile++) {
        const int i = tile / 2, j = tile % 2,
                  at = (row0 + wr + i * 16) * width + col0 + wc + j * 16;
        fragment<accumulator, 16, 16, 16, float> out;
        load_matrix_sync(out, carried + at, width, mem_row_major);
        for (int e = 0; e < out.num_elements; e++)
            out.x[e] +=
                __fdividef(fmaxf(sum[0][i][j].x[e], 0) - out.x[e], 1 + __expf(-sum[1][i][j].x[e]));
        store_matrix_sync(y + at, out, width, mem_row_major);
    }
}

// A projection whose epilogue rotates neighbouring columns by their token's angles. Tiles are
// 128 x 64, in a ring of three stages.
KERNEL __launch_bounds__(128) linear_rotary_mma(const half *x, const half *weights,
                                                const float2 *angles, half2 *out, int n, int k)
{
    __shared__ __align__(16) half tiles[3][192][40];
    const int row0 = blockIdx.y * 128, col0 = blockIdx.x * 64, steps = k / 32;
    auto fetch = [&](int step) {
        if (step >= steps)
            return;
        const int r = threadIdx.x / 4, c = threadIdx.x % 4 * 8;
        for (int i = 0; i < 128; i += 32)
            copy_async16(&tiles[step % 3][r + i][c], &x[(row0 + r + i) * k + step * 32 + c]);
        for (int i = 0; i < 64; i += 32)
            copy_async16(&tiles[step % 3][128 + r + i][c],
                         &weights[(col0 + r + i) * k + step * 32 + c]);
    };
    float sum[2][8][4] = {};
    fetch(0);
    copies_end<1>();
    fetch(1);
    for (int step = 0; step < steps; step++) {
        copies_end<1>();
        __syncthreads();
        fetch(step + 2);
#pragma unroll
        for (int p = 0; p < 32; p += 16) {
            unsigned a[2][4], b[4];
            for (int i = 0; i < 2; i++)
                load_matrices(a[i],
                              &tiles[step % 3][WARP * 32 + i * 16 + LANE % 16][p + LANE / 16 * 8]);
#pragma unroll
            for (int j = 0; j < 8; j += 2) {
                load_matrices(b, &tiles[step % 3][128 + j * 8 + LANE % 16][p + LANE / 16 * 8]);
                for (int i = 0; i < 2; i++) {
                    MMA("m16n8k16.row.col.f32.f16.f16.f32", "+f", sum[i][j], a[i], b[0], b[2]);
                    MMA("m16n8k16.row.col.f32.f16.f16.f32", "+f", sum[i][j + 1], a[i], b[1], b[3]);
                }
            }
        }
    }
#pragma unroll
    for (int i = 0; i < 4; i++)
#pragma unroll
        for (int j = 0; j < 8; j++) {
            const int row = row0 + WARP * 32 + i * 8 + LANE / 4, pair = j * 4 + LANE % 4;
            const float2 turn = angles[row * 32 + pair];
            const float u = sum[i / 2][j][i % 2 * 2], v = sum[i / 2][j][i % 2 * 2 + 1];
            out[(row * n + col0) / 2 + pair] =
                __floats2half2_rn(u * turn.x - v * turn.y, u * turn.y + v * turn.x);
        }
}

// Each row's squared error in a factorisation R = U V^T of rank 32, in TF32, straight from global
// memory. A warp keeps 16 rows of U and walks over a slice of the columns.
KERNEL factor_residual_mma(const unsigned *__restrict__ U, const unsigned *__restrict__ V,
                           const half2 *__restrict__ R, float *errors, int n, int slice)
{
    const int row = THREAD / 32 * 16 + LANE / 4, q = LANE % 4;
    unsigned a[4][4];
    for (int p = 0; p < 4; p++)
        for (int i = 0; i < 4; i++)
            a[p][i] = U[(row + i % 2 * 8) * 32 + p * 8 + i / 2 * 4 + q];
    float error[2] = {};
#pragma unroll 4
    for (int c = 0; c < slice; c += 8) {
        const int col = blockIdx.y * slice + c;
        const unsigned *v = &V[(col + LANE / 4) * 32 + q];
        float d[4] = {};
        for (int p = 0; p < 4; p++)
            MMA("m16n8k8.row.col.f32.tf32.tf32.f32", "+f", d, a[p], v[p * 8], v[p * 8 + 4]);
        for (int h = 0; h < 2; h++) {
            const float2 r = __half22float2(R[((row + h * 8) * n + col) / 2 + q]);
            const float u = r.x - d[2 * h], w = r.y - d[2 * h + 1];
            error[h] += u * u + w * w;
        }
    }
    for (int h = 0; h < 2; h++) {
        error[h] += __shfl_xor_sync(~0u, error[h], 1);
        error[h] += __shfl_xor_sync(~0u, error[h], 2);
        if (q == 0)
            errors[(row + h * 8) * gridDim.y + blockIdx.y] = error[h];
    }
}
