// Products with matrices that have a structure, and so are stored in part.
#include "../common.cuh"

// A band matrix, stored by rows of 2 reach + 1, times a dense one. A thread makes four columns.
KERNEL sgbmm_rows(const float *band, const float4 *B, float4 *C, int m, int quads, int reach)
{
    const int col = THREAD, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= quads)
        return;
    float4 sum = {};
    for (int p = max(row - reach, 0); p <= min(row + reach, m - 1); p++) {
        const float a = band[row * (2 * reach + 1) + p - row + reach];
        const float4 b = B[p * quads + col];
        sum.x += a * b.x, sum.y += a * b.y, sum.z += a * b.z, sum.w += a * b.w;
    }
    C[row * quads + col] = sum;
}

// A Hankel matrix, H[i][p] = series[i + p], times a dense one. A thread makes 12 rows of 2 columns.
KERNEL dgemm_hankel(const double *__restrict__ series, const double2 *__restrict__ B, double2 *C,
                    int pairs, int k)
{
    extern __shared__ double window[];
    const int row0 = blockIdx.y * 48, col = blockIdx.x * 32 + LANE;
    for (int i = threadIdx.x; i < k + 47; i += blockDim.x)
        window[i] = series[row0 + i];
    __syncthreads();
    double2 sum[12] = {};
#pragma unroll 4
    for (int p = 0; p < k; p++) {
        const double2 b = B[p * pairs + col];
        for (int i = 0; i < 12; i++) {
            const double h = window[WARP * 12 + i + p];
            sum[i].x += h * b.x, sum[i].y += h * b.y;
        }
    }
    for (int i = 0; i < 12; i++)
        C[(row0 + WARP * 12 + i) * pairs + col] = sum[i];
}

// A keeps two of every eight weights, with their places in the two halves of a byte.
KERNEL __launch_bounds__(512)
    sgemm_two_of_eight(const float2 *__restrict__ values, const unsigned char *__restrict__ places,
                       const float *__restrict__ B, float *C, int n, int groups)
{
    __shared__ float4 Bs[64][32];
    __shared__ float2 kept[64][8];
    __shared__ unsigned char where[64][8];
    const int row0 = blockIdx.y * 64, col = blockIdx.x * 128 + LANE * 4;
    const int r = threadIdx.x / 8, c = threadIdx.x % 8;
    float4 sum[4] = {};
    for (int g0 = 0; g0 < groups; g0 += 8) {
        kept[r][c] = values[(row0 + r) * groups + g0 + c];
        where[r][c] = places[(row0 + r) * groups + g0 + c];
        for (int p = 0; p < 64; p += 16)
            Bs[p + WARP][LANE] = *(const float4 *)&B[(g0 * 8 + p + WARP) * n + col];
        __syncthreads();
        for (int g = 0; g < 8; g++)
            for (int i = 0; i < 4; i++) {
                const float2 a = kept[WARP * 4 + i][g];
                const int at = where[WARP * 4 + i][g];
                const float4 u = Bs[g * 8 + (at & 7)][LANE], v = Bs[g * 8 + (at >> 4 & 7)][LANE];
                sum[i].x += a.x * u.x + a.y * v.x, sum[i].y += a.x * u.y + a.y * v.y;
                sum[i].z += a.x * u.z + a.y * v.z, sum[i].w += a.x * u.w + a.y * v.w;
            }
        __syncthreads();
    }
    for (int i = 0; i < 4; i++)
        *(float4 *)&C[(row0 + WARP * 4 + i) * n + col] = sum[i];
}

// A lower triangle, packed by rows, times a complex vector. A block makes one element.
KERNEL ztpmv_rows(const double2 *packed, const double2 *x, double2 *y)
{
    __shared__ double2 parts[32];
    const int row = blockIdx.x;
    packed += (size_t)row * (row + 1) / 2;
    double re = 0, im = 0;
    for (int p = threadIdx.x; p <= row; p += blockDim.x) {
        const double2 a = packed[p], b = x[p];
        re += a.x * b.x - a.y * b.y;
        im += a.x * b.y + a.y * b.x;
    }
    re = warp_sum(re), im = warp_sum(im);
    if (LANE == 0)
        parts[WARP] = make_double2(re, im);
    __syncthreads();
    if (threadIdx.x == 0) {
        for (int w = 1; w < blockDim.x / 32; w++)
            re += parts[w].x, im += parts[w].y;
        y[row] = make_double2(re, im);
    }
}

// C = A B - B A, with a thread for each element and no shared memory.
KERNEL sgemm_commutator(const float *A, const float *B, float *C, int n)
{
    const int col = THREAD, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= n || col >= n)
        return;
    float sum = 0;
    for (int p = 0; p < n; p++)
        sum += A[row * n + p] * B[p * n + col] - B[row * n + p] * A[p * n + col];
    C[row * n + col] = sum;
}
