// Products of a matrix and a vector that read the matrix once.
#include "../common.cuh"

#include <cuda_fp8.h>

// y += A x from the lower triangle alone: a tile serves both its rows and its columns.
KERNEL dsymv_one_pass(const double *A, const double *x, double *y, int n)
{
    __shared__ double tile[64][65], xs[2][64];
    if (blockIdx.x > blockIdx.y)
        return;
    const int t = threadIdx.x, row0 = blockIdx.y * 64, col0 = blockIdx.x * 64;
    for (int r = threadIdx.y; r < 64; r += 4)
        tile[r][t] = col0 + t <= row0 + r ? A[(size_t)(row0 + r) * n + col0 + t] : 0;
    if (threadIdx.y < 2)
        xs[threadIdx.y][t] = x[(threadIdx.y ? row0 : col0) + t];
    __syncthreads();
    const int first = threadIdx.y % 2 * 32;
    double sum = 0;
    if (threadIdx.y < 2) {
        for (int c = first; c < first + 32; c++)
            sum += tile[t][c] * xs[0][c];
        atomicAdd(&y[row0 + t], sum);
    } else {
        for (int r = first; r < first + 32; r++)
            if (row0 + r != col0 + t)
                sum += tile[r][t] * xs[1][r];
        atomicAdd(&y[col0 + t], sum);
    }
}

// Weights in FP8 with a scale for each 128 x 128 block; sixteen lanes take a row.
KERNEL gemv_fp8_blocks(const uint4 *__restrict__ W, const float *__restrict__ scales,
                       const uint4 *__restrict__ x, half *y, int k)
{
    const int row = THREAD / 16;
    float sum = 0;
#pragma unroll 2
    for (int i = threadIdx.x % 16; i < k / 16; i += 16) {
        const uint4 w = W[(size_t)row * (k / 16) + i], in[2] = {x[2 * i], x[2 * i + 1]};
        half2 part = __float2half2_rn(0);
        for (int j = 0; j < 8; j++) {
            const half2 pair =
                __nv_cvt_fp8x2_to_halfraw2(((const __nv_fp8x2_storage_t *)&w)[j], __NV_E4M3);
            part = __hfma2(pair, ((const half2 *)in)[j], part);
        }
        sum += (__low2float(part) + __high2float(part)) * scales[row / 128 * (k / 128) + i / 8];
    }
    for (int d = 8; d > 0; d /= 2)
        sum += __shfl_down_sync(~0u, sum, d, 16);
    if (threadIdx.x % 16 == 0)
        y[row] = __float2half(sum);
}

// GEMVER's first half: B = A + u1 v1^T + u2 v2^T, and x += beta B^T y in the same pass.
KERNEL sgemver_update(const float *A, const float2 *u, const float2 *v, const float *y, float *B,
                      float *x, float beta, int m, int n, int rows)
{
    const int col = THREAD;
    if (col >= n)
        return;
    const float2 mine = v[col];
    float dot = 0;
    for (int r = blockIdx.y * rows; r < min(m, (blockIdx.y + 1) * rows); r++) {
        const float b = A[r * n + col] + u[r].x * mine.x + u[r].y * mine.y;
        B[r * n + col] = b;
        dot += b * y[r];
    }
    atomicAdd(&x[col], beta * dot);
}
