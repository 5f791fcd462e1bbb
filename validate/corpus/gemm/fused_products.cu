// Register-tiled products with other layouts, inner products and epilogues.
#include "../common.cuh"

// Winograd's inner product of 1968, which halves the multiplications, given the rows' and columns'
// own terms. B is transposed.
KERNEL sgemm_winograd_pairs(const float2 *A, const float2 *Bt, const float *row_terms,
                            const float *col_terms, float *C, int n, int pairs)
{
    __shared__ float2 As[80][9], Bs[64][9];
    const int tx = threadIdx.x, ty = threadIdx.y, t = ty * 16 + tx;
    const int row0 = blockIdx.y * 80, col0 = blockIdx.x * 64;
    float sum[5][4] = {};
    for (int p0 = 0; p0 < pairs; p0 += 8) {
        for (int r = t / 8; r < 80; r += 32)
            As[r][t % 8] = A[(row0 + r) * pairs + p0 + t % 8];
        for (int r = t / 8; r < 64; r += 32)
            Bs[r][t % 8] = Bt[(col0 + r) * pairs + p0 + t % 8];
        __syncthreads();
        for (int p = 0; p < 8; p++)
            for (int i = 0; i < 5; i++)
                for (int j = 0; j < 4; j++) {
                    const float2 a = As[ty + 16 * i][p], b = Bs[tx + 16 * j][p];
                    sum[i][j] += (a.x + b.y) * (a.y + b.x);
                }
        __syncthreads();
    }
    for (int i = 0; i < 5; i++)
        for (int j = 0; j < 4; j++) {
            const int row = row0 + ty + 16 * i, col = col0 + tx + 16 * j;
            C[row * n + col] = sum[i][j] - row_terms[row] - col_terms[col];
        }
}

static __device__ unsigned even_bits(unsigned x)
{
    x &= 0x5555;
    x = (x | x >> 1) & 0x3333;
    x = (x | x >> 2) & 0x0f0f;
    return (x | x >> 4) & 0xff;
}

// C = A B + beta C on matrices stored tile by tile; C's tiles of 80 x 48 are in Morton order.
KERNEL dgemm_morton_tiles(const double2 *A, const double2 *B, double *C, double beta, int steps)
{
    __shared__ __align__(16) double As[8][80], Bs[8][48];
    const int tx = threadIdx.x % 8, ty = threadIdx.x / 8;
    A += even_bits(blockIdx.x >> 1) * steps * 320;
    B += even_bits(blockIdx.x) * steps * 192;
    double sum[5][6] = {};
    for (int s = 0; s < steps; s++, A += 320, B += 192) {
        for (int e = threadIdx.x; e < 320; e += 128)
            ((double2 *)As)[e] = A[e];
        for (int e = threadIdx.x; e < 192; e += 128)
            ((double2 *)Bs)[e] = B[e];
        __syncthreads();
#pragma unroll 2
        for (int p = 0; p < 8; p++)
            for (int i = 0; i < 5; i++)
                for (int j = 0; j < 6; j++)
                    sum[i][j] =
                        fma(As[p][ty + 16 * i], Bs[p][tx * 2 + j / 2 * 16 + j % 2], sum[i][j]);
        __syncthreads();
    }
    double *tile = C + (size_t)blockIdx.x * 3840;
    for (int i = 0; i < 5; i++)
        for (int j = 0; j < 6; j++) {
            double &c = tile[(ty + 16 * i) * 48 + tx * 2 + j / 2 * 16 + j % 2];
            c = beta == 0 ? sum[i][j] : sum[i][j] + beta * c;
        }
}

// A^T B is never stored: each row keeps its greatest element and that element's column.
KERNEL sgemm_row_winners(const float *A, const float *B, unsigned long long *best, int m, int n,
                         int k)
{
    __shared__ __align__(16) float As[10][64], Bs[10][160];
    const int tx = threadIdx.x % 16, ty = threadIdx.x / 16;
    const int row0 = blockIdx.y * 64, col0 = blockIdx.x * 160;
    float sum[8][10] = {};
    for (int k0 = 0; k0 < k; k0 += 10) {
        for (int e = threadIdx.x; e < 160; e += 128)
            ((float4 *)As)[e] = *(const float4 *)&A[(k0 + e / 16) * m + row0 + e % 16 * 4];
        for (int e = threadIdx.x; e < 400; e += 128)
            ((float4 *)Bs)[e] = *(const float4 *)&B[(k0 + e / 40) * n + col0 + e % 40 * 4];
        __syncthreads();
#pragma unroll 5
        for (int p = 0; p < 10; p++)
            for (int j = 0; j < 10; j++)
                for (int i = 0; i < 8; i++)
                    sum[i][j] += As[p][ty * 8 + i] * Bs[p][tx * 10 + j];
        __syncthreads();
    }
#pragma unroll
    for (int i = 0; i < 8; i++) {
        float top = 0;
        int where = 0;
        for (int j = 0; j < 10; j++)
            if (sum[i][j] > top)
                top = sum[i][j], where = j;
        unsigned long long key =
            (unsigned long long)__float_as_uint(top) << 32 | (col0 + tx * 10 + where);
        for (int d = 8; d > 0; d /= 2)
            key = max(key, __shfl_xor_sync(~0u, key, d));
        if (tx == 0)
            atomicMax(&best[row0 + ty * 8 + i], key);
    }
}

// Fault tolerance: each thread carries a checksum row beside its 7 x 8 patch, and counts
// mismatches.
KERNEL sgemm_checksummed(const float *A, const float *B, float *C, int *faults, int n, int k)
{
    __shared__ __align__(16) float As[112][17], Bs[16][128];
    const int tx = threadIdx.x, ty = threadIdx.y;
    const int row0 = blockIdx.y * 112 + ty * 7, col0 = blockIdx.x * 128 + tx * 4;
    float sum[7][8] = {}, check[8] = {};
    for (int k0 = 0; k0 < k; k0 += 16) {
        for (int i = 0; i < 7; i++)
            As[ty * 7 + i][tx] = A[(row0 + i) * k + k0 + tx];
        for (int h = 0; h < 128; h += 64)
            *(float4 *)&Bs[ty][tx * 4 + h] = *(const float4 *)&B[(k0 + ty) * n + col0 + h];
        __syncthreads();
#pragma unroll 4
        for (int p = 0; p < 16; p++) {
            float b[8], column = 0;
            for (int j = 0; j < 8; j++)
                b[j] = Bs[p][tx * 4 + j / 4 * 64 + j % 4];
            for (int i = 0; i < 7; i++) {
                const float a = As[ty * 7 + i][p];
                column += a;
                for (int j = 0; j < 8; j++)
                    sum[i][j] += a * b[j];
            }
            for (int j = 0; j < 8; j++)
                check[j] += column * b[j];
        }
        __syncthreads();
    }
    int wrong = 0;
    for (int j = 0; j < 8; j++) {
        for (int i = 0; i < 7; i++)
            check[j] -= sum[i][j];
        wrong += fabsf(check[j]) > 1e-4f * k;
    }
    if (wrong)
        atomicAdd(faults, wrong);
    for (int i = 0; i < 7; i++)
        for (int h = 0; h < 2; h++) {
            const float *s = &sum[i][h * 4];
            *(float4 *)&C[(row0 + i) * n + col0 + h * 64] = make_float4(s[0], s[1], s[2], s[3]);
        }
}

// C[a,b,c,d] = sum over e, f of A[a,e,b,f] B[d,f,c,e], with no transposition first. Every extent
// but e's is 24. A block takes four values of a, and one of d.
KERNEL dcontract_four_indices(const double *A, const double *B, double *C, int ne)
{
    constexpr int N = 24;
    __shared__ double As[4][N][N + 1], Bs[N][N];
    const int c = threadIdx.x, y = threadIdx.y, d = blockIdx.x, a0 = blockIdx.y * 4;
    double sum[4][3] = {};
    for (int e = 0; e < ne; e++) {
        for (int i = y; i < N; i += 8) {
            for (int a = 0; a < 4; a++)
                As[a][i][c] = A[(((a0 + a) * ne + e) * N + i) * N + c];
            Bs[i][c] = B[((d * N + i) * N + c) * ne + e];
        }
        __syncthreads();
        for (int f = 0; f < N; f++)
            for (int a = 0; a < 4; a++)
                for (int i = 0; i < 3; i++)
                    sum[a][i] += As[a][y + 8 * i][f] * Bs[f][c];
        __syncthreads();
    }
    for (int a = 0; a < 4; a++)
        for (int i = 0; i < 3; i++)
            C[(((a0 + a) * N + y + 8 * i) * N + c) * N + d] = sum[a][i];
}
