#include <cuda_fp16.h>
#include <mma.h>
using namespace nvcuda::wmma;

// Each thread takes two numbers through `steps` multiply-adds.
__global__ void in_fp32(float2 *x, int steps)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float2 v = x[i];
    for (int k = 0; k < steps; k++)
        v = make_float2(v.x * v.x - 0.25f, v.y * v.y - 0.25f);
    x[i] = v;
}

// Both numbers fit in one register, and one instruction serves both.
__global__ void in_fp16(half2 *x, int steps)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    half2 v = x[i], c = __float2half2_rn(-0.25f);
    for (int k = 0; k < steps; k++)
        v = __hfma2(v, v, c);
    x[i] = v;
}

// C (n x n) = A (n x depth) * B (depth x n). A block of 16x16 threads computes a 16x16 tile.
__global__ void fp32_pipe(const half *A, const half *B, float *C, int n, int depth)
{
    __shared__ float a[16][16], b[16][16];
    int x = threadIdx.x, y = threadIdx.y, col = blockIdx.x * 16 + x, row = blockIdx.y * 16 + y;
    float sum = 0.0f;
    for (int t = 0; t < depth; t += 16) {
        a[y][x] = __half2float(A[row * depth + t + x]);
        b[y][x] = __half2float(B[(t + y) * n + col]);
        __syncthreads();
        for (int k = 0; k < 16; k++)
            sum += a[y][k] * b[k][x];
        __syncthreads();
    }
    C[row * n + col] = sum;
}

// One warp computes the same tile. Its lanes hold each fragment between them.
__global__ void tensor_cores(const half *A, const half *B, float *C, int n, int depth)
{
    int col = blockIdx.x * 16, row = blockIdx.y * 16;
    fragment<matrix_a, 16, 16, 16, half, row_major> a;
    fragment<matrix_b, 16, 16, 16, half, row_major> b;
    fragment<accumulator, 16, 16, 16, float> sum;
    fill_fragment(sum, 0.0f);
    for (int t = 0; t < depth; t += 16) {
        load_matrix_sync(a, &A[row * depth + t], depth);
        load_matrix_sync(b, &B[t * n + col], n);
        mma_sync(sum, a, b, sum);
    }
    store_matrix_sync(&C[row * n + col], sum, n, mem_row_major);
}
