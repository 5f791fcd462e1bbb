// Matrix products in which each thread keeps a tile of the result in registers.
#include "../common.cuh"

#include <cuda_bf16.h>

// A linear layer's gradients: dW = dY^T X in tiles of 128 x 96. The first column of blocks also
// sums dY for the bias.
KERNEL sgemm_tn_with_sums(const float *__restrict__ dY, const float *__restrict__ X, float *dW,
                          float *dbias, int m, int n, int k)
{
    __shared__ __align__(16) float Ys[8][128], Xs[8][96];
    const int t = threadIdx.x, tx = t % 12, ty = t / 12;
    const int row0 = blockIdx.y * 128, col0 = blockIdx.x * 96;
    float sum[8][8] = {}, bias = 0;
    for (int k0 = 0; k0 < k; k0 += 8) {
        for (int e = t; e < 256; e += 192)
            *(float4 *)&Ys[e / 32][e % 32 * 4] =
                *(const float4 *)&dY[(k0 + e / 32) * m + row0 + e % 32 * 4];
        *(float4 *)&Xs[t / 24][t % 24 * 4] =
            *(const float4 *)&X[(k0 + t / 24) * n + col0 + t % 24 * 4];
        __syncthreads();
#pragma unroll
        for (int p = 0; p < 8; p++)
            for (int i = 0; i < 8; i++)
                for (int j = 0; j < 8; j++)
                    sum[i][j] += Ys[p][ty * 8 + i] * Xs[p][j / 4 * 48 + tx * 4 + j % 4];
        if (blockIdx.x == 0 && t < 128)
            for (int p = 0; p < 8; p++)
                bias += Ys[p][t];
        __syncthreads();
    }
#pragma unroll
    for (int i = 0; i < 8; i++)
        for (int j = 0; j < 8; j += 4)
            *(float4 *)&dW[(row0 + ty * 8 + i) * n + col0 + j * 12 + tx * 4] =
                make_float4(sum[i][j], sum[i][j + 1], sum[i][j + 2], sum[i][j + 3]);
    if (blockIdx.x == 0 && t < 128)
        dbias[row0 + t] = bias;
}

// C = A diag(d) B^T, as in rebuilding a matrix from its singular vectors. Tiles are 64 x 96.
KERNEL dgemm_diagonal_between(const double *A, const double *d, const double *B, double *C, int n,
                              int k)
{
    __shared__ double As[64][9], Bs[96][9];
    const int tx = threadIdx.x, ty = threadIdx.y, t = ty * 16 + tx;
    const int row0 = blockIdx.y * 64, col0 = blockIdx.x * 96;
    double sum[4][6] = {};
    for (int k0 = 0; k0 < k; k0 += 8) {
        const int p = t % 8, r = t / 8;
        const double scale = d[k0 + p];
        for (int i = 0; i < 64; i += 32)
            As[r + i][p] = scale * A[(row0 + r + i) * k + k0 + p];
        for (int i = 0; i < 96; i += 32)
            Bs[r + i][p] = B[(col0 + r + i) * k + k0 + p];
        __syncthreads();
#pragma unroll
        for (int q = 0; q < 8; q++)
            for (int i = 0; i < 4; i++)
                for (int j = 0; j < 6; j++)
                    sum[i][j] += As[ty + 16 * i][q] * Bs[tx + 16 * j][q];
        __syncthreads();
    }
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 6; j++)
            C[(row0 + ty + 16 * i) * n + col0 + tx + 16 * j] = sum[i][j];
}

// Complex matrices whose real and imaginary parts lie in separate planes. Tiles are 32 x 64.
KERNEL cgemm_planar(const float *__restrict__ A, const float *__restrict__ B, float *C, int m,
                    int n, int k)
{
    __shared__ __align__(16) float As[2][32][16], Bs[2][16][64];
    const int t = threadIdx.x, tx = t % 16, ty = t / 16;
    const int row0 = blockIdx.y * 32, col0 = blockIdx.x * 64;
    float re[4][4] = {}, im[4][4] = {};
    for (int k0 = 0; k0 < k; k0 += 16) {
        for (int part = 0; part < 2; part++) {
            for (int i = 0; i < 32; i += 8)
                As[part][ty + i][tx] = A[(part * m + row0 + ty + i) * k + k0 + tx];
            for (int i = 0; i < 16; i += 8)
                *(float4 *)&Bs[part][ty + i][tx * 4] =
                    *(const float4 *)&B[(part * k + k0 + ty + i) * n + col0 + tx * 4];
        }
        __syncthreads();
#pragma unroll 4
        for (int p = 0; p < 16; p++)
            for (int i = 0; i < 4; i++)
                for (int j = 0; j < 4; j++) {
                    const float ar = As[0][ty * 4 + i][p], ai = As[1][ty * 4 + i][p];
                    const float br = Bs[0][p][tx * 4 + j], bi = Bs[1][p][tx * 4 + j];
                    re[i][j] = fmaf(ar, br, fmaf(-ai, bi, re[i][j]));
                    im[i][j] = fmaf(ar, bi, fmaf(ai, br, im[i][j]));
                }
        __syncthreads();
    }
    for (int i = 0; i < 4; i++) {
        float *to = &C[(row0 + ty * 4 + i) * n + col0 + tx * 4];
        *(float4 *)to = make_float4(re[i][0], re[i][1], re[i][2], re[i][3]);
        *(float4 *)(to + m * n) = make_float4(im[i][0], im[i][1], im[i][2], im[i][3]);
    }
}

// D = alpha (A B)^T + beta C, with the next step's operands fetched into registers.
KERNEL sgemm_transposed_result(const float *__restrict__ A, const float *__restrict__ B,
                               const float *__restrict__ C, float *D, int m, int n, int k,
                               float alpha, float beta)
{
    __shared__ __align__(16) float As[8][128], Bs[8][64];
    const int t = threadIdx.x, tx = t % 16, ty = t / 16;
    const int row0 = blockIdx.x * 128, col0 = blockIdx.y * 64;
    const float4 *a = (const float4 *)&A[(row0 + t) * k];
    const float4 *b = (const float4 *)&B[ty * n + col0 + tx * 4];
    float4 a0 = a[0], a1 = a[1], b0 = b[0];
    float sum[8][8] = {};
    for (int k0 = 8; k0 <= k; k0 += 8) {
        As[0][t] = a0.x, As[1][t] = a0.y, As[2][t] = a0.z, As[3][t] = a0.w;
        As[4][t] = a1.x, As[5][t] = a1.y, As[6][t] = a1.z, As[7][t] = a1.w;
        *(float4 *)&Bs[ty][tx * 4] = b0;
        __syncthreads();
        if (k0 < k)
            a0 = a[k0 / 4], a1 = a[k0 / 4 + 1], b0 = b[k0 / 4 * n];
#pragma unroll
        for (int p = 0; p < 8; p++)
            for (int j = 0; j < 8; j++)
                for (int i = 0; i < 8; i++)
                    sum[j][i] += As[p][i / 4 * 64 + tx * 4 + i % 4] * Bs[p][ty * 8 + j];
        __syncthreads();
    }
#pragma unroll
    for (int j = 0; j < 8; j++)
        for (int i = 0; i < 8; i += 4) {
            const int at = (col0 + ty * 8 + j) * m + row0 + i * 16 + tx * 4;
            const float4 c = *(const float4 *)&C[at];
            *(float4 *)&D[at] =
                make_float4(alpha * sum[j][i] + beta * c.x, alpha * sum[j][i + 1] + beta * c.y,
                            alpha * sum[j][i + 2] + beta * c.z, alpha * sum[j][i + 3] + beta * c.w);
        }
}

// The Manhattan distance of every row of A from every row of B. Tiles are 80 x 80.
KERNEL gemm_manhattan(const float *A, const float *B, float *C, int m, int n, int k)
{
    __shared__ float As[16][81], Bs[16][81];
    const int tx = threadIdx.x, ty = threadIdx.y, row0 = blockIdx.y * 80, col0 = blockIdx.x * 80;
    float sum[5][5] = {};
    for (int k0 = 0; k0 < k; k0 += 16) {
        for (int i = 0; i < 5; i++) {
            const int r = ty + 16 * i;
            As[tx][r] = row0 + r < m && k0 + tx < k ? A[(row0 + r) * k + k0 + tx] : 0;
            Bs[tx][r] = col0 + r < n && k0 + tx < k ? B[(col0 + r) * k + k0 + tx] : 0;
        }
        __syncthreads();
        for (int p = 0; p < 16; p++)
            for (int i = 0; i < 5; i++)
                for (int j = 0; j < 5; j++)
                    sum[i][j] += fabsf(As[p][ty + 16 * i] - Bs[p][tx + 16 * j]);
        __syncthreads();
    }
    for (int i = 0; i < 5; i++)
        for (int j = 0; j < 5; j++)
            if (row0 + ty + 16 * i < m && col0 + tx + 16 * j < n)
                C[(row0 + ty + 16 * i) * n + col0 + tx + 16 * j] = sum[i][j];
}

// 16-bit activations times 8-bit weights by dp2a, both with the depth innermost, and requantised.
KERNEL igemm_dp2a(const int2 *__restrict__ A, const int *__restrict__ B, short *C, int n, int quads,
                  int shift)
{
    __shared__ int2 As[64][17];
    __shared__ int Bs[128][17];
    const int row0 = blockIdx.y * 64, col0 = blockIdx.x * 128;
    const int q = threadIdx.x % 16, r = threadIdx.x / 16;
    int sum[8][4] = {};
    for (int q0 = 0; q0 < quads; q0 += 16) {
        for (int i = 0; i < 64; i += 16)
            As[r + i][q] = A[(row0 + r + i) * quads + q0 + q];
        for (int i = 0; i < 128; i += 16)
            Bs[r + i][q] = B[(col0 + r + i) * quads + q0 + q];
        __syncthreads();
#pragma unroll 8
        for (int p = 0; p < 16; p++)
            for (int i = 0; i < 8; i++)
                for (int j = 0; j < 4; j++) {
                    const int2 a = As[WARP * 8 + i][p];
                    const int b = Bs[LANE + 32 * j][p];
                    sum[i][j] = __dp2a_hi(a.y, b, __dp2a_lo(a.x, b, sum[i][j]));
                }
        __syncthreads();
    }
    for (int i = 0; i < 8; i++)
        for (int j = 0; j < 4; j++)
            C[(row0 + WARP * 8 + i) * n + col0 + LANE + 32 * j] =
                max(-32768, min(32767, sum[i][j] >> shift));
}

// Folds an adapter of rank 32 into bfloat16 weights: out = W + scale U V. Tiles are 64 x 128.
KERNEL gemm_merge_adapter(const __nv_bfloat162 *W, const float *U, const float *V,
                          __nv_bfloat162 *out, int n, float scale)
{
    __shared__ __align__(16) float Us[64][32], Vs[32][128];
    const int row0 = blockIdx.y * 64, col0 = blockIdx.x * 128;
    for (int e = threadIdx.x; e < 512; e += 256)
        ((float4 *)Us)[e] = ((const float4 *)U)[row0 * 8 + e];
    for (int p = WARP; p < 32; p += 8)
        *(float4 *)&Vs[p][LANE * 4] = *(const float4 *)&V[p * n + col0 + LANE * 4];
    __syncthreads();
    float sum[8][4] = {};
#pragma unroll 8
    for (int p = 0; p < 32; p++)
        for (int i = 0; i < 8; i++)
            for (int j = 0; j < 4; j++)
                sum[i][j] += Us[WARP * 8 + i][p] * Vs[p][j / 2 * 64 + LANE * 2 + j % 2];
    for (int i = 0; i < 8; i++)
        for (int j = 0; j < 2; j++) {
            const int at = ((row0 + WARP * 8 + i) * n + col0) / 2 + j * 32 + LANE;
            const float2 w = __bfloat1622float2(W[at]);
            out[at] =
                __floats2bfloat162_rn(w.x + scale * sum[i][2 * j], w.y + scale * sum[i][2 * j + 1]);
        }
}
