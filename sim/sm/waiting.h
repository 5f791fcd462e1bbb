/* Adding a waiter, which most loads do: see waiters.h. */
#pragma once

#include "sim/sm/sm.h"

static inline KeptWaiter *waiter_at(const Sm *sm, uint32_t serial)
{
    return ring_at(&sm->waiters.ring, KeptWaiter, serial);
}

/* Puts a waiter at the end of its chain, and returns it for the caller to fill in. */
ALWAYS_INLINE KeptWaiter *chain_append(Sm *sm, Chain *chain)
{
    Ring *ring = &sm->waiters.ring;
    if (G_UNLIKELY(!ring->tail))
        *ring_push(ring, KeptWaiter) = (KeptWaiter){.ended = true};
    const uint32_t serial = ring->tail;
    KeptWaiter *kept = ring_push(ring, KeptWaiter);
    host_prefetch(waiter_at(sm, serial + WAITERS_AHEAD));
    *(chain->first ? &waiter_at(sm, chain->last)->next : &chain->first) = serial;
    chain->last = serial;
    return kept;
}

/* waiter_add for a warp's waiter that misses an answer. */
ALWAYS_INLINE void waiter_add_load(Sm *sm, const Waiter *waiter)
{
    WarpSlot *warp = waiter->warp;
    *chain_append(sm, waiter->chain) =
        (KeptWaiter){.floor = waiter->floor,
                     .missing = waiter->missing,
                     .after = waiter->after,
                     .next_joiner = waiter->next_joiner,
                     .cycles = waiter->cycles,
                     .owner = warp->id,
                     .scoreboard = waiter->scoreboard,
                     .chain = waiter->chain == &warp->loads ? CHAIN_LOADS : CHAIN_SCALAR_LOADS};
    warp->open[waiter->scoreboard]++;
    warp->unresolved |= (uint64_t)1 << waiter->scoreboard;
}
