#include "sim/sm/scheduler.h"

#include "isa/exec/shuffles.h"
#include "sim/sm/pick.h"

#define TURN(both) (((both) / USUAL_SLOTS + ~(unsigned)(both)) % USUAL_SLOTS)
#define TURNS(last) \
    { \
        LIST_8(TURN, USUAL_SLOTS *(last)), LIST_8(TURN, USUAL_SLOTS *(last) + 8) \
    }

const PickConstants pick_constants = {
    .turns = {TURNS(0), TURNS(1), TURNS(2), TURNS(3), TURNS(4), TURNS(5), TURNS(6), TURNS(7),
              TURNS(8), TURNS(9), TURNS(10), TURNS(11), TURNS(12), TURNS(13), TURNS(14), TURNS(15)},
    .short_wait = {[0 ... USUAL_SLOTS - 1] = SHORT_WAIT},
};

void scheduler_init(Scheduler *scheduler, unsigned first_warp, unsigned warp_slots)
{
    g_assert(warp_slots <= MOST_WARP_SLOTS);
    *scheduler = (Scheduler){.next = NO_CHOICE, .first_warp = first_warp, .slot_count = warp_slots};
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
        best = sooner(best, wait << 32 | (uint64_t)scheduler->priority[slot] << 16 | turn);
    }
    const uint64_t wait = best >> 32;
    const unsigned slot = (scheduler->last_slot - 1 - best) % MOST_WARP_SLOTS;
    scheduler->next = best == UINT64_MAX ? NO_CHOICE
                                         : choice_of(scheduler, scheduler->free + wait, slot) |
                                               (wait == LONGEST_WAIT ? PICK_AGAIN : 0);
}
