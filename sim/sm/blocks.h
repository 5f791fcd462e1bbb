/* Which warps and blocks are resident, and their end. sm.h has their start. */
#pragma once

#include "sim/sm/slots.h"

enum { MOST_BLOCK_SLOTS = 128, NO_BLOCK = UINT8_MAX };

/* Who has an SM's slots. It lies apart from them, which are many lines of the host's cache. */
typedef struct {
    uint32_t count, next_scheduler;
    uint8_t *owners;  /* for each warp slot: a block slot, or NO_BLOCK */
    uint8_t *numbers; /* and a warp of that block */
    uint8_t *by_age;  /* the resident blocks' slots, the oldest first */
    bool *in_use;     /* peers may still reach a block that has ended */
} Residents;

void residents_init(Sm *sm, Pool *pool);

/* The priority of each warp, by its block's age and then its number. Free it. */
uint16_t *rank_by_age(const SmPlan *plan);

/* Notes that the executor has brought one of the block's warps to its exit, which no other warp
 * awaits. After the last, the worker takes the registers for the next block that it starts, which
 * so finds them in the host's cache. */
void hand_back_block(Sm *sm, BlockSlot *block);

/* Frees the slot of a warp that has exited, once all its loads have been answered. */
void warp_retire(Sm *sm, WarpSlot *warp);

/* Drops one of the block's `holds`; the last frees its slot. */
void block_release(BlockSlot *block, Cycle at);
