/* How a warp scheduler chooses. */
#pragma once

#include <stdbool.h>

/* A policy ranks warps. Of those that can issue soonest, the best rank goes first, and among
 * equals the one that has been ready longest. Ages count from 0, the oldest on the SM. */
typedef struct {
    const char *name;
    unsigned (*rank)(unsigned block_age, unsigned warp_age);
    bool greedy; /* the warp that issued last outranks all, unless it yielded */
} WarpPolicy;

/* In the order of the choices of sm.scheduler. */
const WarpPolicy *warp_policy(unsigned choice);
