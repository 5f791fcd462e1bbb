// Blocks that all end at once, and a table of constants that one instruction walks.
#include "micro.cuh"

__constant__ float weights[256];

// Each warp waits for its own loads, so the blocks of an SM keep in step.
KERNEL end_together(const unsigned *in, unsigned *out, int trips)
{
    unsigned sum = 0;
    ROLLED for (int i = 0; i < trips; i++) sum += in[i % 8 * 256 + threadIdx.x * 8];
    keep(out, sum);
}

KERNEL walk_table(unsigned *out, int trips)
{
    float sums[8] = {};
    ROLLED for (int i = 0; i < trips; i++)
    {
        UNROLLED for (int j = 0; j < 8; j++) sums[j] += weights[(i & 31) * 8 + j] * threadIdx.x;
    }
    keep(out, sums[0] + sums[1] + sums[2] + sums[3] + sums[4] + sums[5] + sums[6] + sums[7]);
}
