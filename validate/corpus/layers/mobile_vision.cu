// Layers of small vision networks, for images and for point clouds.
#include "../common.cuh"

// A depthwise 3 x 3 on 32 channels, ReLU6, and a pointwise layer to 64, for 16 x 4 pixels. NHWC.
KERNEL conv_separable_fused(const float *in, const float *depthwise, const float *pointwise,
                            float *out, int h, int w)
{
    __shared__ __align__(16) float middle[64][32];
    const int x0 = blockIdx.x * 16, y0 = blockIdx.y * 4;
    in += (size_t)blockIdx.z * h * w * 32;
    float taps[9];
    for (int t = 0; t < 9; t++)
        taps[t] = depthwise[t * 32 + LANE];
    for (int p = WARP; p < 64; p += 4) {
        float sum = 0;
        for (int t = 0; t < 9; t++) {
            const int x = x0 + p % 16 + t % 3 - 1, y = y0 + p / 16 + t / 3 - 1;
            if (x >= 0 && x < w && y >= 0 && y < h)
                sum += taps[t] * in[(y * w + x) * 32 + LANE];
        }
        middle[p][LANE] = fminf(fmaxf(sum, 0), 6);
    }
    const int o = threadIdx.x % 64;
    float weights[32];
    for (int c = 0; c < 32; c++)
        weights[c] = pointwise[c * 64 + o];
    __syncthreads();
    for (int p = threadIdx.x / 64; p < 64; p += 2) {
        float sum = 0;
        for (int c = 0; c < 32; c++)
            sum += middle[p][c] * weights[c];
        out[(((size_t)blockIdx.z * h + y0 + p / 16) * w + x0 + p % 16) * 64 + o] = sum;
    }
}

// A submanifold convolution of 8 to 16 channels on occupied voxels; a negative neighbour is empty.
KERNEL conv_submanifold(const float4 *features, const int *neighbours, const float *weights,
                        float4 *out, int n)
{
    __shared__ __align__(16) float w[27][8][16];
    for (int e = threadIdx.x; e < 27 * 128; e += blockDim.x)
        (&w[0][0][0])[e] = weights[e];
    __syncthreads();
    const int v = THREAD;
    if (v >= n)
        return;
    float sum[16] = {};
    for (int t = 0; t < 27; t++) {
        const int u = t == 13 ? v : neighbours[t * n + v];
        if (u < 0)
            continue;
        const float4 a = features[2 * u], b = features[2 * u + 1];
        const float f[8] = {a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w};
        for (int c = 0; c < 8; c++)
            for (int o = 0; o < 16; o++)
                sum[o] += f[c] * w[t][c][o];
    }
    for (int o = 0; o < 16; o += 4)
        out[v * 4 + o / 4] = make_float4(sum[o], sum[o + 1], sum[o + 2], sum[o + 3]);
}

// Squeeze and excitation of one image, NHWC: pool, two small layers, and rescale. A thread takes
// two of 384 channels at every fourth pixel.
KERNEL __launch_bounds__(768)
    squeeze_excite(const half2 *in, const float *down, const float *up, half2 *out, int pixels)
{
    __shared__ float pooled[384], hidden[24];
    const int pair = threadIdx.x % 192, first = threadIdx.x / 192;
    const size_t base = (size_t)blockIdx.x * pixels * 192 + pair;
    if (threadIdx.x < 384)
        pooled[threadIdx.x] = 0;
    __syncthreads();
    float2 sum = {};
    for (int p = first; p < pixels; p += 4) {
        const float2 v = __half22float2(in[base + p * 192]);
        sum.x += v.x, sum.y += v.y;
    }
    atomicAdd(&pooled[2 * pair], sum.x / pixels);
    atomicAdd(&pooled[2 * pair + 1], sum.y / pixels);
    __syncthreads();
    float dot = 0;
    for (int c = LANE; c < 384; c += 32)
        dot += down[WARP * 384 + c] * pooled[c];
    dot = warp_sum(dot);
    if (LANE == 0)
        hidden[WARP] = fmaxf(dot, 0);
    __syncthreads();
    float2 gate = {};
    for (int j = 0; j < 24; j++) {
        gate.x += up[j * 384 + 2 * pair] * hidden[j];
        gate.y += up[j * 384 + 2 * pair + 1] * hidden[j];
    }
    const half2 scale = __floats2half2_rn(1 / (1 + expf(-gate.x)), 1 / (1 + expf(-gate.y)));
    for (int p = first; p < pixels; p += 4)
        out[base + p * 192] = __hmul2(in[base + p * 192], scale);
}

// The gradient of a 3 x 3 maximum with stride 2, gathered from the windows that chose this pixel.
KERNEL max_pool_gradient(const float *d_out, const unsigned char *chosen, float *d_in, int side,
                         int total)
{
    const int half_side = side / 2;
    for (int i = THREAD; i < total; i += gridDim.x * blockDim.x) {
        const int x = i % side, y = i / side % side, plane = i / side / side;
        float sum = 0;
        for (int py = y / 2; py <= min((y + 1) / 2, half_side - 1); py++)
            for (int px = x / 2; px <= min((x + 1) / 2, half_side - 1); px++) {
                const int at = (plane * half_side + py) * half_side + px;
                if (chosen[at] == (y - 2 * py + 1) * 3 + x - 2 * px + 1)
                    sum += d_out[at];
            }
        d_in[i] = sum;
    }
}

// Involution: each pixel has its own 5 x 5 filter, which a group of 16 channels shares. NCHW.
KERNEL involution5(const float *__restrict__ in, const half *__restrict__ filters,
                   float *__restrict__ out, int h, int w)
{
    const int x = THREAD, y = blockIdx.y * blockDim.y + threadIdx.y, plane = h * w;
    if (x >= w || y >= h)
        return;
    float taps[25];
    for (int t = 0; t < 25; t++)
        taps[t] = __half2float(filters[(blockIdx.z * 25 + t) * plane + y * w + x]);
    for (int c = blockIdx.z * 16; c < blockIdx.z * 16 + 16; c++) {
        float sum = 0;
        for (int dy = -2; dy <= 2; dy++)
            for (int dx = -2; dx <= 2; dx++)
                if ((unsigned)(x + dx) < w && (unsigned)(y + dy) < h)
                    sum += taps[dy * 5 + dx + 12] * in[c * plane + (y + dy) * w + x + dx];
        out[c * plane + y * w + x] = sum;
    }
}

// Composites a radiance field's samples along rays, front to back; a warp takes a ray.
KERNEL composite_rays(const float4 *samples, const float *steps, const int *counts, float4 *pixels,
                      int pitch)
{
    const int ray = THREAD / 32, count = counts[ray];
    float clear = 1, r = 0, g = 0, b = 0;
    for (int first = 0; first < count && clear > 1e-3f; first += 32) {
        float4 s = {};
        float passed = 1;
        if (first + LANE < count) {
            s = samples[ray * pitch + first + LANE];
            passed = __expf(-fmaxf(s.w, 0) * steps[ray * pitch + first + LANE]);
        }
        float through = passed;
        for (int d = 1; d < 32; d *= 2) {
            const float before = __shfl_up_sync(~0u, through, d);
            if (LANE >= d)
                through *= before;
        }
        const float weight = clear * (through / passed - through);
        r += __fdividef(weight, 1 + __expf(-s.x));
        g += __fdividef(weight, 1 + __expf(-s.y));
        b += __fdividef(weight, 1 + __expf(-s.z));
        clear *= __shfl_sync(~0u, through, 31);
    }
    r = warp_sum(r), g = warp_sum(g), b = warp_sum(b);
    if (LANE == 0)
        pixels[ray] = make_float4(r, g, b, 1 - clear);
}
