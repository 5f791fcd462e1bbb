/* How to simulate. */
#pragma once

#include "isa/exec/exec.h"
#include "sim/common/host_times.h"
#include "sim/metrics/launch_result.h"

typedef struct {
    Mode mode;
    CodeChoice code; /* for whoever prepares the launches */
    bool warm;
    bool needs_outputs; /* keeps MODE_AUTO from sampling */
    bool inspects;      /* gives the first launches, and the first of each kernel, an Inspection */
    unsigned threads;
    double effort; /* how much sampling may simulate, as a multiple of the usual; 0 for that */
    VectorPath vectors;
    bool check; /* these four are as in ExecOptions */
    uint64_t max_instructions, patience;
    const int *interrupted;
    /* Called now and then with the share of a launch that is done; false stops the run. */
    bool (*progress)(void *context, const Launch *launch, double done);
    void *context;
    HostTimes *times; /* is added to; may be NULL */
} SimOptions;
