// Histograms, reductions and selections that summarise a data set.
#include "../common.cuh"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

namespace cg = cooperative_groups;

// Hough's votes for lines: a block takes one angle, and keeps its row of distances in shared
// memory.
KERNEL histogram_hough(const ushort2 *points, int *votes, int n, int distances)
{
    extern __shared__ int row[];
    for (int d = threadIdx.x; d < distances; d += blockDim.x)
        row[d] = 0;
    float s, c;
    sincospif((float)blockIdx.x / gridDim.x, &s, &c);
    __syncthreads();
    for (int i = threadIdx.x; i < n; i += blockDim.x) {
        const ushort2 p = points[i];
        atomicAdd(&row[__float2int_rn(p.x * c + p.y * s) + distances / 2], 1);
    }
    __syncthreads();
    for (int d = threadIdx.x; d < distances; d += blockDim.x)
        votes[blockIdx.x * distances + d] = row[d];
}

struct Group {
    unsigned key, count;
    float sum;
    int greatest;
};

// GROUP BY with few groups: a hash table in shared memory for each block, spilled as partial
// results.
KERNEL reduce_by_hash(const unsigned *keys, const float *amounts, const int *dates, Group *partial,
                      int n)
{
    __shared__ Group table[1024];
    for (int s = threadIdx.x; s < 1024; s += blockDim.x)
        table[s] = {};
    __syncthreads();
    for (int i = THREAD; i < n; i += gridDim.x * blockDim.x) {
        const unsigned key = keys[i];
        unsigned slot = key * key * 0x9e3779b1u >> 22;
        for (;; slot = (slot + 1) % 1024) {
            const unsigned found = atomicCAS(&table[slot].key, 0, key);
            if (found == 0 || found == key)
                break;
        }
        atomicAdd(&table[slot].count, 1);
        atomicAdd(&table[slot].sum, amounts[i]);
        atomicMax(&table[slot].greatest, dates[i]);
    }
    __syncthreads();
    for (int s = threadIdx.x; s < 1024; s += blockDim.x)
        partial[blockIdx.x * 1024 + s] = table[s];
}

// Thins a curve for plotting: of each bucket, the point that spans the largest triangle with the
// buckets on either side. Eight lanes take a bucket.
KERNEL reduce_largest_triangle(const float2 *curve, float2 *kept, int buckets, int size)
{
    const auto team = cg::tiled_partition<8>(cg::this_thread_block());
    const int bucket = THREAD / 8 + 1;
    if (bucket >= buckets - 1)
        return;
    const float2 *own = curve + bucket * size, a = own[-1], c = own[size];
    unsigned long long best = 0;
    for (int i = team.thread_rank(); i < size; i += 8) {
        const float area = fabsf((a.x - c.x) * (own[i].y - a.y) - (a.x - own[i].x) * (c.y - a.y));
        best = max(best, (unsigned long long)__float_as_uint(area) << 32 | i);
    }
    best = cg::reduce(team, best, cg::greater<unsigned long long>());
    if (team.thread_rank() == 0)
        kept[bucket] = own[(unsigned)best];
}

// The skyline of each block's points: those that no other beats in all four respects.
KERNEL compact_skyline(const float4 *points, int *survivors, int *counts)
{
    __shared__ float4 all[384];
    __shared__ int count;
    const float4 p = all[threadIdx.x] = points[THREAD];
    if (threadIdx.x == 0)
        count = 0;
    __syncthreads();
    bool beaten = false;
    for (int j = 0; j < 384 && !beaten; j++) {
        const float4 q = all[j];
        beaten = q.x < p.x && q.y < p.y && q.z < p.z && q.w < p.w;
    }
    if (!beaten) {
        const auto left = cg::coalesced_threads();
        int first = 0;
        if (left.thread_rank() == 0)
            first = atomicAdd(&count, left.size());
        survivors[blockIdx.x * 384 + left.shfl(first, 0) + left.thread_rank()] = THREAD;
    }
    __syncthreads();
    if (threadIdx.x == 0)
        counts[blockIdx.x] = count;
}

// The best run of gains in a series: all, prefix, suffix and best sums, joined in order.
struct Span {
    int all, prefix, suffix, best;
};

static __device__ Span join(Span a, Span b)
{
    return {a.all + b.all, max(a.prefix, a.all + b.prefix), max(b.suffix, b.all + a.suffix),
            max(max(a.best, b.best), a.suffix + b.prefix)};
}

KERNEL reduce_best_run(const short4 *gains, Span *spans, int each)
{
    __shared__ Span tree[128];
    Span mine = {};
    for (int i = 0; i < each; i++) {
        const short4 g = gains[(size_t)THREAD * each + i];
        const int four[4] = {g.x, g.y, g.z, g.w};
        for (int v : four)
            mine = join(mine, {v, max(v, 0), max(v, 0), max(v, 0)});
    }
    tree[threadIdx.x] = mine;
    for (int d = 1; d < 128; d *= 2) {
        __syncthreads();
        const int at = 2 * d * threadIdx.x;
        if (at < 128)
            tree[at] = join(tree[at], tree[at + d]);
    }
    if (threadIdx.x == 0)
        spans[blockIdx.x] = tree[0];
}
