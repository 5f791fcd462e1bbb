/* Asks the host CPU for the state that an SM is about to use, which other SMs have pushed out of
 * the host's cache. */
#pragma once

#include "sim/sm/slots.h"

enum { PACKED_AHEAD = 3 * HOST_LINE };

void prefetch_sm(Sm *sm, Cycle until);

/* What issuing needs, and the first scoreboards. `warp` may be NULL. */
static inline void prefetch_warp(const WarpSlot *warp)
{
    if (warp)
        host_prefetch_bytes(warp, offsetof(WarpSlot, scoreboards) + HOST_LINE);
}

static inline void prefetch_whole_warp(const WarpSlot *warp)
{
    prefetch_warp(warp);
    host_prefetch_bytes(&warp->not_before, sizeof *warp - offsetof(WarpSlot, not_before));
}
