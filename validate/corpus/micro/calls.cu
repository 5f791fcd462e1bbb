// A subroutine returns through a register.
#include "micro.cuh"

__device__ __noinline__ unsigned square(unsigned x) { return x * x + 1; }

KERNEL call_twice(unsigned *out, int trips)
{
    unsigned x = threadIdx.x;
    ROLLED for (int i = 0; i < trips; i++) x = square(square(x));
    keep(out, x);
}
