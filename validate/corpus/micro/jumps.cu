// Loops that jump over half of their code, or that outgrow the cache which a GPC shares.
#include "micro.cuh"

// A stretch is 32 instructions, of which `taken` decides whether the first 16 run.
template <int STRETCHES> __device__ void jump_laps(unsigned *out, int laps, unsigned taken)
{
    __shared__ volatile float side_effect;
    float x[4] = {1.0f * threadIdx.x, 2, 3, 4};
    ROLLED for (int lap = 0; lap < laps; lap++)
    {
        UNROLLED for (int stretch = 0; stretch < STRETCHES; stretch++)
        {
            if (taken >> stretch % 16 & 1) {
                UNROLLED for (int j = 0; j < 15; j++) x[j % 4] *= x[(j + 1) % 4];
                side_effect = x[0];
            }
            UNROLLED for (int j = 0; j < 14; j++) x[j % 4] *= x[j % 4];
        }
    }
    keep(out, x[0] + x[1] + x[2] + x[3]);
}

KERNEL jumps_4k(unsigned *out, int laps, unsigned taken)
{
    jump_laps<8>(out, laps, taken);
}

KERNEL jumps_8k(unsigned *out, int laps, unsigned taken)
{
    jump_laps<16>(out, laps, taken);
}

KERNEL jumps_48k(unsigned *out, int laps, unsigned taken)
{
    jump_laps<96>(out, laps, taken);
}

// A lap runs the first `bytes` of 160 KiB of code.
KERNEL long_laps(unsigned *out, int laps, unsigned bytes)
{
    constexpr unsigned STRETCH = 8 << 10, MULTIPLIES = 508, WHOLE = 160 << 10;
    float x[4] = {1.0f * threadIdx.x, 2.0f * threadIdx.x, 3.0f * threadIdx.x, 4.0f * threadIdx.x};
    ROLLED for (int lap = 0; lap < laps; lap++)
    {
        UNROLLED for (unsigned done = STRETCH; done <= WHOLE; done += STRETCH)
        {
            UNROLLED for (int j = 0; j < MULTIPLIES; j++) x[j % 4] *= x[j % 4];
            if (done >= bytes)
                break;
        }
    }
    keep(out, x[0] + x[1] + x[2] + x[3]);
}
