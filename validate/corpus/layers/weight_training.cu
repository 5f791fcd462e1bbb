// Steps of training that reshape, quantise or update weights, and a loss.
#include "../common.cuh"

#include <cuda_bf16.h>

__device__ __forceinline__ float sum_of_block(float value)
{
    __shared__ float parts[32];
    value = warp_sum(value);
    __syncthreads();
    if (LANE == 0)
        parts[WARP] = value;
    __syncthreads();
    return warp_sum(LANE < blockDim.x / 32 ? parts[LANE] : 0);
}

// The gradients of w = g v / |v|, with a block for each row.
KERNEL weight_norm_backward(const float *v, const float *g, const float *dw, float *dv, float *dg,
                            int width)
{
    const size_t row = (size_t)blockIdx.x * width;
    float square = 0, along = 0;
    for (int i = threadIdx.x; i < width; i += blockDim.x) {
        square += v[row + i] * v[row + i];
        along += v[row + i] * dw[row + i];
    }
    const float inverse = rsqrtf(sum_of_block(square));
    along = sum_of_block(along) * inverse;
    if (threadIdx.x == 0)
        dg[blockIdx.x] = along;
    const float scale = g[blockIdx.x] * inverse;
    for (int i = threadIdx.x; i < width; i += blockDim.x)
        dv[row + i] = scale * (dw[row + i] - along * inverse * v[row + i]);
}

// Quantisation with a learnt step, backwards: the gradient passes where no clipping happened.
KERNEL learnt_step_backward(const __nv_bfloat162 *x, const __nv_bfloat162 *dy, __nv_bfloat162 *dx,
                            float *dstep, int pairs, float step, float limit)
{
    float sum = 0;
    auto through = [&](float value, float gradient) {
        const float level = value / step;
        const bool inside = fabsf(level) <= limit;
        sum += gradient * (inside ? rintf(level) - level : copysignf(limit, level));
        return inside ? gradient : 0;
    };
    for (int i = THREAD; i < pairs; i += gridDim.x * blockDim.x) {
        const float2 v = __bfloat1622float2(x[i]), g = __bfloat1622float2(dy[i]);
        const float low = through(v.x, g.x), high = through(v.y, g.y);
        dx[i] = __floats2bfloat162_rn(low, high);
    }
    sum = sum_of_block(sum);
    if (threadIdx.x == 0)
        dstep[blockIdx.x] = sum;
}

// Nesterov's step with the momentum kept in 8 bits, and a scale for each warp's 128 values.
KERNEL nesterov_int8_step(const float4 *weights, const float4 *gradients, const char4 *momenta,
                          const float *scales, float4 *new_weights, char4 *new_momenta,
                          float *new_scales, float rate, float beta)
{
    const int at = THREAD;
    const float4 w = weights[at], g = gradients[at];
    const char4 old = momenta[at];
    const float keep = beta * scales[at / 32];
    const float4 m = {keep * old.x + g.x, keep * old.y + g.y, keep * old.z + g.z,
                      keep * old.w + g.w};
    new_weights[at] = make_float4(w.x - rate * (g.x + beta * m.x), w.y - rate * (g.y + beta * m.y),
                                  w.z - rate * (g.z + beta * m.z), w.w - rate * (g.w + beta * m.w));
    const float top = warp_max(fmaxf(fmaxf(fabsf(m.x), fabsf(m.y)), fmaxf(fabsf(m.z), fabsf(m.w))));
    const float to_level = 127 / fmaxf(top, 1e-20f);
    new_momenta[at] = make_char4(__float2int_rn(m.x * to_level), __float2int_rn(m.y * to_level),
                                 __float2int_rn(m.z * to_level), __float2int_rn(m.w * to_level));
    if (LANE == 0)
        new_scales[at / 32] = top / 127;
}

// The negative log-likelihood of points under mixtures of ten Gaussians in the plane, with a
// thread for each point. A component is a logit, two means and two log-deviations.
KERNEL mixture_density_loss(const float *components, const float2 *targets, float *loss, int count)
{
    const int at = THREAD;
    if (at >= count)
        return;
    const float2 target = targets[at];
    float terms[10], top = -INFINITY, weights = 0;
    for (int i = 0; i < 10; i++) {
        const float *c = components + (at * 10 + i) * 5;
        const float u = (target.x - c[1]) * expf(-c[3]), v = (target.y - c[2]) * expf(-c[4]);
        terms[i] = c[0] - c[3] - c[4] - 0.5f * (u * u + v * v);
        top = fmaxf(top, terms[i]);
        weights += expf(c[0]);
    }
    float total = 0;
    for (int i = 0; i < 10; i++)
        total += expf(terms[i] - top);
    loss[at] = logf(6.2831853f * weights / total) - top;
}
