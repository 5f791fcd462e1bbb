// Scans, orderings and transforms of many short series.
#include "../common.cuh"

// Batcher's odd-even merges on 16 forecasts in registers, for a trimmed mean and quartiles.
KERNEL sort_ensemble(const double *members, double *summary, int cells)
{
    const int cell = THREAD;
    if (cell >= cells)
        return;
    double v[16];
    for (int i = 0; i < 16; i++)
        v[i] = members[i * cells + cell];
#pragma unroll
    for (int level = 0; level < 4; level++)
#pragma unroll
        for (int pass = 0; pass < 4; pass++)
#pragma unroll
            for (int i = 0; i < 16; i++) {
                const int p = 1 << level, k = p >> pass, j = i + k;
                if (k > 0 && j < 16 && i / (2 * p) == j / (2 * p) && !(i & k) == (k == p) &&
                    v[i] > v[j]) {
                    const double larger = v[i];
                    v[i] = v[j];
                    v[j] = larger;
                }
            }
    double sum = 0;
    for (int i = 2; i < 14; i++)
        sum += v[i];
    summary[cell] = sum / 12;
    summary[cells + cell] = (v[3] + v[4]) / 2;
    summary[2 * cells + cell] = (v[11] + v[12]) / 2;
}

// The running product of rotations: a gyroscope's steps become attitudes. A warp to a track.
KERNEL scan_rotations(const float3 *rates, float4 *attitude, int length)
{
    auto times = [](float4 p, float4 q) -> float4 {
        return {p.w * q.x + p.x * q.w + p.y * q.z - p.z * q.y,
                p.w * q.y - p.x * q.z + p.y * q.w + p.z * q.x,
                p.w * q.z + p.x * q.y - p.y * q.x + p.z * q.w,
                p.w * q.w - p.x * q.x - p.y * q.y - p.z * q.z};
    };
    auto from = [](float4 q, int lane) -> float4 {
        return {__shfl_sync(~0u, q.x, lane), __shfl_sync(~0u, q.y, lane),
                __shfl_sync(~0u, q.z, lane), __shfl_sync(~0u, q.w, lane)};
    };
    float4 carry = {0, 0, 0, 1};
    for (int i = LANE; i < length; i += 32) {
        const float3 r = rates[THREAD / 32 * length + i];
        float4 q = {r.x, r.y, r.z, sqrtf(1 - r.x * r.x - r.y * r.y - r.z * r.z)};
        for (int distance = 1; distance < 32; distance *= 2) {
            const float4 before = from(q, LANE - distance);
            if (LANE >= distance)
                q = times(before, q);
        }
        attitude[THREAD / 32 * length + i] = q = times(carry, q);
        carry = from(q, 31);
    }
}

// The least of each sliding window, by a queue of rising values. Series lie side by side.
KERNEL scan_window_minimum(const float *in, float *out, int series, int length, int window)
{
    const int s = THREAD;
    if (s >= series)
        return;
    float value[32];
    int born[32], head = 0, tail = 0;
    for (int t = 0; t < length; t++) {
        const float x = in[t * series + s];
        while (tail > head && value[(tail - 1) & 31] >= x)
            tail--;
        value[tail & 31] = x;
        born[tail++ & 31] = t;
        if (born[head & 31] <= t - window)
            head++;
        out[t * series + s] = value[head & 31];
    }
}

// The number-theoretic transform of a polynomial of 1,024 terms, with Shoup's multiplication.
KERNEL ntt_shoup(const unsigned long long *in, const ulonglong2 *roots, unsigned long long *out,
                 unsigned long long modulus)
{
    __shared__ unsigned long long a[1024];
    const int t = threadIdx.x;
    a[t] = in[blockIdx.x * 1024 + t];
    a[t + 512] = in[blockIdx.x * 1024 + t + 512];
    for (int shift = 9; shift >= 0; shift--) {
        __syncthreads();
        const int group = t >> shift, i = t + (group << shift), j = i + (1 << shift);
        const ulonglong2 root = roots[(512 >> shift) + group];
        unsigned long long u = a[i], v = a[j] * root.x - __umul64hi(a[j], root.y) * modulus;
        if (v >= modulus)
            v -= modulus;
        a[i] = u + v >= modulus ? u + v - modulus : u + v;
        a[j] = u >= v ? u - v : u + modulus - v;
    }
    __syncthreads();
    out[blockIdx.x * 1024 + t] = a[t];
    out[blockIdx.x * 1024 + t + 512] = a[t + 512];
}

// Value at risk of each book's 768 scenarios: bisects on a count that the barrier takes.
KERNEL select_by_bisection(const float *losses, float *quantile, int beyond, int rounds)
{
    const float loss = losses[THREAD];
    float low = -1, high = 1;
    for (int round = 0; round < rounds; round++) {
        const float middle = (low + high) / 2;
        const int count = __syncthreads_count(loss > middle);
        if (count == beyond) {
            low = high = middle;
            break;
        }
        (count > beyond ? low : high) = middle;
    }
    if (threadIdx.x == 0)
        quantile[blockIdx.x] = (low + high) / 2;
}
