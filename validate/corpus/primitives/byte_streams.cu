// Scans and rearrangements that parsers and compressors are built from.
#include "../common.cuh"

// The nesting depth at each byte of a document, outside quoted strings, by ballots. A warp takes a
// document; the codes are 0 for a quote, 1 and 2 for brackets.
KERNEL scan_nesting(const unsigned char *text, const int *lengths, short *depths, int pitch)
{
    const int document = THREAD / 32, length = lengths[document];
    const unsigned so_far = ~0u >> (31 - LANE);
    int depth = 0, quotes = 0;
    for (int first = 0; first < length; first += 32) {
        const int i = first + LANE, c = i < length ? text[document * pitch + i] : 255;
        const unsigned marks = __ballot_sync(~0u, c == 0);
        const bool bare = (quotes + __popc(marks & so_far)) % 2 == 0;
        const unsigned opens = __ballot_sync(~0u, bare && c == 1),
                       closes = __ballot_sync(~0u, bare && c == 2);
        if (i < length)
            depths[document * pitch + i] = depth + __popc(opens & so_far) - __popc(closes & so_far);
        depth += __popc(opens) - __popc(closes);
        quotes += __popc(marks);
    }
}

// Writes numbers as variable-length bytes: a scan of their sizes, staging, and a copy in words.
KERNEL compact_varints(const uint4 *values, unsigned *pages, int *sizes)
{
    __shared__ __align__(4) unsigned char bytes[1024 * 5];
    __shared__ int totals[8];
    const uint4 four = values[THREAD];
    unsigned v[4] = {four.x, four.y, four.z, four.w};
    int mine = 0;
    for (int i = 0; i < 4; i++)
        mine += (38 - __clz(v[i] | 1)) / 7;
    const int through = warp_scan(mine);
    if (LANE == 31)
        totals[WARP] = through;
    __syncthreads();
    int at = through - mine, size = 0;
    for (int w = 0; w < 8; w++) {
        at += w < WARP ? totals[w] : 0;
        size += totals[w];
    }
    for (int i = 0; i < 4; i++) {
        for (; v[i] > 127; v[i] >>= 7)
            bytes[at++] = v[i] | 128;
        bytes[at++] = v[i];
    }
    if (threadIdx.x < (-size & 3))
        bytes[size + threadIdx.x] = 0;
    __syncthreads();
    for (int i = threadIdx.x; i * 4 < size; i += 256)
        pages[blockIdx.x * 1280 + i] = ((unsigned *)bytes)[i];
    if (threadIdx.x == 0)
        sizes[blockIdx.x] = size;
}

// Expands 512 runs, balanced by output: each element finds its run by bisecting the scanned
// lengths.
KERNEL expand_runs(const unsigned char *lengths, const double *values, double *out, int pitch)
{
    __shared__ int ends[512], carries[16];
    int end = warp_scan(lengths[THREAD]);
    if (LANE == 31)
        carries[WARP] = end;
    __syncthreads();
    if (WARP == 0) {
        const int total = warp_scan(LANE < 16 ? carries[LANE] : 0);
        if (LANE < 16)
            carries[LANE] = total;
    }
    __syncthreads();
    ends[threadIdx.x] = end + (WARP ? carries[WARP - 1] : 0);
    __syncthreads();
    for (int i = threadIdx.x; i < ends[511]; i += 512) {
        int run = 0;
        for (int step = 256; step > 0; step /= 2)
            if (ends[run + step - 1] <= i)
                run += step;
        out[(size_t)blockIdx.x * pitch + i] = values[blockIdx.x * 512 + run];
    }
}

// Bit planes of blocks of 4,096 words: five rounds of shuffles transpose each 32 x 32 matrix of
// bits.
KERNEL transpose_bits(const unsigned *in, unsigned *out)
{
    __shared__ unsigned planes[32][129];
    for (int group = WARP; group < 128; group += 8) {
        unsigned word = in[blockIdx.x * 4096 + group * 32 + LANE], mask = 0xffff;
#pragma unroll
        for (int d = 16; d > 0; d /= 2, mask ^= mask << d) {
            const unsigned other = __shfl_xor_sync(~0u, word, d);
            word = LANE & d ? (word & ~mask) | (other >> d & mask)
                            : (word & mask) | (other << d & ~mask);
        }
        planes[LANE][group] = word;
    }
    __syncthreads();
    for (int i = threadIdx.x; i < 4096; i += 256)
        out[blockIdx.x * 4096 + i] = planes[i / 128][i % 128];
}

// Sorts short lists of 64-bit keys by quicksort, one to a thread, with an explicit stack.
KERNEL sort_quick_lists(const unsigned long long *in, const int *lengths, unsigned long long *out,
                        int lists)
{
    const int list = THREAD;
    if (list >= lists)
        return;
    unsigned long long key[32];
    uchar2 pending[16];
    const int n = lengths[list];
    for (int i = 0; i < n; i++)
        key[i] = in[i * lists + list];
    pending[0] = make_uchar2(0, n - 1);
    for (int top = 1; top > 0;) {
        const int low = pending[--top].x, high = pending[top].y;
        const unsigned long long pivot = key[high];
        int split = low;
        for (int i = low; i < high; i++) {
            const unsigned long long k = key[i];
            if (k < pivot)
                key[i] = key[split], key[split++] = k;
        }
        key[high] = key[split], key[split] = pivot;
        if (split - low > 1)
            pending[top++] = make_uchar2(low, split - 1);
        if (high - split > 1)
            pending[top++] = make_uchar2(split + 1, high);
    }
    for (int i = 0; i < n; i++)
        out[i * lists + list] = key[i];
}
