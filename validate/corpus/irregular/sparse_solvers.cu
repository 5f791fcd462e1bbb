// Steps of solvers on sparse matrices and graphs.
#include "../common.cuh"

// A matrix of 8 x 8 tiles, each a bitmap with its values packed; eight lanes take a row of tiles.
KERNEL spmv_bitmap_tiles(const int *counts, const int *columns, const ulonglong2 *bitmaps,
                         const float *values, const float *x, float *y, int pitch)
{
    const int band = THREAD / 8, shift = threadIdx.x % 8 * 8;
    const float *packed = values + (size_t)band * pitch * 32;
    float sum = 0;
    for (int t = band * pitch; t < band * pitch + counts[band]; t++) {
        // The entries are those both of the pattern and of a pruning mask.
        const unsigned long long bitmap = bitmaps[t].x & bitmaps[t].y;
        const float *near = x + (band + columns[t]) * 8;
        int at = __popcll(bitmap & ((1ull << shift) - 1));
        for (unsigned row = bitmap >> shift & 255; row; row &= row - 1)
            sum += packed[at++] * near[__ffs(row) - 1];
        packed += __popcll(bitmap);
    }
    y[THREAD] = sum;
}

// The first phase of heavy-edge matching, for coarsening a graph: four lanes find a vertex's
// best free neighbour, and propose to it.
KERNEL propose_matches(const int *degrees, const int *reach, const float *weights,
                       const float *masses, const signed char *matched, unsigned long long *suitors,
                       int n, int pitch)
{
    const int v = THREAD / 4;
    float best = 0;
    int choice = -1;
    if (v < n && matched[v] <= 0)
        for (int e = threadIdx.x % 4; e < degrees[v]; e += 4) {
            const int u = (v + reach[v * pitch + e]) % n;
            if (matched[u] > 0)
                continue;
            const float w = weights[v * pitch + e], rating = w * w / (masses[u] * masses[v]);
            if (rating > best)
                best = rating, choice = u;
        }
    for (int d = 1; d < 4; d *= 2) {
        const float rating = __shfl_xor_sync(~0u, best, d);
        const int u = __shfl_xor_sync(~0u, choice, d);
        if (rating > best)
            best = rating, choice = u;
    }
    if (threadIdx.x % 4 == 0 && choice >= 0)
        atomicMax(&suitors[choice], (unsigned long long)__float_as_uint(best) << 32 | v);
}

// A dual step of a first-order solver for linear programs: gather A x, step, and project on bounds.
// Rows longer than 16 are finished by the whole warp, one after another.
KERNEL dual_step_hybrid(const int2 *extents, const int *columns, const double *values,
                        const double *__restrict__ x, const double2 *bounds, const double *y,
                        double *next, double sigma, int pitch)
{
    const int row = THREAD, rows = gridDim.x * blockDim.x;
    const int2 extent = extents[row];
    double sum = 0;
    for (int e = 0; e < min(extent.x, 16); e++)
        sum += values[e * rows + row] * x[columns[e * rows + row]];
    for (unsigned longer = __ballot_sync(~0u, extent.x > 16); longer; longer &= longer - 1) {
        const int lane = __ffs(longer) - 1, count = 12 * __shfl_sync(~0u, extent.y, lane);
        const int first = 16 * rows + row / 32 * pitch + lane * 12;
        double part = 0;
        for (int e = LANE; e < count; e += 32)
            part += values[first + e] * x[columns[first + e]];
        part = warp_sum(part);
        if (LANE == lane)
            sum += part;
    }
    const double moved = y[row] / sigma - sum;
    next[row] = sigma * (moved - fmin(fmax(moved, -fabs(bounds[row].x)), fabs(bounds[row].y)));
}

// Sum-product messages on a graph of variables with four states and Potts couplings: a vertex
// gathers what it was sent, then sends each neighbour the rest.
KERNEL belief_messages(const unsigned char *degrees, const int *reverse, const float4 *priors,
                       const float *couplings, const float4 *messages, float4 *sent, int n)
{
    const int v = THREAD;
    if (v >= n)
        return;
    float4 heard[8], belief = priors[v];
    const int degree = degrees[v];
    for (int e = 0; e < degree; e++) {
        const float4 m = heard[e] = messages[reverse[e * n + v]];
        belief.x *= m.x, belief.y *= m.y, belief.z *= m.z, belief.w *= m.w;
    }
    for (int e = 0; e < degree; e++) {
        const float4 m = heard[e];
        const float a = belief.x / m.x, b = belief.y / m.y, c = belief.z / m.z, d = belief.w / m.w;
        const float stay = couplings[e * n + v], scale = stay / (a + b + c + d),
                    floor = (1 - stay) / 4;
        sent[e * n + v] =
            make_float4(a * scale + floor, b * scale + floor, c * scale + floor, d * scale + floor);
    }
}
