/* Asks the host CPU for the state that an SM is about to use, which other SMs have pushed out of
 * the host's cache. */
#pragma once

#include "sim/sm/sm.h"

enum { PACKED_AHEAD = 2 * HOST_LINE };

/* Before it takes in its answers, and after. */
void prefetch_sm(Sm *sm);
void prefetch_offered(const Sm *sm);

/* What issuing needs: the start of the slot, and the first scoreboards. */
static inline void prefetch_choice(const Sm *sm, Choice choice)
{
    const size_t offset = chosen_offset(choice);
    host_prefetch_ahead(sm->warps, offset);
    host_prefetch_ahead(sm->warps, offset + offsetof(WarpSlot, scoreboards));
    host_prefetch_ahead(sm->warps, offset + offsetof(WarpSlot, end));
}

/* That, and what the end of a run needs. */
static inline void prefetch_warp(const WarpSlot *warp)
{
    host_prefetch(warp);
    host_prefetch(warp->scoreboards);
    host_prefetch(&warp->end);
}

static inline void prefetch_whole_warp(const WarpSlot *warp)
{
    prefetch_warp(warp);
    host_prefetch(&warp->packed);
}

/* What the warp's next issue group needs beyond that. */
static inline void prefetch_for_group(const Sm *sm, const WarpSlot *warp)
{
    host_prefetch_ahead(warp->cursor, HOST_LINE);
    if (warp->cursor == warp->end)
        host_prefetch(&warp->packed);
    if (warp->group->turns_to_l1 && !warp->ordered)
        l1_prefetch(sm, warp);
}
