#include "sim/sm/waiters.h"

#include "sim/sm/blocks.h"
#include "sim/sm/prefetch.h"
#include "sim/sm/warps.h"

enum { BATCH = 32 };

static inline Waiter *waiter_at(const Sm *sm, uint32_t serial)
{
    return ring_at(&sm->waiters.ring, Waiter, serial);
}

ALWAYS_INLINE void settle_chain(Sm *sm, Chain *chain)
{
    for (Waiter *waiter; chain->first && !(waiter = waiter_at(sm, chain->first))->missing;) {
        waiter->ended = true;
        chain->first = waiter->next;
        chain->ended = later(waiter->floor, chain->ended + waiter->cycles);
        if (waiter->warp) {
            warp_resolve_scoreboard(sm, waiter->warp, waiter->scoreboard, chain->ended);
        } else {
            signal_at(waiter->block, waiter->ticket, chain->ended);
            block_release(waiter->block, chain->ended);
        }
    }
}

__attribute__((noinline)) static void settle_at_once(Sm *sm, Chain *chain)
{
    settle_chain(sm, chain);
}

void waiter_enlist(Sm *sm, const Waiter *waiter)
{
    const uint32_t serial = sm->waiters.ring.tail - 1;
    Chain *chain = waiter->chain;
    *(chain->first ? &waiter_at(sm, chain->last)->next : &chain->first) = serial;
    chain->last = serial;
    if (waiter->warp) {
        waiter->warp->open[waiter->scoreboard]++;
        waiter->warp->unresolved |= (uint64_t)1 << waiter->scoreboard;
    } else {
        waiter->block->holds++;
    }
    if (G_UNLIKELY(!waiter->missing))
        settle_at_once(sm, chain);
}

void waiter_add(Sm *sm, const Waiter *waiter)
{
    Waiter *kept = waiter_push(&sm->waiters);
    *kept = *waiter;
    waiter_enlist(sm, kept);
}

ALWAYS_INLINE void answer(Sm *sm, Waiter *waiter, Cycle at)
{
    waiter->floor = later(waiter->floor, at + waiter->after);
    if (--waiter->missing == 0)
        settle_chain(sm, waiter->chain);
}

static inline void prefetch_owner(const Waiter *waiter)
{
    host_prefetch(waiter->chain);
    host_prefetch_bytes(waiter->warp, offsetof(WarpSlot, scoreboards) + HOST_LINE);
}

/* Asks the host for the request's waiters, and for all older ones, which will end soon. */
static inline void prefetch_waiters(Sm *sm, const Request *request)
{
    WaiterPool *pool = &sm->waiters;
    const uint32_t newest = request->joiners ?: request->waiter;
    host_prefetch(waiter_at(sm, request->waiter));
    if (request->joiners)
        for (; (int32_t)(newest - pool->fetched) >= 0; pool->fetched++)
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
        prefetch_owner(waiter_at(sm, batch[i]->waiter));
    for (unsigned i = 0; i < count; i++) {
        answer(sm, waiter_at(sm, batch[i]->waiter), batch[i]->answered);
        for (uint32_t joiner = batch[i]->joiners; joiner;) {
            Waiter *waiter = waiter_at(sm, joiner);
            joiner = waiter->next_joiner;
            if (joiner)
                prefetch_owner(waiter_at(sm, joiner));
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
