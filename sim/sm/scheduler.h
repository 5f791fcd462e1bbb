/* One warp scheduler: which of its warps issues next, and when. */
#pragma once

#include "sim/common/clock.h"
#include "sim/common/host.h"
#include "sim/common/policy.h"
#include "sim/sm/register_file.h"

enum { MOST_SCHEDULERS = 8, MOST_WARP_SLOTS = 256 };

/* A priority is a rank, with room below it for telling apart as many warp slots as any real GPU's
 * scheduler has. The least goes first. */
enum { USUAL_SLOTS = 16, LOWEST_RANK = 31, CANNOT_ISSUE = UINT16_MAX };

/* A scheduler that has to wait longer than this looks again then. */
enum { LONGEST_WAIT = 0xFFFE };

/* What a scheduler does next, in one word of which the least goes first in an SM: a time, then one
 * of the SM's warp slots, then a bit that is set if it is only to pick again at that time. */
typedef uint64_t Choice;

enum { CHOICE_TIME_SHIFT = 16, PICK_AGAIN = 1 };
#define NO_CHOICE UINT64_MAX

/* The times in arrays are cut to their low 32 bits, so that the host works on many at once. */
typedef struct __attribute__((aligned(HOST_LINE))) {
    Cycle free; /* the issue slot */
    Choice next;
    Cycle issued_until;              /* `free`, but for idle cycles since */
    uint32_t last_slot;              /* to issue; the reuse cache holds its operands */
    uint16_t first_warp, slot_count; /* its share of the SM's warp slots */
    uint16_t resident_warps;
    bool keeps;         /* the last to issue outranks all */
    uint32_t least_key; /* between the two halves of a pick: see pick.h */
    struct LsuQueue *lsu_queue;
    BankState banks; /* as of `issued_until` */

    _Alignas(HOST_LINE) uint32_t gates[GATE_COUNT]; /* when each opens */
    uint16_t priority[MOST_WARP_SLOTS];
    _Alignas(HOST_LINE) uint32_t ready[MOST_WARP_SLOTS];
    uint16_t gate[MOST_WARP_SLOTS]; /* see gate_selector */
    Cycle sfu_free;
    uint16_t rank[MOST_WARP_SLOTS]; /* the priority that it is offered with */
} Scheduler;

void scheduler_init(Scheduler *scheduler, unsigned first_warp, unsigned warp_slots);

/* Sets `next`: of the warps that can issue soonest, the one with the best rank,
 * and then the nearest below the last to issue. pick.h has a faster form. */
void scheduler_pick(Scheduler *scheduler);

static inline Choice choice_of(const Scheduler *scheduler, Cycle time, unsigned slot)
{
    return (time << CHOICE_TIME_SHIFT) + 2 * (uint64_t)(scheduler->first_warp + slot);
}

static inline Cycle choice_time(Choice choice)
{
    return choice == NO_CHOICE ? NEVER : choice >> CHOICE_TIME_SHIFT;
}

/* Among the SM's. */
static inline size_t choice_warp(Choice choice)
{
    return (uint16_t)choice / 2;
}

static inline uint16_t rank_priority(unsigned rank)
{
    return rank * USUAL_SLOTS;
}

static inline Gate selected_gate(uint16_t selector)
{
    return (uint8_t)selector / 2;
}

static inline void slot_offer(Scheduler *scheduler, size_t slot, Cycle ready, uint16_t selector,
                              uint16_t priority)
{
    scheduler->ready[slot] = (uint32_t)ready;
    scheduler->gate[slot] = selector;
    scheduler->priority[slot] = priority;
}

/* How long after `now` a gate opens. */
static inline uint32_t gate_wait(const Scheduler *scheduler, Gate gate, Cycle now)
{
    const int32_t wait = (int32_t)(scheduler->gates[gate] - (uint32_t)now);
    return wait > 0 ? wait : 0;
}

/* Nothing has issued until `now`, unless the last issue lasts that long. */
static inline void scheduler_idle(Scheduler *scheduler, Cycle now)
{
    scheduler->free = later(scheduler->free, now);
}

/* Makes a scheduler choose again, since a warp of its may now be ready at `at`. */
static inline void scheduler_rethink(Scheduler *scheduler, Cycle at)
{
    if (at <= choice_time(scheduler->next))
        scheduler->next = choice_of(scheduler, at, 0) | PICK_AGAIN;
}
