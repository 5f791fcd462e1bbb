/* One measured figure, and how to simulate it. The solver treats all three kinds alike: a timed
 * workload, a sweep of working-set sizes, and a probe of the host's API costs. */
#pragma once

#include "arch/keys.h"
#include "base/units.h"
#include "validate/measurements.h"

typedef struct Benchmark Benchmark;

struct Benchmark {
    const char *name;
    const ArchKey *key; /* that it determines; NULL if it only checks */
    double measured;
    Quantity quantity; /* seconds or bytes */
    double noise;      /* the measurement's relative uncertainty */
    double grain;      /* the key is a multiple of this, unless it is 0 */

    /* NaN on failure. `base` names a GPU with the same instructions, to load workloads for. */
    double (*simulate)(const Benchmark *benchmark, const Arch *arch, const char *base,
                       GError **error);
    const MeasuredCase *source;
    const void *recipe; /* private to `simulate` */
    bool warm;
    bool unblocked; /* simulated with no limit on what waits in the crossbar */
    CodeChoice code;
};

/* The relative uncertainty of a {median, low, high} in microseconds: its spread, or the
 * resolution of CUDA events if that is larger. */
double duration_noise(const json_t *duration);

/* The time of a stored case. */
bool benchmark_of_case(const MeasuredCase *measured, bool warm, Benchmark *benchmark,
                       GError **error);

/* In seconds, or NaN. `parameters` take the place of the case's own. */
double simulate_case(const Benchmark *benchmark, const char *const *parameters, bool warm,
                     const Arch *arch, const char *base, GError **error);
