// Layers of language models other than plain attention.
#include "../common.cuh"

#include <cuda_bf16.h>

// One token through the gated delta rule: S = g S + k (beta (v - g S^T k))^T, and o = S^T q.
// A thread keeps a column of a head's 64 x 64 state.
KERNEL __launch_bounds__(64) delta_rule_step(const float *state, const __nv_bfloat16 *qkv,
                                             const float2 *gates, float *next, __nv_bfloat16 *out)
{
    __shared__ float q[64], k[64];
    const int t = threadIdx.x, head = blockIdx.x;
    q[t] = __bfloat162float(qkv[head * 192 + t]);
    k[t] = __bfloat162float(qkv[head * 192 + 64 + t]);
    const float v = __bfloat162float(qkv[head * 192 + 128 + t]);
    const float decay = expf(-log1pf(expf(gates[head].x))), beta = 1 / (1 + expf(-gates[head].y));
    __syncthreads();
    float s[64], recalled = 0, o = 0;
#pragma unroll
    for (int i = 0; i < 64; i++) {
        s[i] = decay * state[(head * 64 + i) * 64 + t];
        recalled += s[i] * k[i];
    }
    const float change = beta * (v - recalled);
#pragma unroll
    for (int i = 0; i < 64; i++) {
        s[i] += k[i] * change;
        o += s[i] * q[i];
        next[(head * 64 + i) * 64 + t] = s[i];
    }
    out[head * 64 + t] = __float2bfloat16(o);
}

// Talking heads: eight heads' scores of one query are mixed before the softmax and after it.
KERNEL attention_talking_heads(const half *scores, const float *mix, half *out, int queries)
{
    __shared__ float m[2][8][8], parts[8][8];
    const int keys = blockDim.x;
    if (threadIdx.x < 128)
        (&m[0][0][0])[threadIdx.x] = mix[threadIdx.x];
    const size_t at = ((size_t)blockIdx.y * 8 * queries + blockIdx.x) * keys + threadIdx.x;
    float s[8], p[8];
    for (int h = 0; h < 8; h++)
        s[h] = __half2float(scores[at + h * queries * keys]);
    __syncthreads();
    for (int g = 0; g < 8; g++) {
        float mixed = 0;
        for (int h = 0; h < 8; h++)
            mixed += m[0][g][h] * s[h];
        p[g] = __expf(fminf(mixed, 30));
        const float total = warp_sum(p[g]);
        if (LANE == 0)
            parts[g][WARP] = total;
    }
    __syncthreads();
    for (int g = 0; g < 8; g++) {
        float total = 0;
        for (int w = 0; w < 8; w++)
            total += parts[g][w];
        p[g] /= total;
    }
    for (int h = 0; h < 8; h++) {
        float mixed = 0;
        for (int g = 0; g < 8; g++)
            mixed += m[1][h][g] * p[g];
        out[at + h * queries * keys] = __float2half(mixed);
    }
}

// Sparsemax of rows of 640 by Michelot's iteration, which raises a threshold until the support
// rests.
KERNEL sparsemax_rows(const float *logits, float *out, int rows)
{
    const int row = THREAD / 32;
    if (row >= rows)
        return;
    float z[20], tau = -INFINITY;
    for (int i = 0; i < 20; i++)
        z[i] = logits[row * 640 + i * 32 + LANE];
    for (int support = 0;;) {
        float sum = 0;
        int count = 0;
        for (int i = 0; i < 20; i++)
            if (z[i] > tau)
                sum += z[i], count++;
        count = __reduce_add_sync(~0u, count);
        if (count == support)
            break;
        support = count;
        tau = fmaxf(tau, (warp_sum(sum) - 1) / count);
    }
    for (int i = 0; i < 20; i++)
        out[row * 640 + i * 32 + LANE] = fmaxf(z[i] - tau, 0);
}

// Returns four experts' outputs to their token, weighted, on top of the residual. A negative slot
// was dropped.
KERNEL combine_experts(const uint4 *outputs, const int *slots, const float *weights,
                       const uint4 *residual, uint4 *out, int vectors)
{
    const int token = blockIdx.x;
    for (int i = threadIdx.x; i < vectors; i += blockDim.x) {
        uint4 packed = residual[token * vectors + i];
        __nv_bfloat162 *pairs = (__nv_bfloat162 *)&packed;
        float2 sum[4];
        for (int j = 0; j < 4; j++)
            sum[j] = __bfloat1622float2(pairs[j]);
        for (int e = 0; e < 4; e++) {
            const int slot = slots[token * 4 + e];
            if (slot < 0)
                continue;
            const float w = weights[token * 4 + e];
            packed = outputs[(size_t)slot * vectors + i];
            for (int j = 0; j < 4; j++) {
                const float2 v = __bfloat1622float2(pairs[j]);
                sum[j].x += w * v.x, sum[j].y += w * v.y;
            }
        }
        for (int j = 0; j < 4; j++)
            pairs[j] = __float22bfloat162_rn(sum[j]);
        out[token * vectors + i] = packed;
    }
}

// A Kolmogorov-Arnold layer: every edge has a cubic B-spline of 16 knots. Inputs lie in [-1, 1).
KERNEL spline_layer(const float *in, const float4 *knots, float4 *out, int inputs)
{
    const int sample = blockIdx.x * blockDim.y + threadIdx.y, quads = blockDim.x;
    float4 sum = {};
    for (int i = 0; i < inputs; i++) {
        const float x = (in[sample * inputs + i] + 1) * 6.5f;
        const int cell = min((int)x, 12);
        const float t = x - cell, s = 1 - t, sixth = 1.0f / 6;
        const float basis[4] = {s * s * s * sixth, (3 * t * t * (t - 2) + 4) * sixth,
                                (3 * s * s * (s - 2) + 4) * sixth, t * t * t * sixth};
        for (int j = 0; j < 4; j++) {
            const float4 c = knots[(i * 16 + cell + j) * quads + threadIdx.x];
            sum.x += basis[j] * c.x, sum.y += basis[j] * c.y;
            sum.z += basis[j] * c.z, sum.w += basis[j] * c.w;
        }
    }
    out[sample * quads + threadIdx.x] = sum;
}

// The backward pass of a dynamic tanh, y = gamma tanh(alpha x) + beta, which replaces a layer norm.
KERNEL dynamic_tanh_backward(const __nv_bfloat162 *__restrict__ x,
                             const __nv_bfloat162 *__restrict__ dy, const float2 *gamma,
                             __nv_bfloat162 *__restrict__ dx, float *d_gamma, float *d_beta,
                             float *d_alpha, float alpha, int rows, int pairs)
{
    const int c = THREAD;
    const float2 g = gamma[c];
    float2 dg = {}, db = {};
    float da = 0;
    for (int r = blockIdx.y; r < rows; r += gridDim.y) {
        const float2 v = __bfloat1622float2(x[r * pairs + c]),
                     d = __bfloat1622float2(dy[r * pairs + c]);
        const float t0 = tanhf(alpha * v.x), t1 = tanhf(alpha * v.y);
        const float e0 = d.x * g.x * (1 - t0 * t0), e1 = d.y * g.y * (1 - t1 * t1);
        dx[r * pairs + c] = __floats2bfloat162_rn(alpha * e0, alpha * e1);
        dg.x += d.x * t0, dg.y += d.y * t1, db.x += d.x, db.y += d.y;
        da += e0 * v.x + e1 * v.y;
    }
    atomicAdd(&d_gamma[2 * c], dg.x), atomicAdd(&d_gamma[2 * c + 1], dg.y);
    atomicAdd(&d_beta[2 * c], db.x), atomicAdd(&d_beta[2 * c + 1], db.y);
    da = warp_sum(da);
    if (LANE == 0)
        atomicAdd(d_alpha, da);
}
