// Sorts and compactions of names, samples and text.
#include "../common.cuh"

// Sorts runs of 256 names of 16 bytes, by merges in which each name finds its own place.
KERNEL sort_short_names(const ulonglong2 *names, ulonglong2 *sorted)
{
    __shared__ ulonglong2 run[256];
    ulonglong2 mine = names[THREAD];
    run[threadIdx.x] = mine;
    __syncthreads();
    for (int width = 1; width < 256; width *= 2) {
        const bool right = threadIdx.x & width;
        const int base = threadIdx.x & -(2 * width), other = right ? base : base + width;
        int low = 0, high = width;
        while (low < high) {
            const int middle = (low + high) / 2;
            const ulonglong2 name = run[other + middle];
            const bool ahead = name.x != mine.x   ? name.x < mine.x
                               : name.y != mine.y ? name.y < mine.y
                                                  : right;
            if (ahead)
                low = middle + 1;
            else
                high = middle;
        }
        __syncthreads();
        run[base + (threadIdx.x & (width - 1)) + low] = mine;
        __syncthreads();
        mine = run[threadIdx.x];
    }
    sorted[THREAD] = mine;
}

// Stacks exposures: a thread comb-sorts its pixel's values and takes the mean of the middle half.
KERNEL sort_exposures(const unsigned short *exposures, float *stacked, int count, int pixels)
{
    extern __shared__ int values[];
    const int p = THREAD, pitch = blockDim.x;
    if (p >= pixels)
        return;
    int *mine = values + threadIdx.x;
    for (int e = 0; e < count; e++)
        mine[e * pitch] = exposures[e * pixels + p];
    bool swapped = true;
    for (int gap = count; gap > 1 || swapped;) {
        gap = max(gap * 10 / 13, 1), swapped = false;
        for (int e = 0; e + gap < count; e++) {
            const int a = mine[e * pitch], b = mine[(e + gap) * pitch];
            if (a > b)
                mine[e * pitch] = b, mine[(e + gap) * pitch] = a, swapped = true;
        }
    }
    int sum = 0;
    for (int e = count / 4; e < count - count / 4; e++)
        sum += mine[e * pitch];
    stacked[p] = float(sum) / (count - count / 4 * 2);
}

// Turns pages of UTF-16 from the basic plane into UTF-8, a page to a block of 128 threads.
KERNEL compact_to_utf8(const ushort4 *text, unsigned char *bytes, int *lengths, int rounds)
{
    __shared__ int totals[4];
    unsigned char *page = bytes + blockIdx.x * rounds * 128 * 12;
    int written = 0;
    for (int r = 0; r < rounds; r++) {
        const ushort4 four = text[(blockIdx.x * rounds + r) * 128 + threadIdx.x];
        const unsigned code[4] = {four.x, four.y, four.z, four.w};
        int size = 0;
        for (unsigned c : code)
            size += 1 + (c >= 0x80) + (c >= 0x800);
        const int end = warp_scan(size);
        if (LANE == 31)
            totals[WARP] = end;
        __syncthreads();
        int at = written + end - size;
        for (int w = 0; w < 4; w++) {
            at += w < WARP ? totals[w] : 0;
            written += totals[w];
        }
        for (unsigned c : code) {
            if (c < 0x80) {
                page[at++] = c;
                continue;
            }
            if (c < 0x800) {
                page[at++] = 0xc0 | c >> 6;
            } else {
                page[at++] = 0xe0 | c >> 12;
                page[at++] = 0x80 | (c >> 6 & 63);
            }
            page[at++] = 0x80 | (c & 63);
        }
        __syncthreads();
    }
    if (threadIdx.x == 0)
        lengths[blockIdx.x] = written;
}

// Systematic resampling of filters of 1,024 particles: a scan of the weights, then a search.
KERNEL scan_and_resample(const float *log_weights, const float4 *states, const float *jitter,
                         float4 *chosen)
{
    __shared__ float cumulative[1024], totals[32];
    float sum = __expf(log_weights[THREAD]);
    for (int d = 1; d < 32; d *= 2) {
        const float before = __shfl_up_sync(~0u, sum, d);
        sum += LANE >= d ? before : 0;
    }
    if (LANE == 31)
        totals[WARP] = sum;
    __syncthreads();
    cumulative[threadIdx.x] = sum + warp_sum(LANE < WARP ? totals[LANE] : 0.0f);
    __syncthreads();
    const float target = (threadIdx.x + jitter[blockIdx.x]) / 1024 * cumulative[1023];
    int parent = 0;
    for (int step = 512; step > 0; step /= 2)
        if (cumulative[parent + step - 1] < target)
            parent += step;
    chosen[THREAD] = states[blockIdx.x * 1024 + parent];
}
