// Kernels that only move memory.

// Each thread copies 16 bytes.
extern "C" __global__ void copy_float4(const float4 *in, float4 *out, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n / 4)
        out[i] = in[i];
}

// Blocks of 32x8 threads each take a 32x32 tile in by rows and out by columns.
extern "C" __global__ void transpose_tiled(const float *in, float *out, int n)
{
    __shared__ float tile[32][33];
    const int x = threadIdx.x, left = blockIdx.x * 32, top = blockIdx.y * 32;
    for (int y = threadIdx.y; y < 32; y += 8)
        if (top + y < n && left + x < n)
            tile[y][x] = in[(top + y) * n + left + x];
    __syncthreads();
    for (int y = threadIdx.y; y < 32; y += 8)
        if (left + y < n && top + x < n)
            out[(left + y) * n + top + x] = tile[x][y];
}
