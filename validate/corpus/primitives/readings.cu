// Reductions, histograms and scans of instruments' readings.
#include "../common.cuh"

// The first four power sums of each column, about its first value. Blocks are 32 x 8.
KERNEL reduce_column_moments(const float *table, double *sums, int rows, int columns)
{
    __shared__ double partial[4][8][32];
    const int c = THREAD;
    double power[4] = {};
    if (c < columns) {
        const double origin = table[c];
        for (int r = blockIdx.y * 8 + threadIdx.y; r < rows; r += gridDim.y * 8) {
            const double d = table[r * columns + c] - origin, square = d * d;
            power[0] += d, power[1] += square, power[2] += square * d, power[3] += square * square;
        }
    }
    for (int m = 0; m < 4; m++)
        partial[m][threadIdx.y][threadIdx.x] = power[m];
    __syncthreads();
    if (threadIdx.y < 4 && c < columns) {
        double total = 0;
        for (int k = 0; k < 8; k++)
            total += partial[threadIdx.y][k][threadIdx.x];
        sums[(blockIdx.y * 4 + threadIdx.y) * columns + c] = total;
    }
}

// A warp finds the peak, the energy and the zero crossings of a frame of 16-bit sound.
KERNEL reduce_sound_frames(const short4 *sound, int *peaks, long long *energies, int *crossings,
                           int frames, int quads)
{
    const int frame = THREAD / 32;
    if (frame >= frames)
        return;
    const short4 *mine = sound + frame * quads;
    int peak = 0, crossed = 0;
    long long energy = 0;
    for (int q = LANE; q < quads; q += 32) {
        const short4 four = mine[q];
        const int s[5] = {q ? mine[q - 1].w : four.x, four.x, four.y, four.z, four.w};
        for (int k = 1; k < 5; k++) {
            peak = max(peak, abs(s[k]));
            energy += s[k] * s[k];
            crossed += (s[k] ^ s[k - 1]) < 0;
        }
    }
    peak = __reduce_max_sync(~0u, peak), crossed = __reduce_add_sync(~0u, crossed);
    energy = warp_sum(energy);
    if (LANE == 0)
        peaks[frame] = peak, energies[frame] = energy, crossings[frame] = crossed;
}

// Counts winds by 16 directions and 12 speeds, and adds up each direction's power.
KERNEL histogram_wind_rose(const float2 *wind, unsigned *counts, float *power, int n)
{
    __shared__ unsigned bins[16 * 12];
    __shared__ float cubes[16];
    if (threadIdx.x < 16 * 12)
        bins[threadIdx.x] = 0;
    if (threadIdx.x < 16)
        cubes[threadIdx.x] = 0;
    __syncthreads();
    for (int i = THREAD; i < n; i += gridDim.x * blockDim.x) {
        const float2 v = wind[i];
        const float speed = hypotf(v.x, v.y);
        if (speed < 0.5f)
            continue;
        const int sector = __float2int_rn(atan2f(v.x, v.y) * 2.546479f) & 15;
        atomicAdd(&bins[sector * 12 + min(int(speed / 2), 11)], 1);
        atomicAdd(&cubes[sector], speed * speed * speed);
    }
    __syncthreads();
    if (threadIdx.x < 16 * 12 && bins[threadIdx.x])
        atomicAdd(&counts[threadIdx.x], bins[threadIdx.x]);
    if (threadIdx.x < 16)
        atomicAdd(&power[threadIdx.x], cubes[threadIdx.x]);
}

// The confusion matrix of a segmentation, from a plane of scores for each class.
KERNEL histogram_confusion(const __half *scores, const unsigned char *truth,
                           unsigned long long *matrix, int classes, int pixels)
{
    const int p = THREAD;
    if (p >= pixels || truth[p] >= classes)
        return;
    int best = 0;
    __half top = scores[p];
    for (int c = 1; c < classes; c++) {
        const __half score = scores[c * pixels + p];
        if (score > top)
            top = score, best = c;
    }
    atomicAdd(&matrix[truth[p] * classes + best], 1ull);
}

// Replaces each missing (negative) reading with the last good one. A warp takes a series.
KERNEL scan_fill_forward(const double *in, double *out, int series, int length)
{
    const int s = THREAD / 32;
    if (s >= series)
        return;
    double carried = 0;
    for (int first = 0; first < length; first += 32) {
        const int t = first + LANE;
        const double value = t < length ? in[s * length + t] : -1;
        const unsigned good = __ballot_sync(~0u, value >= 0) & ~0u >> (31 - LANE);
        const double last = __shfl_sync(~0u, value, good ? 31 - __clz(good) : 0);
        const double filled = good ? last : carried;
        if (t < length)
            out[s * length + t] = filled;
        carried = __shfl_sync(~0u, filled, 31);
    }
}

// Adds and then clamps. Two in a row make another of the same form.
struct Clamp {
    float add, low, high;
    __device__ float operator()(float x) const
    {
        return fminf(fmaxf(x + add, low), high);
    }
    __device__ Clamp after(Clamp first) const
    {
        return {first.add + add, (*this)(first.low), (*this)(first.high)};
    }
};

// A battery's charge after each of 2,048 flows, between empty and full. Blocks have 512 threads.
KERNEL scan_battery_charge(const float4 *flows, const float *capacities, float4 *charge)
{
    __shared__ Clamp warps[16];
    const float full = capacities[blockIdx.x];
    const float4 f = flows[THREAD];
    const Clamp step[4] = {{f.x, 0, full}, {f.y, 0, full}, {f.z, 0, full}, {f.w, 0, full}};
    Clamp mine = step[3].after(step[2].after(step[1].after(step[0])));
    for (int d = 1; d < 32; d *= 2) {
        const Clamp before = {__shfl_up_sync(~0u, mine.add, d), __shfl_up_sync(~0u, mine.low, d),
                              __shfl_up_sync(~0u, mine.high, d)};
        if (LANE >= d)
            mine = mine.after(before);
    }
    if (LANE == 31)
        warps[WARP] = mine;
    __syncthreads();
    float level = full / 2;
    for (int w = 0; w < WARP; w++)
        level = warps[w](level);
    const float previous = __shfl_up_sync(~0u, mine(level), 1);
    float4 result;
    result.x = step[0](LANE ? previous : level);
    result.y = step[1](result.x), result.z = step[2](result.y), result.w = step[3](result.z);
    charge[THREAD] = result;
}
