/* An SM's constant caches. */
#pragma once

#include "sim/memory/cache.h"
#include "sim/sm/slots.h"

enum {
    CONSTANT_FETCH_LINES = 4, /* that one request to L2 brings */
    CONSTANT_FETCHES = 256,   /* in the 64 KiB of constants */
};

typedef struct {
    Cache cache;
    Cycle *filled; /* when each line is here; NULL until the cache is first used */
} ConstantLines;

typedef struct {
    ConstantLines indexed;                  /* for loads whose lanes might differ */
    ConstantLines uniform[MOST_SCHEDULERS]; /* for the others */
    Cycle free;
    Tick misses_free;                     /* the SM's share of its group's cache */
    uint64_t seen[CONSTANT_FETCHES / 64]; /* a bit for each fetch made in this launch */
    uint32_t serial;                      /* of the latest request to L2 */
    bool coming;                          /* that request may still be on its way */
    uint32_t *serials; /* as AMD's scalar cache: the request that brought each line */
} ConstantCache;

void constants_destroy(ConstantCache *constants);

/* A load of `count` distinct addresses, which lie in `lines`. */
void constants_read(Sm *sm, WarpSlot *warp, const IssueGroup *group, const LineUse *lines,
                    unsigned count, Cycle now);

/* Parameters, the block's index, matches and reductions share the unit. Returns the result's time.
 */
static inline Cycle constants_serve(ConstantCache *constants, const IssueGroup *group, Cycle now)
{
    return take_turn(&constants->free, now, group->interval) + group->latency;
}

/* A scalar load of global memory, which misses to L2 and may overtake other loads. */
void constants_read_scalars(Sm *sm, WarpSlot *warp, const IssueGroup *group, AccessWord word,
                            const LineUse *lines, Cycle now);
