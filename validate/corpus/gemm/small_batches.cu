// Dense linear algebra on many small matrices at once.
#include "../common.cuh"

// (A + shift I)^-1 by Gauss-Jordan elimination in shared memory. The shift makes pivoting needless.
KERNEL dinvert_shifted(const double *A, double *inverse, double shift)
{
    constexpr int N = 24;
    __shared__ double M[N][N + 1];
    const int col = threadIdx.x, y = threadIdx.y, base = blockIdx.x * N * N;
    for (int row = y; row < N; row += 8)
        M[row][col] = A[base + row * N + col] + (row == col ? shift : 0);
    __syncthreads();
    for (int p = 0; p < N; p++) {
        const double scaled = (col == p ? 1 : M[p][col]) / M[p][p];
        double factor[3];
        for (int i = 0; i < 3; i++)
            factor[i] = M[y + 8 * i][p];
        __syncthreads();
        for (int i = 0; i < 3; i++) {
            const int row = y + 8 * i;
            M[row][col] = row == p ? scaled : (col == p ? 0 : M[row][col]) - factor[i] * scaled;
        }
        __syncthreads();
    }
    for (int row = y; row < N; row += 8)
        inverse[base + row * N + col] = M[row][col];
}

// QR of 64 x 12 matrices by modified Gram-Schmidt. A warp holds a matrix in its registers.
KERNEL sqr_gram_schmidt(const float2 *A, float2 *Q, float *R, int count)
{
    const int matrix = THREAD / 32;
    if (matrix >= count)
        return;
    float2 column[12];
    for (int j = 0; j < 12; j++)
        column[j] = A[(matrix * 12 + j) * 32 + LANE];
#pragma unroll
    for (int j = 0; j < 12; j++) {
        const float square = warp_sum(column[j].x * column[j].x + column[j].y * column[j].y);
        const float scale = rsqrtf(square);
        const float2 q = make_float2(column[j].x * scale, column[j].y * scale);
        float r = LANE == j ? square * scale : 0;
#pragma unroll
        for (int l = j + 1; l < 12; l++) {
            const float along = warp_sum(q.x * column[l].x + q.y * column[l].y);
            column[l].x -= along * q.x, column[l].y -= along * q.y;
            if (LANE == l)
                r = along;
        }
        Q[(matrix * 12 + j) * 32 + LANE] = q;
        if (LANE < 12)
            R[(matrix * 12 + j) * 12 + LANE] = r;
    }
}

// exp(A) of 6 x 6 matrices by Horner's rule, a thread for each. The batch is the innermost index.
KERNEL sexpm_interleaved(const float *__restrict__ A, float *E, int count, int terms)
{
    const int at = THREAD;
    if (at >= count)
        return;
    float a[6][6], e[6][6];
    for (int i = 0; i < 6; i++)
        for (int j = 0; j < 6; j++)
            a[i][j] = A[(i * 6 + j) * count + at], e[i][j] = i == j;
    for (int term = terms; term > 0; term--) {
        const float weight = 1.0f / term;
#pragma unroll
        for (int j = 0; j < 6; j++) {
            float product[6] = {};
            for (int p = 0; p < 6; p++)
                for (int i = 0; i < 6; i++)
                    product[i] += a[i][p] * e[p][j];
            for (int i = 0; i < 6; i++)
                e[i][j] = product[i] * weight + (i == j);
        }
    }
    for (int i = 0; i < 6; i++)
        for (int j = 0; j < 6; j++)
            E[(i * 6 + j) * count + at] = e[i][j];
}
