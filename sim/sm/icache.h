/* An SM's instruction caches: a small one for each scheduler, and behind those one that they share.
 * Both hold whole runs, and replace them first in, first out. Fetching runs ahead of straight code,
 * so only a jump waits for a miss in the small one. */
#pragma once

#include "sim/sm/plan.h"

/* When a run was last brought into each cache, by that cache's count of instructions. */
typedef struct {
    uint64_t stamp;
    Cycle ready;
    uint32_t near_stamps[MOST_SCHEDULERS];
} Fetch;

typedef struct {
    Fetch *fetches; /* for each run */
    uint64_t fetched;
    uint32_t near_fetched[MOST_SCHEDULERS];
    Tick free;
} InstructionCache;

void icache_init(InstructionCache *cache, const SmPlan *plan);
void icache_destroy(InstructionCache *cache);

/* When the program's `index`th run is there for a warp of `scheduler` that wants it at `now`, and
 * that has jumped `skipped` instructions ahead to it. A jump back counts as a very long one. */
Cycle icache_fetch(InstructionCache *cache, const SmPlan *plan, unsigned scheduler, uint32_t index,
                   uint32_t skipped, Cycle now);

static inline bool icache_is_near(const InstructionCache *cache, const SmPlan *plan,
                                  unsigned scheduler, uint32_t index)
{
    return cache->near_fetched[scheduler] - cache->fetches[index].near_stamps[scheduler] <
           plan->fetching.near_instructions;
}
