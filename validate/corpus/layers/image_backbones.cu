// Layers of networks for images and point clouds.
#include "../common.cuh"

// A grouped 1 x 1 convolution of 48 channels to 48, with ReLU and a channel shuffle, in NCHW.
KERNEL conv_channel_shuffle(const float *__restrict__ in, const float *__restrict__ weights,
                            const float *__restrict__ bias, float *out, int pixels)
{
    constexpr int WIDTH = 48;
    __shared__ __align__(16) float w[WIDTH][WIDTH];
    const int group = blockIdx.y, groups = gridDim.y, pixel = THREAD;
    for (int e = threadIdx.x; e < WIDTH * WIDTH; e += blockDim.x)
        w[e / WIDTH][e % WIDTH] = weights[group * WIDTH * WIDTH + e];
    __syncthreads();
    if (pixel >= pixels)
        return;
    const int image = blockIdx.z * groups * WIDTH * pixels + pixel;
    float sum[WIDTH];
#pragma unroll
    for (int o = 0; o < WIDTH; o++)
        sum[o] = bias[group * WIDTH + o];
#pragma unroll 4
    for (int c = 0; c < WIDTH; c++) {
        const float v = in[image + (group * WIDTH + c) * pixels];
#pragma unroll
        for (int o = 0; o < WIDTH; o++)
            sum[o] += v * w[c][o];
    }
#pragma unroll
    for (int o = 0; o < WIDTH; o++)
        out[image + (o * groups + group) * pixels] = fmaxf(sum[o], 0);
}

// Anti-aliased downsampling: a 4 x 4 binomial filter at stride 2 with reflected edges, in NHWC.
KERNEL pool_blurred(const half2 *in, half2 *out, int size, int pairs, int total)
{
    const int at = THREAD;
    if (at >= total)
        return;
    const int side = size / 2, c = at % pairs, x = at / pairs % side, y = at / pairs / side % side;
    const int image = at / pairs / side / side;
    const float taps[4] = {0.125f, 0.375f, 0.375f, 0.125f};
    auto reflect = [size](int i) { return i < size ? abs(i) : 2 * size - 2 - i; };
    float2 sum = {};
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++) {
            const int pixel =
                (image * size + reflect(2 * y + i - 1)) * size + reflect(2 * x + j - 1);
            const float2 v = __half22float2(in[pixel * pairs + c]);
            sum.x += taps[i] * taps[j] * v.x, sum.y += taps[i] * taps[j] * v.y;
        }
    out[at] = __float22half2_rn(sum);
}

// Deformable attention: a warp samples one head's 32 channels at 8 points around a query's pixel.
KERNEL attention_deformable(const float *values, const float2 *offsets, const float *logits,
                            float *out, int height, int width)
{
    const int query = blockIdx.x, head = threadIdx.y, heads = blockDim.y;
    const int first = (query * heads + head) * 8;
    float sum = 0, total = 0;
    for (int point = 0; point < 8; point++) {
        const float2 offset = offsets[first + point];
        const float weight = __expf(logits[first + point]);
        const float x = query % width + offset.x, y = query / width + offset.y;
        const int x0 = floorf(x), y0 = floorf(y);
        const float fx = x - x0, fy = y - y0;
        total += weight;
        for (int i = 0; i < 2; i++)
            for (int j = 0; j < 2; j++)
                if (y0 + i >= 0 && y0 + i < height && x0 + j >= 0 && x0 + j < width)
                    sum += weight * (i ? fy : 1 - fy) * (j ? fx : 1 - fx) *
                           values[(((y0 + i) * width + x0 + j) * heads + head) * 32 + threadIdx.x];
    }
    out[(query * heads + head) * 32 + threadIdx.x] = sum / total;
}

// The gradient of a depthwise 7 x 7 filter. A block takes one channel of 28 x 28 images, and a
// warp one row of the filter.
KERNEL __launch_bounds__(224)
    conv_depthwise7_gradient(const float *in, const float *dout, float *dfilter, int images)
{
    __shared__ float plane[34][35], grad[28][29];
    for (int e = threadIdx.x; e < 34 * 35; e += 224)
        plane[e / 35][e % 35] = 0;
    float sum[7] = {};
    for (int image = 0; image < images; image++) {
        const int base = (image * gridDim.x + blockIdx.x) * 784;
        __syncthreads();
        for (int e = threadIdx.x; e < 784; e += 224) {
            plane[e / 28 + 3][e % 28 + 3] = in[base + e];
            grad[e / 28][e % 28] = dout[base + e];
        }
        __syncthreads();
        if (LANE < 28)
#pragma unroll
            for (int x = 0; x < 28; x++)
                for (int j = 0; j < 7; j++)
                    sum[j] += grad[LANE][x] * plane[LANE + WARP][x + j];
    }
    for (int j = 0; j < 7; j++) {
        const float total = warp_sum(sum[j]);
        if (LANE == 0)
            dfilter[blockIdx.x * 49 + WARP * 7 + j] = total;
    }
}

// Encodes a pillar of up to 32 lidar points: a linear layer on each point and its offset from
// their mean, then the maximum. A thread makes one channel.
KERNEL pillar_features(const float4 *points, const int *counts, const float *weights, half *out)
{
    __shared__ float4 point[32];
    __shared__ float3 mean;
    const int count = counts[blockIdx.x], c = threadIdx.x, channels = blockDim.x;
    if (c < 32) {
        const float4 p = c < count ? points[blockIdx.x * 32 + c] : float4{};
        point[c] = p;
        const float x = warp_sum(p.x), y = warp_sum(p.y), z = warp_sum(p.z);
        if (c == 0)
            mean = make_float3(x / count, y / count, z / count);
    }
    float w[8], best = 0;
    for (int i = 0; i < 8; i++)
        w[i] = weights[i * channels + c];
    __syncthreads();
    for (int i = 0; i < count; i++) {
        const float4 p = point[i];
        best =
            fmaxf(best, w[7] + w[0] * p.x + w[1] * p.y + w[2] * p.z + w[3] * p.w +
                            w[4] * (p.x - mean.x) + w[5] * (p.y - mean.y) + w[6] * (p.z - mean.z));
    }
    out[blockIdx.x * channels + c] = __float2half(best);
}
