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

enum { WAITERS_AHEAD = 4 }; /* for the host to fetch */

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
    uint32_t next_joiner; /* another that hit on the same request */
    uint16_t cycles;      /* from the end of the one before */
    uint8_t scoreboard;
} Waiter;

typedef enum { CHAIN_LOADS, CHAIN_SCALAR_LOADS, CHAIN_BULK } ChainKind;

/* The same as it is kept, in half a line of the host's cache. */
typedef struct {
    Cycle floor;
    uint32_t missing, after;
    uint32_t next; /* in its chain */
    union {
        uint32_t next_joiner;
        uint32_t ticket;
    };
    uint16_t cycles;
    uint16_t owner; /* of its chain: a warp slot, unless that is CHAIN_BULK */
    union {
        uint8_t scoreboard;
        uint8_t block; /* of a signal */
    };
    uint8_t chain; /* a ChainKind */
    bool signals, ended;
} KeptWaiter;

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

/* Makes the waiter that is added next wait for a read that another has sent. */
static inline void waiter_join(const WaiterPool *pool, Request *request, Waiter *waiter)
{
    waiter->missing++;
    waiter->next_joiner = request->joiners;
    request->joiners = next_waiter(pool);
}

void waiter_add(Sm *sm, const Waiter *waiter);

/* Takes in the answers that arrive before `until`, and ends the waiters that they complete. */
void receive_answers(Sm *sm, Cycle until);
