// Each thread doubles `each` elements that lie side by side.
__global__ void own_stretch(const float *__restrict__ in, float *__restrict__ out, int each)
{
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    for (int k = 0; k < each; k++) {
        int i = thread * each + k;
        out[i] = 2.0f * in[i];
    }
}

// At every step, neighbouring threads take neighbouring elements.
__global__ void interleaved(const float *__restrict__ in, float *__restrict__ out, int each)
{
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    for (int k = 0; k < each; k++) {
        int i = k * gridDim.x * blockDim.x + thread;
        out[i] = 2.0f * in[i];
    }
}

__global__ void copy_float(const float *in, float *out)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i];
}

// The grid strides through the data. A thread waits for one value at a time.
template <typename T> __global__ void copy_strided(const T *in, T *out, int n)
{
#pragma unroll 1
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        out[i] = in[i];
}

template __global__ void copy_strided<float>(const float *, float *, int);
template __global__ void copy_strided<float4>(const float4 *, float4 *, int);

// One block. Each thread needs a value before it asks for the next.
__global__ void one_in_flight(const int *in, int *out, int n)
{
    int sum = 0, step = blockDim.x;
#pragma unroll 1
    for (int i = threadIdx.x; i < n; i += step)
        sum += in[i];
    atomicAdd(out, sum);
}

// Each thread asks for four values before it needs any.
__global__ void four_in_flight(const int *in, int *out, int n)
{
    int sum = 0, step = blockDim.x;
#pragma unroll 1
    for (int i = threadIdx.x; i < n; i += 4 * step)
        sum += in[i] + in[i + step] + in[i + 2 * step] + in[i + 3 * step];
    atomicAdd(out, sum);
}

__global__ void add_one(const float *x, float *y)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    y[i] = x[i] + 1.0f;
}

__global__ void relu(const float *y, float *z)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    z[i] = fmaxf(y[i], 0.0f);
}

// x + 1 never leaves its register.
__global__ void add_one_relu(const float *x, float *z)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    z[i] = fmaxf(x[i] + 1.0f, 0.0f);
}
