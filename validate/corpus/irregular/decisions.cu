// Dynamic programmes, event simulations and contours.
#include "../common.cuh"

// The best value of a 0/1 knapsack, one problem to a block.
KERNEL knapsack_tables(const short2 *items, const int *capacities, int *best, int count, int pitch)
{
    extern __shared__ int tables[];
    int *old = tables, *now = tables + pitch;
    const int capacity = capacities[blockIdx.x];
    for (int c = threadIdx.x; c <= capacity; c += blockDim.x)
        old[c] = 0;
    __syncthreads();
    for (int i = 0; i < count; i++) {
        const short2 item = items[blockIdx.x * count + i];
        for (int c = threadIdx.x; c <= capacity; c += blockDim.x)
            now[c] = c >= item.x ? max(old[c], old[c - item.x] + item.y) : old[c];
        __syncthreads();
        int *spare = old;
        old = now, now = spare;
    }
    if (threadIdx.x == 0)
        best[blockIdx.x] = old[capacity];
}

// Decodes frames of 192 bits of a rate-1/2 convolutional code; a lane is one of its 32 states.
KERNEL viterbi_frames(const char2 *soft, unsigned *decoded, int frames)
{
    constexpr int BITS = 192;
    __shared__ unsigned choices[4][BITS];
    const int frame = THREAD / 32;
    if (frame >= frames)
        return;
    const int first = __popc(LANE & 053) & 1 ? 1 : -1, second = __popc(LANE & 075) & 1 ? 1 : -1;
    int metric = LANE ? -100000 : 0;
    for (int t = 0; t < BITS; t++) {
        const char2 symbol = soft[frame * BITS + t];
        const int branch = first * symbol.x + second * symbol.y;
        const int zero = __shfl_sync(~0u, metric, LANE / 2) + branch;
        const int one = __shfl_sync(~0u, metric, LANE / 2 + 16) - branch;
        metric = max(zero, one);
        const unsigned choice = __ballot_sync(~0u, one > zero);
        if (LANE == 0)
            choices[WARP][t] = choice;
    }
    if (LANE != 0)
        return;
    unsigned state = 0, word = 0;
    for (int t = BITS - 1; t >= 0; t--) {
        word = word << 1 | (state & 1);
        state = state / 2 + 16 * (choices[WARP][t] >> state & 1);
        if (t % 32 == 0)
            decoded[(frame * BITS + t) / 32] = word;
    }
}

static __device__ float uniform(unsigned long long &state)
{
    state = state * 6364136223846793005ull + 1442695040888963407ull;
    return ((state >> 40) + 1) * 0x1p-24f;
}

// Gillespie's method for an epidemic in a small town, until it dies out or time is up.
KERNEL simulate_outbreaks(const unsigned long long *seeds, const float *contact_rates,
                          int2 *outcomes, int n, int people, float days)
{
    const int run = THREAD;
    if (run >= n)
        return;
    unsigned long long state = seeds[run];
    const float contact = contact_rates[run] / people;
    int susceptible = people - 2, exposed = 0, infectious = 2, peak = 2;
    for (float t = 0; exposed + infectious > 0;) {
        const float infect = contact * susceptible * infectious, onset = 0.3f * exposed;
        const float total = infect + onset + 0.2f * infectious;
        t -= logf(uniform(state)) / total;
        if (t > days)
            break;
        const float pick = uniform(state) * total;
        if (pick <= infect)
            susceptible--, exposed++;
        else if (pick <= infect + onset)
            exposed--, peak = max(peak, ++infectious);
        else
            infectious--;
    }
    outcomes[run] = {people - susceptible, peak};
}

// Marching squares. Each block writes its cells' segments to its own part of the list.
KERNEL contour_segments(const float *heights, float2 *ends, int *counts, int w, int h, float level)
{
    __shared__ int used;
    const bool leader = threadIdx.x == 0 && threadIdx.y == 0;
    if (leader)
        used = 0;
    __syncthreads();
    const int x = THREAD, y = blockIdx.y * blockDim.y + threadIdx.y,
              block = blockIdx.y * gridDim.x + blockIdx.x;
    if (x + 1 < w && y + 1 < h) {
        const float *p = heights + y * w + x;
        const float corner[4] = {p[0] - level, p[1] - level, p[w + 1] - level, p[w] - level};
        int crossed = 0;
        for (int e = 0; e < 4; e++)
            crossed += (corner[e] > 0) != (corner[(e + 1) % 4] > 0);
        if (crossed) {
            float2 *to = ends + block * 4 * blockDim.x * blockDim.y + atomicAdd(&used, crossed);
            for (int e = 0; e < 4; e++) {
                const float a = corner[e], b = corner[(e + 1) % 4];
                if ((a > 0) == (b > 0))
                    continue;
                const float t = a / (a - b), along = e < 2 ? t : 1 - t;
                *to++ = e % 2 ? make_float2(x + (e == 1), y + along)
                              : make_float2(x + along, y + (e == 2));
            }
        }
    }
    __syncthreads();
    if (leader)
        counts[block] = used / 2;
}
