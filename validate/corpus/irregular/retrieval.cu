// Searching and comparing documents, genomes and graphs.
#include "../common.cuh"

static __device__ unsigned scramble(unsigned x)
{
    x = (x ^ x >> 16) * 0x7feb352du;
    x = (x ^ x >> 15) * 0x846ca68bu;
    return x ^ x >> 16;
}

// MinHash: a block takes a document, and each thread one hash of its shingles of three words.
KERNEL minhash_documents(const unsigned *words, const int *lengths,
                         const unsigned long long *multipliers, unsigned *signatures, int pitch)
{
    extern __shared__ unsigned shingles[];
    const unsigned *text = words + blockIdx.x * pitch;
    const int count = lengths[blockIdx.x] - 2;
    for (int i = threadIdx.x; i < count; i += blockDim.x)
        shingles[i] = scramble(text[i] + 65599 * (text[i + 1] + 65599 * text[i + 2]));
    __syncthreads();
    const unsigned long long multiplier = multipliers[threadIdx.x] | 1;
    unsigned least = ~0u;
    for (int i = 0; i < count; i++)
        least = min(least, unsigned(multiplier * shingles[i] >> 32));
    signatures[THREAD] = least;
}

// Adds the BM25 scores of a term's postings, which are stored as gaps. A warp takes a chunk.
KERNEL score_postings(const unsigned char *gaps, const unsigned char *frequencies,
                      const int *first_documents, const int *sizes, const float *rarities,
                      const unsigned short *lengths, float *scores, int chunks)
{
    const int chunk = THREAD / 32;
    if (chunk >= chunks)
        return;
    const int size = sizes[chunk];
    const float rarity = rarities[chunk];
    int last = first_documents[chunk];
    for (int first = 0; first < size; first += 32) {
        const int at = chunk * 256 + first + LANE;
        const bool live = first + LANE < size;
        const int document = last + warp_scan(live ? gaps[at] : 0);
        if (live) {
            const float f = frequencies[at];
            atomicAdd(&scores[document],
                      rarity * 2.2f * f / (f + 0.3f + 0.002f * lengths[document]));
        }
        last = __shfl_sync(~0u, document, 31);
    }
}

struct __align__(16) RankBlock
{
    unsigned before[4];
    unsigned long long low, high;
};

// Steps back through an FM index from each row, to recover the 16 bases before it.
KERNEL extract_from_index(const RankBlock *__restrict__ index, const unsigned *rows,
                          unsigned *bases, int n)
{
    const int q = THREAD;
    if (q >= n)
        return;
    unsigned row = rows[q], packed = 0;
    for (int step = 0; step < 16; step++) {
        const RankBlock *block = index + row / 64;
        const unsigned long long low = block->low, high = block->high;
        const int bit = row % 64, base = (low >> bit & 1) | (high >> bit & 1) << 1;
        const unsigned long long same = (base & 1 ? low : ~low) & (base & 2 ? high : ~high);
        row = block->before[base] + __popcll(same & ((1ull << bit) - 1));
        packed = packed << 2 | base;
    }
    bases[q] = packed;
}

// Draws up to eight different neighbours of each seed, by reservoir sampling.
KERNEL sample_neighbours(const int *seeds, const int *starts, const int *degrees, const int *edges,
                         int *samples, int n, unsigned key)
{
    const int s = THREAD;
    if (s >= n)
        return;
    const int vertex = seeds[s], start = starts[vertex], degree = degrees[vertex];
    int picked[8];
    for (int k = 0; k < 8; k++)
        picked[k] = k;
    for (int k = 8; k < degree; k++) {
        const unsigned slot = __umulhi(scramble(key + s * 1021 + k), k + 1);
        if (slot < 8)
            picked[slot] = k;
    }
    for (int k = 0; k < 8; k++)
        samples[s * 8 + k] = k < degree ? edges[start + picked[k]] : -1;
}

// A symmetric matrix, of which the upper band is stored, times a vector. Four lanes take a row.
KERNEL spmv_symmetric(const int *lengths, const unsigned short *distances, const double *values,
                      const double *diagonal, const double *__restrict__ x, double *y, int rows,
                      int pitch)
{
    const int row = THREAD / 4, part = threadIdx.x % 4;
    double sum = 0;
    if (row < rows) {
        const double own = x[row];
        for (int k = part; k < lengths[row]; k += 4) {
            const int column = row + distances[row * pitch + k];
            if (column >= rows)
                continue;
            const double value = values[row * pitch + k];
            sum += value * x[column];
            atomicAdd(&y[column], value * own);
        }
    }
    sum += __shfl_xor_sync(~0u, sum, 1);
    sum += __shfl_xor_sync(~0u, sum, 2);
    if (row < rows && part == 0)
        atomicAdd(&y[row], sum + diagonal[row] * x[row]);
}
