#include "sim/sm/waiters.h"

#include "isa/pages.h"
#include "sim/sm/blocks.h"
#include "sim/sm/prefetch.h"
#include "sim/sm/warps.h"

enum { FIRST_CAPACITY = 64 };

static void settle_chain(Sm *sm, Chain *chain)
{
    WaiterPool *pool = &sm->waiters;
    while (chain->first && !pool->waiters[chain->first].missing) {
        const uint32_t index = chain->first;
        const Waiter waiter = pool->waiters[index];
        host_prefetch(&pool->waiters[waiter.next]);
        pool->waiters[index].next = pool->free;
        pool->free = index;
        chain->first = waiter.next;
        chain->ended = later(waiter.floor, chain->ended + waiter.cycles);
        if (waiter.warp) {
            warp_resolve_scoreboard(sm, waiter.warp, waiter.scoreboard, chain->ended);
        } else {
            signal_at(waiter.block, waiter.ticket, chain->ended);
            block_release(waiter.block, chain->ended);
        }
    }
}

static void grow(WaiterPool *pool)
{
    const uint32_t capacity = MAX(2 * pool->capacity, FIRST_CAPACITY);
    Waiter *waiters = pages_new(capacity * sizeof(Waiter));
    if (pool->capacity)
        memcpy(waiters, pool->waiters, pool->capacity * sizeof(Waiter));
    pages_free(pool->waiters, pool->capacity * sizeof(Waiter));
    pool->waiters = waiters;
    pool->capacity = capacity;
}

void waiter_add(Sm *sm, const Waiter *waiter)
{
    WaiterPool *pool = &sm->waiters;
    const uint32_t index = next_waiter(pool);
    if (pool->free) {
        pool->free = pool->waiters[index].next;
        host_prefetch(&pool->waiters[pool->free]);
    } else if (++pool->used >= pool->capacity) {
        grow(pool);
    }
    pool->waiters[index] = *waiter;
    Chain *chain = waiter->chain;
    *(chain->first ? &pool->waiters[chain->last].next : &chain->first) = index;
    chain->last = index;
    if (waiter->warp) {
        waiter->warp->open[waiter->scoreboard]++;
        waiter->warp->unresolved |= (uint64_t)1 << waiter->scoreboard;
    } else {
        waiter->block->holds++;
    }
    if (!waiter->missing)
        settle_chain(sm, chain);
}

static inline void answer(Sm *sm, Waiter *waiter, Cycle at)
{
    waiter->floor = later(waiter->floor, at + waiter->after);
    if (--waiter->missing == 0)
        settle_chain(sm, waiter->chain);
}

void receive_answers(Sm *sm, Cycle until)
{
    enum { BATCH = 32 };
    const Request *batch[BATCH];
    for (unsigned count = BATCH; count == BATCH;) {
        /* Taken a batch at a time, so that the host can fetch their waiters side by side. */
        for (count = 0; count < BATCH && (batch[count] = port_receive(&sm->port, until)); count++)
            host_prefetch(&sm->waiters.waiters[batch[count]->waiter]);
        for (unsigned i = 0; i < count; i++) {
            prefetch_warp(sm->waiters.waiters[batch[i]->waiter].warp);
            host_prefetch(&sm->waiters.waiters[batch[i]->joiners]);
        }
        for (unsigned i = 0; i < count; i++) {
            answer(sm, &sm->waiters.waiters[batch[i]->waiter], batch[i]->answered);
            for (uint32_t joiner = batch[i]->joiners; joiner;) {
                Waiter *waiter = &sm->waiters.waiters[joiner];
                joiner = waiter->next_joiner;
                host_prefetch(&sm->waiters.waiters[joiner]);
                host_prefetch(&sm->waiters.waiters[waiter->next]);
                prefetch_warp(waiter->warp);
                answer(sm, waiter, batch[i]->answered);
            }
        }
    }
}
