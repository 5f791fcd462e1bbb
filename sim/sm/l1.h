/* An SM's L1 data cache: sectored, write-through, and allocating on stores. Its tags are
 * enough for all of l1.size, but its lines only what shared memory leaves. */
#pragma once

#include "sim/memory/cache.h"
#include "sim/sm/slots.h"
#include "sim/sm/write_queue.h"

/* Local memory lies where no buffer does. */
#define LOCAL_MEMORY ((uint64_t)0xC0000000 * LINE_BYTES)

typedef struct RecentHit RecentHit;

typedef struct {
    char
        *sets; /* each with its tags, their order and its lines in one piece, for the host's sake */
    uint32_t set_bytes, set_count;
    uint32_t ways, misses;
    uint32_t latency;
    Replacement replacement;
    RecentHit *recent_hits;
    uint32_t line_count, used_lines;
    uint32_t hand;      /* the set that last gave up a line for another's sake */
    uint32_t evictions; /* so far */
    WriteQueue writes;
} L1;

/* What the carve-out for shared memory leaves. */
static inline uint64_t l1_bytes(const SmPlan *plan)
{
    return plan->arch->l1_size - sooner(plan->occupancy.carve_out, plan->arch->l1_size);
}

/* At least enough for one access. */
static inline uint32_t l1_line_count(const SmPlan *plan)
{
    return later(l1_bytes(plan) / LINE_BYTES, WARP_LANES);
}

void l1_init(L1 *l1, const SmPlan *plan, Pool *pool);

/* Asks the host for what the warp's next access, which goes to L1, will look up. */
void l1_prefetch(const Sm *sm, const WarpSlot *warp);

/* An access to global or local memory, whose lines follow its word. */
void l1_access(Sm *sm, WarpSlot *warp, const IssueGroup *group, const AccessWord *word, Cycle now);

/* After a fence, loads must see what other SMs have written. */
void l1_invalidate(L1 *l1);
