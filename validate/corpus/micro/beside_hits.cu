// Loads that hit and keep L1 busy, with a store or a load that misses after every few.
#include "micro.cuh"

// Lanes 32 bytes apart keep the data banks busy.
KERNEL hits_and_store(const unsigned *in, uint4 *out, int trips)
{
    uint4 sum = {};
    ROLLED for (int i = 0; i < trips; i++)
    {
        const unsigned *own = in + threadIdx.x % 256 * 8 + i % 4 * 2048;
        sum = {sum.x + own[0], sum.y + own[1], sum.z + own[2], sum.w + own[3]};
        out[i % 32 * blockDim.x + threadIdx.x] = sum;
    }
}

// Lanes 52 bytes apart keep the tag banks busy.
KERNEL hits_and_gather(const unsigned char *in, const unsigned *table, unsigned *out, int trips)
{
    unsigned sum = 0;
    ROLLED for (int i = 0; i < trips; i++)
    {
        sum += __ldcg(&table[scramble(i * blockDim.x + threadIdx.x) % (1 << 17)]);
        UNROLLED for (int j = 0; j < 8; j++) sum += in[threadIdx.x % 256 * 52 + i % 4 * 4 + j];
    }
    keep(out, sum);
}
