/* Issuing instructions, in a form for each of the host's instruction sets. */
#pragma once

#include "isa/exec/lanes.h"
#include "sim/sm/sm.h"

/* The vector forms are only for SMs with no more schedulers than this, of USUAL_SLOTS each. */
enum { USUAL_SCHEDULERS = 4 };

typedef void Picker(Scheduler *scheduler);
DECLARE_VECTORIZED(Picker, pick);
DECLARE_VECTORIZED(IssueLoop, issue_by_turns);

/* Issuing pauses for the end of the advance, a timer or a fault. */
static inline void update_pause(Sm *sm)
{
    const Cycle at = sm->fault ? 0 : sooner(sm->until, agenda_next(&sm->timers, NEVER));
    sm->pause = at << CHOICE_TIME_SHIFT;
}

/* `count` may be more than the SM has. */
ALWAYS_INLINE Choice soonest_choice(const Sm *sm, unsigned count)
{
    Choice best = NO_CHOICE;
    UNROLLED for (unsigned i = 0; i < count; i++) best = sooner(best, sm->schedulers[i].next);
    return best;
}
