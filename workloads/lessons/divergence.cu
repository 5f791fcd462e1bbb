// Each kernel here runs as one block. The arithmetic means nothing: it stands for real work.

// Elements come in runs of `run`. Even runs take one path, and odd runs the other.
__global__ void two_paths(float *x, int run, int steps)
{
    int i = threadIdx.x;
    float v = x[i];
    if (i / run % 2 == 0)
        for (int k = 0; k < steps; k++) v = v * 0.999f + 1.0f;
    else
        for (int k = 0; k < steps; k++) v = v * -0.999f + 1.0f;
    x[i] = v;
}

// The first half of the block takes the even runs, and the second half the odd ones.
__global__ void two_paths_sorted(float *x, int run, int steps)
{
    int path = threadIdx.x / (blockDim.x / 2), n = threadIdx.x % (blockDim.x / 2);
    int i = (n / run * 2 + path) * run + n % run;
    float v = x[i];
    if (i / run % 2 == 0)
        for (int k = 0; k < steps; k++) v = v * 0.999f + 1.0f;
    else
        for (int k = 0; k < steps; k++) v = v * -0.999f + 1.0f;
    x[i] = v;
}

// At each step, `taken` of a warp's lanes enter the body, which has WORK multiply-adds and a store.
template <int WORK> __global__ void guarded(float *log, unsigned taken, int steps)
{
    unsigned i = threadIdx.x;
    float v = i;
    for (int k = 0; k < steps; k++)
        if ((i + k) % 32 < taken) {
            for (int j = 0; j < WORK; j++) v = v * 0.999f + 1.0f;
            log[k * 32 + i] = v;
        }
}

template __global__ void guarded<0>(float *, unsigned, int);
template __global__ void guarded<32>(float *, unsigned, int);

// Runs of `run` elements are of kind 0, 1, 2, 3, 0, 1, and so on.
__global__ void nested(float *x, int run, int steps)
{
    int i = threadIdx.x;
    int kind = i / run % 4;
    float v = x[i];
    if (kind < 2) {
        if (kind == 0) for (int k = 0; k < steps; k++) v = v * 0.999f + 1.0f;
        else           for (int k = 0; k < steps; k++) v = v * 0.998f + 2.0f;
    } else {
        if (kind == 2) for (int k = 0; k < steps; k++) v = v * 0.997f + 3.0f;
        else           for (int k = 0; k < steps; k++) v = v * 0.996f + 4.0f;
    }
    x[i] = v;
}

// Each quarter of the block takes the elements of one kind.
__global__ void nested_sorted(float *x, int run, int steps)
{
    int kind = threadIdx.x / (blockDim.x / 4), n = threadIdx.x % (blockDim.x / 4);
    int i = (n / run * 4 + kind) * run + n % run;
    float v = x[i];
    if (kind < 2) {
        if (kind == 0) for (int k = 0; k < steps; k++) v = v * 0.999f + 1.0f;
        else           for (int k = 0; k < steps; k++) v = v * 0.998f + 2.0f;
    } else {
        if (kind == 2) for (int k = 0; k < steps; k++) v = v * 0.997f + 3.0f;
        else           for (int k = 0; k < steps; k++) v = v * 0.996f + 4.0f;
    }
    x[i] = v;
}

// Every 32nd element needs `most` trips, and the others 64.
__global__ void uneven(float *x, int most)
{
    int i = threadIdx.x;
    int trips = i % 32 == 0 ? most : 64;
    float v = x[i], sum = 0.0f;
    for (int k = 0; k < trips; k++)
        sum += v = v * 0.999f + 1.0f;
    x[i] = sum;
}

// With 1024 threads, the first warp gets all 32 long elements.
__global__ void uneven_grouped(float *x, int most)
{
    int i = threadIdx.x % 32 * 32 + threadIdx.x / 32;
    int trips = i % 32 == 0 ? most : 64;
    float v = x[i], sum = 0.0f;
    for (int k = 0; k < trips; k++)
        sum += v = v * 0.999f + 1.0f;
    x[i] = sum;
}

// Only one element in `every` needs work.
__global__ void scattered_exit(float *x, int every, int steps)
{
    int i = threadIdx.x;
    if (i % every != 0)
        return;
    float v = x[i], sum = 0.0f;
    for (int k = 0; k < steps; k++)
        sum += v = v * 0.999f + 1.0f;
    x[i] = sum;
}

// The first threads take those elements.
__global__ void packed_exit(float *x, int every, int steps)
{
    int i = threadIdx.x * every;
    if (i >= blockDim.x)
        return;
    float v = x[i], sum = 0.0f;
    for (int k = 0; k < steps; k++)
        sum += v = v * 0.999f + 1.0f;
    x[i] = sum;
}

// The two paths differed only in a constant, so choose that.
__global__ void branchless(float *x, int run, int steps)
{
    int i = threadIdx.x;
    float v = x[i];
    float scale = i / run % 2 == 0 ? 0.999f : -0.999f;
    for (int k = 0; k < steps; k++) v = v * scale + 1.0f;
    x[i] = v;
}
