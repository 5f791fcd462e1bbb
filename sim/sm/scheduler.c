#include "sim/sm/scheduler.h"

#include "isa/exec/shuffles.h"
#include "sim/sm/pick.h"

#define TURN(both) (((both) / USUAL_SLOTS + ~(unsigned)(both)) % USUAL_SLOTS)
#define RANK(both) ((both) / USUAL_SLOTS == (both) % USUAL_SLOTS ? NO_RANK : UINT16_MAX)
#define ROW(cell, last) \
    { \
        LIST_8(cell, USUAL_SLOTS *(last)), LIST_8(cell, USUAL_SLOTS *(last) + 8) \
    }
#define TABLE(cell) \
    { \
        ROW(cell, 0), ROW(cell, 1), ROW(cell, 2), ROW(cell, 3), ROW(cell, 4), ROW(cell, 5), \
            ROW(cell, 6), ROW(cell, 7), ROW(cell, 8), ROW(cell, 9), ROW(cell, 10), ROW(cell, 11), \
            ROW(cell, 12), ROW(cell, 13), ROW(cell, 14), ROW(cell, 15) \
    }
#define ANY_RANK(both) UINT16_MAX

/* A mask that leaves CANNOT_ISSUE last. */
enum { NO_RANK = UINT16_MAX - LOWEST_RANK * USUAL_SLOTS };

const PickConstants pick_constants = {
    .turns = TABLE(TURN),
    .ranks = {TABLE(ANY_RANK), TABLE(RANK)},
    .short_wait = {[0 ... USUAL_SLOTS - 1] = SHORT_WAIT},
};

void scheduler_init(Scheduler *scheduler, unsigned first_warp, unsigned warp_slots)
{
    g_assert(warp_slots <= MOST_WARP_SLOTS);
    *scheduler = (Scheduler){.next = NO_CHOICE,
                             .banks = banks_unused(),
                             .first_warp = first_warp,
                             .slot_count = warp_slots};
    for (unsigned slot = 0; slot < MOST_WARP_SLOTS; slot++)
        scheduler->priority[slot] = CANNOT_ISSUE;
}

void scheduler_pick(Scheduler *scheduler)
{
    const uint32_t now = (uint32_t)scheduler->free;
    uint64_t best = UINT64_MAX;
    for (unsigned slot = 0; slot < scheduler->slot_count; slot++) {
        if (scheduler->priority[slot] == CANNOT_ISSUE)
            continue;
        const int32_t ready = (int32_t)(scheduler->ready[slot] - now);
        const int32_t opens =
            (int32_t)gate_wait(scheduler, selected_gate(scheduler->gate[slot]), now);
        const uint64_t wait = MIN(MAX(ready, opens), LONGEST_WAIT);
        const uint64_t turn = (scheduler->last_slot - 1 - slot) % MOST_WARP_SLOTS;
        const bool kept = scheduler->keeps && slot == scheduler->last_slot;
        const uint64_t priority = kept ? 0 : scheduler->priority[slot];
        best = sooner(best, wait << 32 | priority << 16 | turn);
    }
    const uint64_t wait = best >> 32;
    const unsigned slot = (scheduler->last_slot - 1 - best) % MOST_WARP_SLOTS;
    scheduler->next = best == UINT64_MAX ? NO_CHOICE
                                         : choice_of(scheduler, scheduler->free + wait, slot) |
                                               (wait == LONGEST_WAIT ? PICK_AGAIN : 0);
}
