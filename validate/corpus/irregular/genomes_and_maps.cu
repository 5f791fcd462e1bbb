// Searches in genomes, maps and meshes.
#include "../common.cuh"

// Extends a seed both ways without gaps, until the score drops too far below its best.
KERNEL extend_seeds(const unsigned char *genome, const unsigned char *reads, const int *hits,
                    int2 *spans, int count, int length, int drop)
{
    const int i = THREAD;
    if (i >= count)
        return;
    const unsigned char *read = reads + i / 4 * length + length / 2, *site = genome + hits[i];
    int reach[2];
    for (int side = 0; side < 2; side++) {
        int score = 0, best = 0;
        reach[side] = 0;
        for (int k = 1; k < length / 2 && best - score <= drop; k++) {
            const int at = side ? k : -k;
            score += read[at] == site[at] ? 2 : -2;
            if (score > best) {
                best = score;
                reach[side] = k;
            }
        }
    }
    spans[i] = {hits[i] - reach[0], hits[i] + reach[1]};
}

// Fitch's parsimony over one tree for eight sites to a word. Node n joins two earlier nodes.
KERNEL tree_parsimony(const unsigned *tips, const uchar2 *children, unsigned *changes, int words,
                      int leaves)
{
    const int w = THREAD;
    if (w >= words)
        return;
    unsigned sets[128], count = 0;
    for (int i = 0; i < leaves; i++)
        sets[i] = tips[i * words + w];
    for (int n = leaves; n < 2 * leaves - 1; n++) {
        const uchar2 pair = children[blockIdx.y * leaves + n - leaves];
        const unsigned a = sets[pair.x % n], b = sets[pair.y % n], both = a & b;
        const unsigned empty = ~(both | both >> 1 | both >> 2 | both >> 3) & 0x11111111;
        sets[n] = both | ((a | b) & empty * 15);
        count += __popc(empty);
    }
    atomicAdd(&changes[blockIdx.y], count);
}

// Tests each point against a candidate parcel, by counting crossings.
KERNEL point_in_polygon(const double2 *points, const int *candidate, const int *corners,
                        const double2 *outline, unsigned char *inside, int count, int slot)
{
    const int i = THREAD;
    if (i >= count)
        return;
    const double2 p = points[i], *ring = outline + candidate[i] * slot;
    const int n = corners[candidate[i]];
    bool odd = false;
    for (int j = 0, k = n - 1; j < n; k = j++) {
        const double2 a = ring[j], b = ring[k];
        if ((a.y > p.y) != (b.y > p.y) && p.x < (b.x - a.x) * (p.y - a.y) / (b.y - a.y) + a.x)
            odd = !odd;
    }
    inside[i] = odd;
}

// A thread to a small triangle. Depth and identity share a word of the visibility buffer.
KERNEL rasterise_small(const float3 *centres, const float2 *corners, unsigned long long *visible,
                       int count, int side)
{
    const int i = THREAD;
    if (i >= count)
        return;
    const float3 centre = centres[i];
    const float2 a = corners[3 * i], b = corners[3 * i + 1], c = corners[3 * i + 2];
    const float area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
    if (area <= 0)
        return;
    for (int y = ceilf(fminf(a.y, fminf(b.y, c.y))); y <= fmaxf(a.y, fmaxf(b.y, c.y)); y++)
        for (int x = ceilf(fminf(a.x, fminf(b.x, c.x))); x <= fmaxf(a.x, fmaxf(b.x, c.x)); x++) {
            const float u = (c.x - b.x) * (y - b.y) - (c.y - b.y) * (x - b.x),
                        v = (a.x - c.x) * (y - c.y) - (a.y - c.y) * (x - c.x);
            const int px = centre.x * side + x, py = centre.y * side + y;
            if (u < 0 || v < 0 || u + v > area || px < 0 || px >= side || py < 0 || py >= side)
                continue;
            const float depth = centre.z + 0.001f * (u - v) / area + 1;
            atomicMax(&visible[py * side + px],
                      (unsigned long long)__float_as_uint(1 / depth) << 32 | i);
        }
}

// A round of core decomposition: the largest h such that h neighbours have at least h.
KERNEL core_h_index(const int *degree, const int *adjacent, const int *core, int *next,
                    int *changed, int nodes, int slot)
{
    const int node = THREAD;
    if (node >= nodes)
        return;
    int tally[41];
    const int own = min(core[node], degree[node]);
    for (int k = 0; k <= own; k++)
        tally[k] = 0;
    for (int e = 0; e < degree[node]; e++)
        tally[min(own, core[adjacent[node * slot + e]])]++;
    int h = own;
    for (int enough = tally[h]; enough < h; enough += tally[h])
        h--;
    next[node] = h;
    if (h != core[node])
        *changed = 1;
}
