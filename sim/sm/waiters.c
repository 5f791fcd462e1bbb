#include "sim/sm/waiters.h"

#include "sim/sm/blocks.h"
#include "sim/sm/prefetch.h"
#include "sim/sm/waiting.h"
#include "sim/sm/warps.h"

enum { BATCH = 32 };

static inline Chain *chain_of(Sm *sm, const KeptWaiter *waiter)
{
    WarpSlot *owner = &sm->warps[waiter->owner];
    return G_LIKELY(waiter->chain == CHAIN_LOADS) ? &owner->loads
           : waiter->chain == CHAIN_BULK          ? &sm->async.bulk_loads
                                                  : &owner->scalar_loads;
}

ALWAYS_INLINE void settle_chain(Sm *sm, Chain *chain)
{
    for (KeptWaiter *waiter; chain->first && !(waiter = waiter_at(sm, chain->first))->missing;) {
        waiter->ended = true;
        chain->first = waiter->next;
        chain->ended = later(waiter->floor, chain->ended + waiter->cycles);
        if (G_LIKELY(!waiter->signals)) {
            warp_resolve_scoreboard(sm, &sm->warps[waiter->owner], waiter->scoreboard,
                                    chain->ended);
        } else {
            signal_at(&sm->blocks[waiter->block], waiter->ticket, chain->ended);
            block_release(&sm->blocks[waiter->block], chain->ended);
        }
    }
}

static void add_signal(Sm *sm, const Waiter *waiter)
{
    const bool bulk = waiter->chain == &sm->async.bulk_loads;
    *chain_append(sm, waiter->chain) = (KeptWaiter){
        .floor = waiter->floor,
        .missing = waiter->missing,
        .after = waiter->after,
        .ticket = waiter->ticket,
        .cycles = waiter->cycles,
        .owner = bulk ? 0 : ((char *)waiter->chain - (char *)sm->warps) / sizeof(WarpSlot),
        .block = waiter->block - sm->blocks,
        .chain = bulk ? CHAIN_BULK : CHAIN_LOADS,
        .signals = true};
    waiter->block->holds++;
}

void waiter_add(Sm *sm, const Waiter *waiter)
{
    if (waiter->warp)
        waiter_add_load(sm, waiter);
    else
        add_signal(sm, waiter);
    if (!waiter->missing)
        settle_chain(sm, waiter->chain);
}

ALWAYS_INLINE void answer(Sm *sm, KeptWaiter *waiter, Cycle at)
{
    waiter->floor = later(waiter->floor, at + waiter->after);
    if (--waiter->missing == 0)
        settle_chain(sm, chain_of(sm, waiter));
}

/* What settling it will touch. */
static inline void prefetch_owner(const Sm *sm, const KeptWaiter *waiter)
{
    const WarpSlot *owner = &sm->warps[waiter->owner];
    host_prefetch(owner);
    host_prefetch(owner->scoreboards);
    host_prefetch(&owner->loads);
    host_prefetch(waiter_at(sm, waiter->next));
}

static inline uint32_t joiners_of(const Request *request)
{
    return request->kind == REQUEST_READ ? request->joiners : 0;
}

/* Asks the host for the request's waiters, and for all older ones, which will end soon. */
static inline void prefetch_waiters(Sm *sm, const Request *request)
{
    WaiterPool *pool = &sm->waiters;
    host_prefetch(waiter_at(sm, request->waiter));
    if (joiners_of(request))
        for (; (int32_t)(request->joiners - pool->fetched) >= 0;
             pool->fetched += HOST_LINE / sizeof(KeptWaiter))
            host_prefetch(waiter_at(sm, pool->fetched));
}

/* Answers are taken a batch at a time, so that the host can fetch their waiters side by side. */
static void receive_batch(Sm *sm, const Arrival *arrivals, unsigned count)
{
    const Request *batch[BATCH];
    for (unsigned i = 0; i < count; i++) {
        batch[i] = port_receive(&sm->port, arrivals[i].serial);
        prefetch_waiters(sm, batch[i]);
    }
    for (unsigned i = 0; i < count; i++)
        prefetch_owner(sm, waiter_at(sm, batch[i]->waiter));
    for (unsigned i = 0; i < count; i++) {
        answer(sm, waiter_at(sm, batch[i]->waiter), batch[i]->answered);
        for (uint32_t joiner = joiners_of(batch[i]); joiner;) {
            KeptWaiter *waiter = waiter_at(sm, joiner);
            joiner = waiter->next_joiner;
            if (joiner)
                prefetch_owner(sm, waiter_at(sm, joiner));
            answer(sm, waiter, batch[i]->answered);
        }
    }
}

void receive_answers(Sm *sm, Cycle until)
{
    Ring *ring = &sm->waiters.ring;
    if (!ring_holds(ring, sm->waiters.fetched))
        sm->waiters.fetched = ring->head;
    port_list_answers(&sm->port, until, &sm->worker->sorter);
    const ArrivalList *due = &sm->worker->sorter.due;
    for (uint32_t first = 0; first < due->count; first += BATCH)
        receive_batch(sm, due->items + first, MIN(due->count - first, BATCH));
    while (ring_length(ring) && waiter_at(sm, ring->head)->ended)
        ring->head++;
}
