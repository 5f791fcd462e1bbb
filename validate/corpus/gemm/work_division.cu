// Matrix products that divide their work among blocks and warps in unusual ways.
#include "../common.cuh"

// Stream-K: every block takes an equal share of all (tile, step) pairs, and adds what it has to C
// whenever it leaves a tile. Tiles are 64 x 128, and a step is 16 deep.
KERNEL __launch_bounds__(256)
    sgemm_stream_k(const float *A, const float *B, float *C, int m, int n, int k)
{
    __shared__ __align__(16) float As[16][68], Bs[16][128];
    const int steps = k / 16, across = n / 128, total = m / 64 * across * steps;
    const int end = (long long)total * (blockIdx.x + 1) / gridDim.x;
    int at = (long long)total * blockIdx.x / gridDim.x;
    while (at < end) {
        const int tile = at / steps, stop = min(end, (tile + 1) * steps);
        const int row0 = tile / across * 64, col0 = tile % across * 128;
        const bool whole = stop - at == steps;
        float sum[8][4] = {};
        for (; at < stop; at++) {
            const int k0 = (at - tile * steps) * 16, r = threadIdx.x / 4, c = threadIdx.x % 4 * 4;
            const float4 a = *(const float4 *)&A[(row0 + r) * k + k0 + c];
            As[c][r] = a.x, As[c + 1][r] = a.y, As[c + 2][r] = a.z, As[c + 3][r] = a.w;
            for (int i = 0; i < 16; i += 8)
                *(float4 *)&Bs[WARP + i][LANE * 4] =
                    *(const float4 *)&B[(k0 + WARP + i) * n + col0 + LANE * 4];
            __syncthreads();
#pragma unroll
            for (int p = 0; p < 16; p++)
                for (int i = 0; i < 8; i++)
                    for (int j = 0; j < 4; j++)
                        sum[i][j] += As[p][WARP * 8 + i] * Bs[p][LANE + j * 32];
            __syncthreads();
        }
#pragma unroll
        for (int i = 0; i < 8; i++)
#pragma unroll
            for (int j = 0; j < 4; j++) {
                float *to = &C[(row0 + WARP * 8 + i) * n + col0 + LANE + j * 32];
                if (whole)
                    *to += sum[i][j];
                else
                    atomicAdd(to, sum[i][j]);
            }
    }
}

// A group of products, each of its own size within slots of `pitch` x `pitch`.
KERNEL sgemm_ragged_group(const int3 *sizes, const float *A, const float *B, float *C, int pitch)
{
    __shared__ float As[48][13], Bs[12][48];
    const int3 size = sizes[blockIdx.z];
    const int row0 = blockIdx.y * 48, col0 = blockIdx.x * 48;
    if (row0 >= size.x || col0 >= size.y)
        return;
    const size_t slot = (size_t)blockIdx.z * pitch * pitch;
    A += slot, B += slot, C += slot;
    const int tx = threadIdx.x % 16, ty = threadIdx.x / 16;
    float sum[6][3] = {};
    for (int k0 = 0; k0 < size.z; k0 += 12) {
        for (int e = threadIdx.x; e < 576; e += 128) {
            const int r = e / 12, p = e % 12, q = e / 48, c = e % 48;
            As[r][p] = row0 + r < size.x && k0 + p < size.z ? A[(row0 + r) * pitch + k0 + p] : 0;
            Bs[q][c] = k0 + q < size.z && col0 + c < size.y ? B[(k0 + q) * pitch + col0 + c] : 0;
        }
        __syncthreads();
        for (int p = 0; p < 12; p++)
            for (int i = 0; i < 6; i++)
                for (int j = 0; j < 3; j++)
                    sum[i][j] += As[ty * 6 + i][p] * Bs[p][tx + 16 * j];
        __syncthreads();
    }
    for (int i = 0; i < 6; i++)
        for (int j = 0; j < 3; j++)
            if (row0 + ty * 6 + i < size.x && col0 + tx + 16 * j < size.y)
                C[(row0 + ty * 6 + i) * pitch + col0 + tx + 16 * j] = sum[i][j];
}

// Sliced-K, C = A^T B: eight warps compute the same 32 x 32 tile from different parts of the depth,
// with no barrier until they add their tiles up.
KERNEL __launch_bounds__(256)
    sgemm_warp_slices(const float *__restrict__ A, const float *__restrict__ B, float *C, int m,
                      int n, int k)
{
    __shared__ __align__(16) float space[8][1024];
    float *As = space[WARP], *Bs = As + 256;
    const int x = LANE % 8 * 4, y = LANE / 8;
    float sum[8][4] = {};
    for (int k0 = WARP * 8; k0 < k; k0 += 64) {
        for (int h = 0; h < 8; h += 4) {
            *(float4 *)&As[(y + h) * 32 + x] =
                *(const float4 *)&A[(k0 + y + h) * m + blockIdx.y * 32 + x];
            *(float4 *)&Bs[(y + h) * 32 + x] =
                *(const float4 *)&B[(k0 + y + h) * n + blockIdx.x * 32 + x];
        }
        __syncwarp();
#pragma unroll
        for (int p = 0; p < 8; p++)
            for (int i = 0; i < 8; i++)
                for (int j = 0; j < 4; j++)
                    sum[i][j] += As[p * 32 + y * 8 + i] * Bs[p * 32 + x + j];
        __syncwarp();
    }
    for (int i = 0; i < 8; i++)
        *(float4 *)&As[(y * 8 + i) * 32 + x] =
            make_float4(sum[i][0], sum[i][1], sum[i][2], sum[i][3]);
    __syncthreads();
    for (int e = threadIdx.x; e < 1024; e += 256) {
        float total = 0;
        for (int w = 0; w < 8; w++)
            total += space[w][e];
        C[(blockIdx.y * 32 + e / 32) * n + blockIdx.x * 32 + e % 32] = total;
    }
}

// D = (A B) C through a rank of 32: the block's 40 rows of A B never leave shared memory.
KERNEL sgemm_back_to_back(const float *A, const float *B, const float *C, float *D, int k, int n)
{
    __shared__ float As[40][32], middle[40][32];
    A += blockIdx.x * 40 * k;
    float sum[10] = {};
    for (int k0 = 0; k0 < k; k0 += 32) {
        for (int i = 0; i < 10; i++)
            As[WARP * 10 + i][LANE] = A[(WARP * 10 + i) * k + k0 + LANE];
        __syncwarp();
#pragma unroll 8
        for (int p = 0; p < 32; p++) {
            const float b = B[(k0 + p) * 32 + LANE];
            for (int i = 0; i < 10; i++)
                sum[i] += As[WARP * 10 + i][p] * b;
        }
        __syncwarp();
    }
    for (int i = 0; i < 10; i++)
        middle[WARP * 10 + i][LANE] = sum[i];
    __syncthreads();
    for (int col = threadIdx.x; col < n; col += blockDim.x) {
        float c[32];
        for (int p = 0; p < 32; p++)
            c[p] = C[p * n + col];
#pragma unroll 2
        for (int r = 0; r < 40; r++) {
            float d = 0;
            for (int p = 0; p < 32; p++)
                d += middle[r][p] * c[p];
            D[(blockIdx.x * 40 + r) * n + col] = d;
        }
    }
}

// A panel of 32 rows of A stays in shared memory at its full depth, while B streams past registers.
KERNEL sgemm_resident_panel(const float *__restrict__ A, const float4 *__restrict__ B, float4 *C,
                            int quads, int k)
{
    extern __shared__ __align__(16) float panel[];
    for (int r = WARP; r < 32; r += blockDim.x / 32)
        for (int p = LANE; p < k; p += 32)
            panel[p * 36 + r] = A[(blockIdx.x * 32 + r) * k + p];
    __syncthreads();
    const int row = threadIdx.x % 4 * 8;
    for (int q = threadIdx.x / 4; q < quads; q += blockDim.x / 4) {
        float4 sum[8] = {};
#pragma unroll 4
        for (int p = 0; p < k; p++) {
            const float4 b = B[p * quads + q];
            for (int i = 0; i < 8; i++) {
                const float a = panel[p * 36 + row + i];
                sum[i].x += a * b.x, sum[i].y += a * b.y, sum[i].z += a * b.z, sum[i].w += a * b.w;
            }
        }
        for (int i = 0; i < 8; i++)
            C[(blockIdx.x * 32 + row + i) * quads + q] = sum[i];
    }
}
