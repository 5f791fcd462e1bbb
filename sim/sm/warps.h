/* A warp's way from one issue group to the next. */
#pragma once

#include "sim/sm/sm.h"

/* Finds the warp's next issue group, when its packed trace has run out or it was blocked. */
void warp_refill(Sm *sm, WarpSlot *warp);

/* Executes the ordered instruction that issues now; false if it was put off. */
bool warp_execute_ordered(Sm *sm, WarpSlot *warp, Cycle now);

/* Lets go on, from `at`, whichever warps of the block's cluster the executor has woken. */
void wake_cluster(BlockSlot *block, Cycle at, Stall reason);

void sm_time_out(Sm *sm, WarpSlot *warp, Cycle now);
void warp_resume(Sm *sm, WarpSlot *warp, Cycle at, Stall reason);

/* For a warp that was kept by unresolved scoreboards, of which one has been resolved. */
void warp_follow_resolution(Sm *sm, WarpSlot *warp, Cycle at);

static inline void warp_resolve_scoreboard(Sm *sm, WarpSlot *warp, unsigned scoreboard, Cycle at)
{
    set_scoreboard(warp, scoreboard, at);
    if (--warp->open[scoreboard])
        return;
    warp->unresolved &= ~((uint64_t)1 << scoreboard);
    if (warp->state != WARP_OFFERED)
        warp_follow_resolution(sm, warp, at);
}

void note_stop(Sm *sm, PtxWarp *ptx_warp, const Trace *trace);

/* Moves the warp's packed trace to a larger place. Its cursor is the caller's to move. */
void warp_grow_trace(Sm *sm, WarpSlot *warp, uint32_t capacity);

static inline uint64_t local_base(const Sm *sm, const WarpSlot *warp)
{
    const uint64_t slots = (uint64_t)sm->scheduler_count * sm->slots_each;
    return LOCAL_MEMORY + (sm->id * slots + warp->id) * sm->local_span;
}

static inline void warp_park(WarpSlot *warp, WarpState state)
{
    warp->state = state;
    warp->scheduler->priority[warp->slot] = CANNOT_ISSUE;
}

/* Tells the warp's scheduler when `warp->group` can issue, if that is known. */
static inline void warp_offer(WarpSlot *warp)
{
    const uint64_t waits = warp->group->waits | (warp->reason ? warp->also_waits : 0);
    if (waits & warp->unresolved) {
        warp_park(warp, WARP_AWAITING);
        return;
    }
    warp->ready =
        scoreboards_clear_at(warp, waits, later(warp->free, warp->reason ? warp->not_before : 0));
    warp->state = WARP_OFFERED;
    slot_offer(warp->scheduler, warp->slot, warp->ready, warp->group->selector,
               warp->scheduler->rank[warp->slot] & warp->group->rank_mask);
}

/* Goes to the first issue group of a run, `delay` after the last issue group. */
static inline void warp_enter(Sm *sm, WarpSlot *warp, uint32_t index, unsigned delay)
{
    const SmProgram *program = sm->plan->program;
    const CodeRun *run = &program->runs[index];
    const IssueGroup *before = warp->group, *first = &program->groups[run->first_group];
    warp->group = first;
    sm->worker->group_stalls[run->first_group][STALL_BRANCH] += delay;
    warp->free += delay;
    if (G_LIKELY(icache_is_near(&sm->icache, sm->plan, warp->scheduler_index, index)))
        return;
    const uint32_t skipped = index && before != first - 1 ? run->pc - before->pc : 0;
    warp_hold(
        warp,
        icache_fetch(&sm->icache, sm->plan, warp->scheduler_index, index, skipped, warp->free),
        STALL_NO_INSTRUCTION);
}

static inline void warp_enter_next(Sm *sm, WarpSlot *warp)
{
    RunWord word;
    memcpy(&word, warp->cursor++, sizeof word);
    warp_enter(sm, warp, word.run, word.delay);
}
