// The products and solves inside dense factorisations.
#include "../common.cuh"

// Both operands were packed in panels beforehand, and go straight to registers.
KERNEL sgemm_packed_panels(const float4 *A, const float4 *B, float *C, int n, int k)
{
    const int panel = blockIdx.y * 4 + WARP;
    A += panel * k * 3;
    B += blockIdx.x * k * 32 + LANE;
    float sum[12][4] = {};
#pragma unroll 4
    for (int i = 0; i < k; i++) {
        float a[12], b[4];
        for (int j = 0; j < 3; j++)
            ((float4 *)a)[j] = __ldg(A + i * 3 + j);
        *(float4 *)b = __ldg(B + i * 32);
        for (int r = 0; r < 12; r++)
            for (int c = 0; c < 4; c++)
                sum[r][c] += a[r] * b[c];
    }
    for (int r = 0; r < 12; r++)
        for (int c = 0; c < 4; c++)
            C[(panel * 12 + r) * n + blockIdx.x * 128 + c * 32 + LANE] = sum[r][c];
}

// L X = B for a batch of triangles of order 32, a thread to a right-hand side.
KERNEL strsm_batched(const float *L, const float *B, float *X, int sides)
{
    __shared__ float l[32][32];
    for (int i = threadIdx.x; i < 1024; i += blockDim.x)
        l[i / 32][i % 32] = L[blockIdx.x * 1024 + i] + (i / 32 == i % 32 ? 4 : 0);
    __syncthreads();
    if (threadIdx.x >= sides)
        return;
    const int first = blockIdx.x * 32 * sides + threadIdx.x;
    float x[32];
#pragma unroll
    for (int r = 0; r < 32; r++) {
        float rest = B[first + r * sides];
#pragma unroll
        for (int c = 0; c < r; c++)
            rest -= l[r][c] * x[c];
        X[first + r * sides] = x[r] = rest / l[r][r];
    }
}

// Cholesky factors of small matrices with a ridge added, a warp to each.
KERNEL dpotrf_warps(const double *A, double *L, int order, int count, double ridge)
{
    __shared__ double held[4][28][29];
    const int matrix = THREAD / 32, row = LANE;
    if (matrix >= count)
        return;
    auto a = held[WARP];
    for (int i = LANE; i < order * order; i += 32)
        a[i / order][i % order] = A[matrix * order * order + i];
    __syncwarp();
    for (int j = 0; j < order; j++) {
        double rest = 0;
        if (row >= j && row < order) {
            rest = a[row][j] + (row == j ? ridge : 0);
            for (int i = 0; i < j; i++)
                rest -= a[row][i] * a[j][i];
        }
        const double pivot = sqrt(__shfl_sync(~0u, rest, j));
        if (row < order)
            a[row][j] = row >= j ? rest / pivot : 0;
        __syncwarp();
    }
    for (int r = 0; r < order && LANE < order; r++)
        L[(matrix * order + r) * order + LANE] = a[r][LANE];
}

// Applies I - tau v v' to a matrix stored by columns, a block to a column.
KERNEL dlarf_columns(const double *v, const double *A, double *out, int rows, double tau)
{
    __shared__ double part[256];
    const size_t first = (size_t)blockIdx.x * rows;
    double dot = 0;
    for (int i = threadIdx.x; i < rows; i += blockDim.x)
        dot += v[i] * A[first + i];
    part[threadIdx.x] = dot;
    __syncthreads();
    for (int half = blockDim.x / 2; half > 0; half /= 2) {
        if (threadIdx.x < half)
            part[threadIdx.x] += part[threadIdx.x + half];
        __syncthreads();
    }
    for (int i = threadIdx.x; i < rows; i += blockDim.x)
        out[first + i] = A[first + i] - tau * part[0] * v[i];
}

// A Kronecker product (P x Q) by a batch of vectors, as P X Q' with X of 20 by 20.
KERNEL dkron_apply(const double *P, const double *Q, const double *X, double *Y, int count)
{
    __shared__ double p[20][20], q[20][21], x[20][20], t[20][20];
    const int c = threadIdx.x, r = threadIdx.y;
    p[r][c] = P[r * 20 + c];
    q[r][c] = Q[r * 20 + c];
    for (int item = blockIdx.x; item < count; item += gridDim.x) {
        x[r][c] = X[item * 400 + r * 20 + c];
        __syncthreads();
        double sum = 0;
        for (int i = 0; i < 20; i++)
            sum += p[r][i] * x[i][c];
        t[r][c] = sum;
        __syncthreads();
        sum = 0;
        for (int i = 0; i < 20; i++)
            sum += t[r][i] * q[c][i];
        Y[item * 400 + r * 20 + c] = sum;
    }
}

// The lower tiles of A B' + B A', as in a reduction to tridiagonal form. Stored by columns.
KERNEL ssyr2k_tiles(const float *A, const float *B, float *C, int n, int k)
{
    if (blockIdx.y > blockIdx.x)
        return;
    __shared__ float held[4][8][96];
    const int tx = threadIdx.x % 16, ty = threadIdx.x / 16, i0 = blockIdx.x * 96,
              j0 = blockIdx.y * 96;
    float sum[6][6] = {};
    for (int k0 = 0; k0 < k; k0 += 8) {
        for (int i = LANE; i < 96; i += 32) {
            const int at = (k0 + WARP) * n + i;
            held[0][WARP][i] = A[at + i0];
            held[1][WARP][i] = B[at + i0];
            held[2][WARP][i] = A[at + j0];
            held[3][WARP][i] = B[at + j0];
        }
        __syncthreads();
#pragma unroll
        for (int s = 0; s < 8; s++)
#pragma unroll
            for (int j = 0; j < 6; j++)
#pragma unroll
                for (int i = 0; i < 6; i++) {
                    sum[j][i] += held[0][s][tx + 16 * i] * held[3][s][ty * 6 + j];
                    sum[j][i] += held[1][s][tx + 16 * i] * held[2][s][ty * 6 + j];
                }
        __syncthreads();
    }
#pragma unroll
    for (int j = 0; j < 6; j++)
#pragma unroll
        for (int i = 0; i < 6; i++)
            if (i0 + tx + 16 * i >= j0 + ty * 6 + j)
                C[(j0 + ty * 6 + j) * n + i0 + tx + 16 * i] = sum[j][i];
}

// One of Strassen's seven products, (A11 + A22)(B11 + B22), added to both C11 and C22.
KERNEL sgemm_strassen_term(const float *A, const float *B, float *C, int m, int n, int k)
{
    __shared__ float a[16][68], b[16][128];
    const int tx = threadIdx.x % 16, ty = threadIdx.x / 16, row = blockIdx.y * 64,
              col = blockIdx.x * 128;
    const float *A22 = A + m * 2 * k + k, *B22 = B + k * 2 * n + n;
    float sum[8][8] = {};
    for (int k0 = 0; k0 < k; k0 += 16) {
        for (int r = 0; r < 64; r += 8) {
            const int at = (row + r + ty) * 2 * k + k0 + tx;
            a[tx][r + ty] = A[at] + A22[at];
        }
        for (int s = 0; s < 16; s++) {
            const int at = (k0 + s) * 2 * n + col + threadIdx.x;
            b[s][threadIdx.x] = B[at] + B22[at];
        }
        __syncthreads();
#pragma unroll 4
        for (int s = 0; s < 16; s++)
#pragma unroll
            for (int r = 0; r < 8; r++)
#pragma unroll
                for (int c = 0; c < 8; c++)
                    sum[r][c] += a[s][ty * 8 + r] * b[s][tx + 16 * c];
        __syncthreads();
    }
#pragma unroll
    for (int r = 0; r < 8; r++)
#pragma unroll
        for (int c = 0; c < 8; c++) {
            float *to = C + (row + ty * 8 + r) * 2 * n + col + tx + 16 * c;
            atomicAdd(to, sum[r][c]);
            atomicAdd(to + m * 2 * n + n, sum[r][c]);
        }
}
