// Layers that run along a sequence.
#include "../common.cuh"

#include <cuda_bf16.h>

// A selective state space with 16 states to a channel. A thread follows one channel through time.
KERNEL selective_state_space(const __nv_bfloat16 *__restrict__ x,
                             const __nv_bfloat16 *__restrict__ step,
                             const float *__restrict__ decay, const float *__restrict__ BC,
                             __nv_bfloat16 *y, int length, int channels)
{
    __shared__ float bc[16][32];
    const int c = THREAD, first = blockIdx.y * length;
    float a[16], state[16] = {};
    for (int s = 0; s < 16; s++)
        a[s] = -expf(decay[s * channels + c]);
    for (int t0 = 0; t0 < length; t0 += 16) {
        for (int e = threadIdx.x; e < 512; e += blockDim.x)
            bc[e / 32][e % 32] = BC[(first + t0) * 32 + e];
        __syncthreads();
        for (int t = 0; t < 16; t++) {
            const int at = (first + t0 + t) * channels + c;
            const float u = __bfloat162float(x[at]);
            const float dt = __logf(1 + __expf(__bfloat162float(step[at])));
            float out = u;
            for (int s = 0; s < 16; s++) {
                state[s] = __expf(dt * a[s]) * state[s] + dt * u * bc[t][s];
                out += state[s] * bc[t][16 + s];
            }
            y[at] = __float2bfloat16(out);
        }
        __syncthreads();
    }
}

// The best tags of a linear-chain CRF by Viterbi's method: a block to a sentence, a thread to a
// tag.
KERNEL crf_decode(const float *emissions, const float *transitions, int *tags, int length)
{
    constexpr int TAGS = 40, LONGEST = 128;
    __shared__ float move[TAGS][TAGS], score[2][TAGS];
    __shared__ unsigned char from[LONGEST][TAGS];
    const int tag = threadIdx.x;
    emissions += blockIdx.x * length * TAGS;
    for (int i = 0; i < TAGS; i++)
        move[i][tag] = transitions[i * TAGS + tag];
    score[0][tag] = emissions[tag];
    __syncthreads();
    for (int t = 1; t < length; t++) {
        float best = -INFINITY;
        int winner = 0;
        for (int i = 0; i < TAGS; i++) {
            const float s = score[(t - 1) % 2][i] + move[i][tag];
            if (s > best)
                best = s, winner = i;
        }
        score[t % 2][tag] = best + emissions[t * TAGS + tag];
        from[t][tag] = winner;
        __syncthreads();
    }
    if (tag == 0) {
        const float *last = score[(length - 1) % 2];
        int at = 0;
        for (int i = 1; i < TAGS; i++)
            if (last[i] > last[at])
                at = i;
        for (int t = length - 1; t > 0; t--) {
            tags[blockIdx.x * length + t] = at;
            at = from[t][at];
        }
        tags[blockIdx.x * length] = at;
    }
}

// Each query attends to itself and to every `gap`-th token before it, with capped scores and a
// running softmax. Eight lanes share a head of 64.
KERNEL attention_dilated(const uint4 *__restrict__ Q, const uint4 *__restrict__ K,
                         const uint4 *__restrict__ V, uint4 *out, int length, int taps, int gap)
{
    const int token = THREAD / 8, at = blockIdx.y * length * 8 + THREAD;
    const uint4 query = Q[at];
    float2 q[4], sum[4] = {};
    for (int i = 0; i < 4; i++)
        q[i] = __half22float2(((const half2 *)&query)[i]);
    float top = -INFINITY, total = 0;
    for (int tap = 0; tap < taps; tap++) {
        const int back = min(tap * gap, token);
        const uint4 key = K[at - back * 8], value = V[at - back * 8];
        float s = 0;
        for (int i = 0; i < 4; i++) {
            const float2 k = __half22float2(((const half2 *)&key)[i]);
            s += q[i].x * k.x + q[i].y * k.y;
        }
        for (int distance = 4; distance > 0; distance /= 2)
            s += __shfl_xor_sync(~0u, s, distance);
        s = tap * gap <= token ? 30 * tanhf(s * (0.125f / 30)) : -INFINITY;
        const float higher = fmaxf(top, s), fade = __expf(top - higher), p = __expf(s - higher);
        top = higher, total = total * fade + p;
        for (int i = 0; i < 4; i++) {
            const float2 v = __half22float2(((const half2 *)&value)[i]);
            sum[i].x = sum[i].x * fade + p * v.x, sum[i].y = sum[i].y * fade + p * v.y;
        }
    }
    uint4 result;
    for (int i = 0; i < 4; i++)
        ((half2 *)&result)[i] = __floats2half2_rn(sum[i].x / total, sum[i].y / total);
    out[at] = result;
}

// Attentive statistics pooling: each channel's weighted mean and deviation over time, by a warp.
KERNEL pool_attentive(const float *x, const float *logits, float2 *out, int frames)
{
    const int row = THREAD / 32;
    x += (size_t)row * frames, logits += (size_t)row * frames;
    float top = -INFINITY;
    for (int t = LANE; t < frames; t += 32)
        top = fmaxf(top, logits[t]);
    top = warp_max(top);
    float total = 0, first = 0, second = 0;
    for (int t = LANE; t < frames; t += 32) {
        const float w = expf(logits[t] - top), v = x[t];
        total += w, first += w * v, second += w * v * v;
    }
    total = warp_sum(total);
    first = warp_sum(first) / total, second = warp_sum(second) / total;
    if (LANE == 0)
        out[row] = make_float2(first, sqrtf(fmaxf(second - first * first, 1e-8f)));
}
