// Loads from shared memory that keep the pipe busy, with loads from L2 among them.
#include "micro.cuh"

KERNEL shared_and_misses(const unsigned *in, unsigned *out, int trips)
{
    __shared__ volatile unsigned tile[2048];
    unsigned sum = 0;
    ROLLED for (int i = 0; i < trips; i++)
    {
        unsigned far[4];
        UNROLLED for (int j = 0; j < 4; j++) far[j] = in[(i % 32 * 4 + j) * 1024 + threadIdx.x];
        UNROLLED for (int j = 0; j < 32; j++) sum += tile[threadIdx.x + j * 32];
        sum += far[0] + far[1] + far[2] + far[3];
    }
    keep(out, sum);
}
