// What a column store does to its pages.
#include "../common.cuh"

// HyperLogLog: each block keeps 4,096 registers, and merges them at the end.
KERNEL reduce_distinct(const unsigned long long *keys, int *sketch, int count)
{
    __shared__ int rank[4096];
    for (int i = threadIdx.x; i < 4096; i += blockDim.x)
        rank[i] = 0;
    __syncthreads();
    for (int i = THREAD; i < count; i += gridDim.x * blockDim.x) {
        unsigned long long h = keys[i];
        h = (h ^ h >> 31) * 0x9e3779b97f4a7c15ull;
        h = (h ^ h >> 29) * 0xd6e8feb86659fd93ull;
        atomicMax(&rank[h >> 52], __clzll(h << 12 | 1) + 1);
    }
    __syncthreads();
    for (int i = threadIdx.x; i < 4096; i += blockDim.x)
        if (rank[i])
            atomicMax(&sketch[i], rank[i]);
}

// A sum that no order changes: mantissas add as integers, in bins of eight exponents.
KERNEL reduce_exact(const float *values, unsigned long long *total, int count)
{
    long long bin[32] = {};
    for (int i = THREAD; i < count; i += gridDim.x * blockDim.x) {
        const int bits = __float_as_int(values[i]), exponent = bits >> 23 & 255;
        const long long mantissa = (long long)((bits & 0x7fffff) | (exponent ? 1 << 23 : 0))
                                   << max(exponent, 1) % 8;
        bin[exponent / 8] += bits < 0 ? -mantissa : mantissa;
    }
    for (int b = 0; b < 32; b++) {
        const long long sum = warp_sum(bin[b]);
        if (LANE == 0 && sum)
            atomicAdd(&total[b], sum);
    }
}

// Packs each page of 1,024 values in as few bits as its range needs.
KERNEL pack_pages(const uint4 *values, unsigned *packed, uint2 *headers)
{
    __shared__ unsigned words[1025], low, high;
    for (int i = threadIdx.x; i < 1025; i += 256)
        words[i] = 0;
    if (threadIdx.x == 0)
        low = ~0u, high = 0;
    __syncthreads();
    const uint4 four = values[THREAD];
    const unsigned v[4] = {four.x, four.y, four.z, four.w};
    const unsigned least = __reduce_min_sync(~0u, min(min(v[0], v[1]), min(v[2], v[3])));
    const unsigned most = __reduce_max_sync(~0u, max(max(v[0], v[1]), max(v[2], v[3])));
    if (LANE == 0) {
        atomicMin(&low, least);
        atomicMax(&high, most);
    }
    __syncthreads();
    const unsigned base = low, width = 32 - __clz(high - base);
    for (int j = 0; j < 4; j++) {
        const unsigned bit = (threadIdx.x * 4 + j) * width;
        atomicOr(&words[bit / 32], (v[j] - base) << bit % 32);
        if (bit % 32 + width > 32)
            atomicOr(&words[bit / 32 + 1], (v[j] - base) >> (32 - bit % 32));
    }
    __syncthreads();
    for (int i = threadIdx.x; i < 32 * width; i += 256)
        packed[blockIdx.x * 1024 + i] = words[i];
    if (threadIdx.x == 0)
        headers[blockIdx.x] = {base, width};
}

// A thread to a record, and a table of remainders built by each block.
KERNEL checksum_records(const uint4 *records, unsigned *checksums, int count, int quads)
{
    __shared__ unsigned table[256];
    for (int i = threadIdx.x; i < 256; i += blockDim.x) {
        unsigned r = i;
        for (int bit = 0; bit < 8; bit++)
            r = r >> 1 ^ (r & 1 ? 0x82f63b78 : 0);
        table[i] = r;
    }
    __syncthreads();
    if (THREAD >= count)
        return;
    unsigned sum = ~0u;
    for (int q = 0; q < quads; q++) {
        const uint4 four = records[THREAD * quads + q];
        const unsigned word[4] = {four.x, four.y, four.z, four.w};
        for (int j = 0; j < 4; j++) {
            sum ^= word[j];
            for (int byte = 0; byte < 4; byte++)
                sum = sum >> 8 ^ table[sum & 255];
        }
    }
    checksums[THREAD] = ~sum;
}

// Latencies by endpoint, in buckets of an eighth of an octave. Equal lanes add once.
KERNEL histogram_latencies(const unsigned *start, const unsigned *end,
                           const unsigned char *endpoint, unsigned *counts, int count)
{
    const int i = THREAD;
    const unsigned active = __ballot_sync(~0u, i < count);
    if (i >= count)
        return;
    const unsigned latency = end[i] - start[i] + 8, octave = 28 - __clz(latency);
    const unsigned bucket = endpoint[i] * 256 + octave * 8 + (latency >> octave & 7);
    const unsigned same = __match_any_sync(active, bucket);
    if (LANE == __ffs(same) - 1)
        atomicAdd(&counts[bucket], __popc(same));
}

// One level of a quicksort: each segment's pairs go to its two ends, around a median of three.
KERNEL partition_segments(const double *keys, const int *rows, double *keys_out, int *rows_out,
                          int *split, int length)
{
    const int first = blockIdx.x * length;
    const double a = keys[first], b = keys[first + length / 2], c = keys[first + length - 1];
    const double pivot = fmax(fmin(a, b), fmin(fmax(a, b), c));
    int smaller = 0, others = 0;
    for (int i = threadIdx.x; i < length; i += blockDim.x)
        keys[first + i] < pivot ? smaller++ : others++;
    __shared__ int totals[2][32];
    int left = warp_scan(smaller), right = warp_scan(others);
    if (LANE == 31)
        totals[0][WARP] = left, totals[1][WARP] = right;
    __syncthreads();
    left -= smaller;
    right -= others;
    for (int w = 0; w < WARP; w++)
        left += totals[0][w], right += totals[1][w];
    for (int i = threadIdx.x; i < length; i += blockDim.x) {
        const double key = keys[first + i];
        const int to = first + (key < pivot ? left++ : length - 1 - right++);
        keys_out[to] = key;
        rows_out[to] = rows[first + i];
    }
    if (threadIdx.x == blockDim.x - 1)
        split[blockIdx.x] = left;
}
