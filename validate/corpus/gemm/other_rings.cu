// Matrix products over other numbers than plain floats.
#include "../common.cuh"

// Kahan's compensated sum, with two rows to a thread.
KERNEL sgemm_compensated(const float *A, const float *B, float *C, int m, int n, int k)
{
    __shared__ float a[32][17], b[16][16];
    const int tx = threadIdx.x, ty = threadIdx.y;
    const int row = blockIdx.y * 32 + ty, col = blockIdx.x * 16 + tx;
    float sum[2] = {}, lost[2] = {};
    for (int k0 = 0; k0 < k; k0 += 16) {
        for (int r = 0; r < 2; r++)
            a[ty + 16 * r][tx] =
                row + 16 * r < m && k0 + tx < k ? A[(row + 16 * r) * k + k0 + tx] : 0;
        b[ty][tx] = k0 + ty < k && col < n ? B[(k0 + ty) * n + col] : 0;
        __syncthreads();
        for (int i = 0; i < 16; i++)
            for (int r = 0; r < 2; r++) {
                const float term = fmaf(a[ty + 16 * r][i], b[i][tx], -lost[r]),
                            next = sum[r] + term;
                lost[r] = (next - sum[r]) - term;
                sum[r] = next;
            }
        __syncthreads();
    }
    for (int r = 0; r < 2; r++)
        if (row + 16 * r < m && col < n)
            C[(row + 16 * r) * n + col] = sum[r];
}

// Modulo a prime of 29 bits, so that 32 products fit in 64 bits between reductions.
KERNEL gemm_mod_prime(const unsigned *A, const uint4 *B, uint4 *C, int m, int quads, int k,
                      unsigned prime)
{
    const int col = blockIdx.x * blockDim.x + threadIdx.x,
              row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= m || col >= quads)
        return;
    unsigned long long sum[4] = {};
    for (int k0 = 0; k0 < k; k0 += 32) {
        for (int i = k0; i < min(k, k0 + 32); i++) {
            const unsigned long long a = A[row * k + i];
            const uint4 b = B[i * quads + col];
            sum[0] += a * b.x;
            sum[1] += a * b.y;
            sum[2] += a * b.z;
            sum[3] += a * b.w;
        }
        for (int j = 0; j < 4; j++)
            sum[j] %= prime;
    }
    C[row * quads + col] = make_uint4(sum[0], sum[1], sum[2], sum[3]);
}

// Four parity shards of an erasure code: a product in GF(256), by tables of logarithms.
KERNEL gemm_galois(const unsigned char *tables, const unsigned char *log_matrix,
                   const unsigned *data, unsigned *parity, int shards, int words)
{
    __shared__ unsigned char logs[256], powers[512];
    for (int i = threadIdx.x; i < 768; i += blockDim.x)
        (i < 256 ? logs[i] : powers[i - 256]) = tables[i];
    __syncthreads();
    for (int w = THREAD; w < words; w += gridDim.x * blockDim.x) {
        unsigned sum[4] = {};
        for (int s = 0; s < shards; s++) {
            const unsigned word = data[s * words + w];
            for (int shift = 0; shift < 32; shift += 8) {
                const int byte = word >> shift & 255;
                if (byte)
                    for (int p = 0; p < 4; p++)
                        sum[p] ^= powers[logs[byte] + log_matrix[p * shards + s]] << shift;
            }
        }
        for (int p = 0; p < 4; p++)
            parity[p * words + w] = sum[p];
    }
}

// Quaternions, 4 by 3 to a thread.
KERNEL gemm_quaternions(const float4 *A, const float4 *B, float4 *C, int n, int k)
{
    __shared__ float4 a[32][8], b[8][48];
    const int tx = threadIdx.x % 16, ty = threadIdx.x / 16;
    A += blockIdx.y * 32 * k;
    B += blockIdx.x * 48;
    float4 sum[4][3] = {};
    for (int k0 = 0; k0 < k; k0 += 8) {
        for (int i = threadIdx.x; i < 256; i += 128)
            a[i / 8][i % 8] = A[i / 8 * k + k0 + i % 8];
        for (int i = threadIdx.x; i < 384; i += 128)
            b[i / 48][i % 48] = B[(k0 + i / 48) * n + i % 48];
        __syncthreads();
#pragma unroll 2
        for (int i = 0; i < 8; i++)
#pragma unroll
            for (int r = 0; r < 4; r++)
#pragma unroll
                for (int c = 0; c < 3; c++) {
                    const float4 p = a[ty * 4 + r][i], q = b[i][tx + 16 * c];
                    float4 &s = sum[r][c];
                    s.w = s.w + p.w * q.w - p.x * q.x - p.y * q.y - p.z * q.z;
                    s.x = s.x + p.w * q.x + p.x * q.w + p.y * q.z - p.z * q.y;
                    s.y = s.y + p.w * q.y - p.x * q.z + p.y * q.w + p.z * q.x;
                    s.z = s.z + p.w * q.z + p.x * q.y - p.y * q.x + p.z * q.w;
                }
        __syncthreads();
    }
    for (int r = 0; r < 4; r++)
        for (int c = 0; c < 3; c++)
            C[(blockIdx.y * 32 + ty * 4 + r) * n + blockIdx.x * 48 + tx + 16 * c] = sum[r][c];
}

// The weights are indices into a palette of 256 floats, looked up as a tile is staged.
KERNEL sgemm_palette(const float *A, const uchar4 *B, const float *palette, float *C, int n, int k)
{
    __shared__ float colours[256], a[40][32];
    __shared__ float4 b[32][32];
    colours[threadIdx.x] = palette[threadIdx.x];
    __syncthreads();
    float4 sum[5] = {};
    for (int k0 = 0; k0 < k; k0 += 32) {
        for (int r = WARP; r < 40; r += 8)
            a[r][LANE] = A[(blockIdx.y * 40 + r) * k + k0 + LANE];
        for (int r = WARP; r < 32; r += 8) {
            const uchar4 code = B[(k0 + r) * (n / 4) + blockIdx.x * 32 + LANE];
            b[r][LANE] = {colours[code.x], colours[code.y], colours[code.z], colours[code.w]};
        }
        __syncthreads();
        for (int i = 0; i < 32; i++) {
            const float4 w = b[i][LANE];
            for (int r = 0; r < 5; r++) {
                const float x = a[WARP * 5 + r][i];
                sum[r] = {sum[r].x + x * w.x, sum[r].y + x * w.y, sum[r].z + x * w.z,
                          sum[r].w + x * w.w};
            }
        }
        __syncthreads();
    }
    for (int r = 0; r < 5; r++)
        ((float4 *)(C + (blockIdx.y * 40 + WARP * 5 + r) * n))[blockIdx.x * 32 + LANE] = sum[r];
}
