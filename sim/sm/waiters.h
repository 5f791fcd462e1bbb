/* A waiter is an instruction that waits for L2's answers, and then sets a scoreboard or signals an
 * mbarrier. Those of one chain end in order; a warp's loads are one chain, and may overtake those
 * of other warps. */
#pragma once

#include "sim/common/host.h"
#include "sim/common/queues.h"
#include "sim/memory/request.h"

typedef struct Sm Sm;
typedef struct WarpSlot WarpSlot;
typedef struct BlockSlot BlockSlot;

enum { WAITERS_AHEAD = 2 }; /* for the host to fetch */

/* Waiters are known by their serial; 0 is none. */
typedef struct {
    uint32_t first, last;
    Cycle ended; /* the last to have done so */
} Chain;

typedef struct {
    WarpSlot *warp; /* NULL for a signal */
    BlockSlot *block;
    Chain *chain;
    Cycle floor;
    uint32_t missing; /* answers */
    uint32_t after;   /* cycles from the last of them to its end */
    uint32_t ticket;
    uint32_t next;        /* in its chain */
    uint32_t next_joiner; /* another that hit on the same request */
    uint16_t cycles;      /* from the end of the one before */
    uint8_t scoreboard;
    bool ended;
} Waiter;

/* They lie in the order in which they came, which is about that in which they end. */
typedef struct {
    Ring ring;
    uint32_t fetched; /* the host has been asked for those before this one */
} WaiterPool;

/* The serial that the next waiter added will have, for its requests to name. */
static inline uint32_t next_waiter(const WaiterPool *pool)
{
    return pool->ring.tail ?: 1;
}

/* Makes the waiter of that serial wait for a request that another has sent. */
static inline void waiter_join(Waiter *waiter, uint32_t serial, Request *request)
{
    waiter->missing++;
    waiter->next_joiner = request->joiners;
    request->joiners = serial;
}

/* Room for the next waiter, which the caller fills in and then gives to waiter_enlist. */
static inline Waiter *waiter_push(WaiterPool *pool)
{
    if (G_UNLIKELY(!pool->ring.tail))
        *ring_push(&pool->ring, Waiter) = (Waiter){.ended = true};
    Waiter *waiter = ring_push(&pool->ring, Waiter);
    host_prefetch(ring_at(&pool->ring, Waiter, pool->ring.tail + WAITERS_AHEAD));
    return waiter;
}

void waiter_enlist(Sm *sm, const Waiter *waiter);

/* Both of those, for a copy. */
void waiter_add(Sm *sm, const Waiter *waiter);

/* Takes in the answers that arrive before `until`, and ends the waiters that they complete. */
void receive_answers(Sm *sm, Cycle until);
