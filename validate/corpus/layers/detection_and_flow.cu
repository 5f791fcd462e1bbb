// Layers of networks that detect, warp and enlarge.
#include "../common.cuh"

static __device__ float bilinear(const float *plane, int h, int w, float y, float x)
{
    const int y0 = floorf(y), x0 = floorf(x);
    float sum = 0;
    for (int j = y0; j <= y0 + 1; j++)
        for (int i = x0; i <= x0 + 1; i++)
            if (j >= 0 && j < h && i >= 0 && i < w)
                sum += (1 - fabsf(y - j)) * (1 - fabsf(x - i)) * plane[j * w + i];
    return sum;
}

// Depthwise 3x3, with each tap moved by a learnt offset.
KERNEL conv_deformable(const float *in, const float *offset, const float *weight, float *out,
                       int channels, int h, int w)
{
    const int i = THREAD;
    if (i >= channels * h * w)
        return;
    const int x = i % w, y = i / w % h, c = i / w / h;
    float sum = 0;
    for (int tap = 0; tap < 9; tap++) {
        const float dy = offset[(2 * tap * h + y) * w + x],
                    dx = offset[((2 * tap + 1) * h + y) * w + x];
        sum += weight[c * 9 + tap] *
               bilinear(in + c * h * w, h, w, y + tap / 3 - 1 + dy, x + tap % 3 - 1 + dx);
    }
    out[i] = sum;
}

// The gradient of a bilinear warp with respect to its image.
KERNEL warp_backward(const float *upstream, const float2 *flow, float *gradient, int channels,
                     int h, int w)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= w || y >= h)
        return;
    const float2 f = flow[y * w + x];
    const float u = fminf(fmaxf(x + f.x, 0), w - 1.01f), v = fminf(fmaxf(y + f.y, 0), h - 1.01f);
    const float a = u - (int)u, b = v - (int)v;
    for (int c = 0; c < channels; c++) {
        const float g = upstream[(c * h + y) * w + x];
        float *to = gradient + (c * h + (int)v) * w + (int)u;
        atomicAdd(to, g * (1 - a) * (1 - b));
        atomicAdd(to + 1, g * a * (1 - b));
        atomicAdd(to + w, g * (1 - a) * b);
        atomicAdd(to + w + 1, g * a * b);
    }
}

// Depth to space, then PReLU.
KERNEL pixel_shuffle_prelu(const half *in, const half *slope, half *out, long total, int h, int w,
                           int factor)
{
    for (long i = THREAD; i < total; i += (long)gridDim.x * blockDim.x) {
        const int x = i % (w * factor), y = i / (w * factor) % (h * factor),
                  c = i / (w * factor) / (h * factor);
        const int plane = (c * factor + y % factor) * factor + x % factor;
        const half value = in[((long)plane * h + y / factor) * w + x / factor];
        out[i] = __hgt(value, __float2half(0)) ? value : __hmul(value, slope[c]);
    }
}

// Correlates two feature maps over 7 by 7 displacements, a thread to each. Channels are last.
KERNEL cost_volume(const float4 *first, const float4 *second, float *cost, int h, int w, int quads)
{
    const int x = blockIdx.x * blockDim.z + threadIdx.z, y = blockIdx.y;
    const int u = x + threadIdx.x - 3, v = y + threadIdx.y - 3;
    float sum = 0;
    if (u >= 0 && u < w && v >= 0 && v < h)
        for (int q = 0; q < quads; q++) {
            const float4 a = first[(y * w + x) * quads + q], b = second[(v * w + u) * quads + q];
            sum += a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
        }
    sum /= 4 * quads;
    cost[(y * w + x) * 49 + threadIdx.y * 7 + threadIdx.x] = fmaxf(sum, 0.1f * sum);
}

struct Box {
    float x, y, w, h;
};

// Gives each anchor the true box that overlaps it most, and its regression targets.
KERNEL match_anchors(const Box *anchors, const Box *truth, const int *boxes, int *label,
                     Box *target, int count)
{
    __shared__ Box held[64];
    const int image = blockIdx.y, n = boxes[image], i = THREAD;
    if (threadIdx.x < n)
        held[threadIdx.x] = truth[image * 64 + threadIdx.x];
    __syncthreads();
    if (i >= count)
        return;
    const Box a = anchors[i];
    float best = 0;
    int which = 0;
    for (int j = 0; j < n; j++) {
        const Box b = held[j];
        const float w = fminf(a.x + a.w, b.x + b.w) - fmaxf(a.x, b.x),
                    h = fminf(a.y + a.h, b.y + b.h) - fmaxf(a.y, b.y);
        if (w <= 0 || h <= 0)
            continue;
        const float overlap = w * h / (a.w * a.h + b.w * b.h - w * h);
        if (overlap > best) {
            best = overlap;
            which = j;
        }
    }
    label[image * count + i] = best > 0.5f ? which : -1;
    if (best > 0.5f) {
        const Box b = held[which];
        target[image * count + i] = {(b.x - a.x) / a.w, (b.y - a.y) / a.h, logf(b.w / a.w),
                                     logf(b.h / a.h)};
    }
}

// Three rounds of routing by agreement, from 72 capsules to 10 of 16 values.
KERNEL capsule_routing(const float *votes, float *out)
{
    __shared__ float logit[72][10], share[72][10];
    const int upper = threadIdx.x / 16;
    votes += blockIdx.x * 72 * 160 + threadIdx.x;
    for (int i = threadIdx.x; i < 720; i += 160)
        logit[i / 10][i % 10] = 0;
    float value = 0;
    for (int round = 0; round < 3; round++) {
        __syncthreads();
        if (threadIdx.x < 72) {
            float total = 0;
            for (int j = 0; j < 10; j++)
                total += share[threadIdx.x][j] = expf(logit[threadIdx.x][j]);
            for (int j = 0; j < 10; j++)
                share[threadIdx.x][j] /= total;
        }
        __syncthreads();
        auto sum16 = [](float x) {
            for (int distance = 8; distance > 0; distance /= 2)
                x += __shfl_xor_sync(~0u, x, distance);
            return x;
        };
        value = 0;
        for (int i = 0; i < 72; i++)
            value += share[i][upper] * votes[i * 160];
        const float norm = sum16(value * value);
        value *= sqrtf(norm) / (1 + norm);
        for (int i = 0; i < 72 && round < 2; i++) {
            const float agreement = sum16(value * votes[i * 160]);
            if (threadIdx.x % 16 == 0)
                logit[i][upper] += agreement;
        }
    }
    out[THREAD] = value;
}
