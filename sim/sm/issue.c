/* The SM's event loop: of its schedulers, the one that can issue soonest does. Most of the host's
 * time goes here, so arithmetic and shared memory take a path with no calls and few branches. */
#include "sim/sm/issue.h"

#include "sim/sm/pick.h"
#include "sim/sm/prefetch.h"
#include "sim/sm/record.h"
#include "sim/sm/start.h"
#include "sim/sm/warps.h"

/* `waited` is where the wait for scoreboards, or for whatever else held the warp, is added up. */
ALWAYS_INLINE void charge_wait(GroupWaits *waits, uint64_t *waited, const Scheduler *scheduler,
                               const WarpSlot *warp, Cycle now)
{
    const IssueGroup *group = warp->group;
    const Cycle ready = warp->ready;
    /* A pipe that takes two cycles is open in every other one, in which another warp is chosen. */
    const uint32_t throttled = gate_wait(scheduler, group->gate, ready) >> group->alternates;
    *waited += ready - warp->free;
    waits->held += now - ready;
    waits->throttled += throttled;
}

/* The arithmetic pipes stand still for as long as the register file holds up the scheduler. */
ALWAYS_INLINE void take_pipes(Scheduler *restrict scheduler, const PipeUse *restrict pipes,
                              size_t after_light, int32_t delay, Cycle now)
{
    static const int32_t halts[GATE_COUNT] = {
        [GATE_ALU] = -1, [GATE_MULTIPLY] = -1, [GATE_FP64] = -1};
    for (unsigned gate = 0; gate < GATE_COUNT; gate++) {
        int32_t end = (int32_t)(scheduler->gates[gate] - (uint32_t)now) + pipes->busy[gate];
        end = MAX(end, pipes->end[after_light][gate]);
        scheduler->gates[gate] = (uint32_t)now + end + (delay & halts[gate] & -(end > 0));
    }
}

/* What every issue group does to its scheduler, after the register file has given its `delay`. */
ALWAYS_INLINE void take_issue_slots(Sm *restrict sm, Scheduler *restrict scheduler,
                                    WarpSlot *restrict warp, size_t idle, uint32_t delay,
                                    Stall reason, bool records, Cycle now)
{
    const IssueGroup *group = warp->group;
    const size_t after_light = scheduler->banks.held[idle] / TOOK_LIGHT;
    GroupWaits *waits = &sm->group_waits[group->index];
    charge_wait(waits, reason ? &sm->worker->group_stalls[group->index][reason] : &waits->waited,
                scheduler, warp, now);
    if (records)
        record_issue(sm, warp, now, delay);
    take_pipes(scheduler, &group->pipes, after_light, delay, now);
    waits->delayed += delay;
    scheduler->last_slot = warp->slot;
    scheduler->keeps = group->keeps;
    scheduler->banks.held[0] = group->holds[after_light];
    scheduler->free = scheduler->issued_until = now + delay + group->slots;
    warp->free = now + delay + group->duration;
    sm->issued += group->slots;
}

ALWAYS_INLINE void offer_plain(Scheduler *scheduler, WarpSlot *warp, const IssueGroup *group)
{
    if (G_UNLIKELY(group->waits & warp->unresolved))
        return warp_park(warp, WARP_AWAITING);
    warp->ready = later(warp->free, later(warp->scoreboards[group->awaited[0]],
                                          warp->scoreboards[group->awaited[1]]));
    slot_offer(scheduler, warp->slot, warp->ready, group->selector,
               scheduler->rank[warp->slot] & group->rank_mask);
}

__attribute__((noinline)) static void offer_any(WarpSlot *warp)
{
    warp_offer(warp);
}

__attribute__((noinline)) static void refill(Sm *sm, WarpSlot *warp)
{
    warp_refill(sm, warp);
    if (warp->state == WARP_OFFERED || warp->state == WARP_AWAITING)
        prefetch_for_group(sm, warp);
    update_pause(sm);
}

ALWAYS_INLINE void pass_shared(Sm *sm, WarpSlot *warp, const IssueGroup *group, Cycle now)
{
    const unsigned cycles = next_access(warp).cycles;
    host_prefetch_ahead(++warp->cursor, HOST_LINE);
    lsu_pass(&sm->lsu, warp, group, cycles, sm->lsu.shared_latency, now);
}

/* After take_issue_slots, for any issue group. True if all that is left is offer_plain. */
ALWAYS_INLINE bool finish_issue(Sm *sm, WarpSlot *warp, Cycle now)
{
    const IssueGroup *group = warp->group;
    if (group->kind == ISSUE_ACCESS && next_access(warp).route == ROUTE_SHARED) {
        pass_shared(sm, warp, group, now);
    } else if (group->kind == ISSUE_ACCESS && next_access(warp).route > ROUTE_CONSTANT) {
        l1_access(sm, warp, group, take_access(warp), now);
    } else if (group->kind != ISSUE_MATH) {
        start_group(sm, warp, group, now);
        if (G_UNLIKELY(sm->timers.count || sm->fault))
            update_pause(sm);
    }
    if (!group->last) {
        warp->group = group + 1;
    } else if (warp->cursor != warp->end) {
        warp_enter_next(sm, warp);
    } else {
        refill(sm, warp);
        return false;
    }
    prefetch_for_group(sm, warp);
    if (G_LIKELY(warp->group->is_plain && !warp->reason))
        return true;
    offer_any(warp);
    return false;
}

/* For a warp that is watched, was held up by more than its scoreboards, or is yet to execute; or
 * whose reads are new to the host thread. */
__attribute__((noinline)) static void issue_unusual(Sm *sm, Scheduler *scheduler, WarpSlot *warp,
                                                    Cycle now)
{
    const Cycle idle = now - scheduler->issued_until;
    const unsigned delay = take_banks(sm->bank_table, &scheduler->banks, idle, warp->group,
                                      scheduler->last_slot == warp->slot);
    take_issue_slots(sm, scheduler, warp, sooner(idle, SHORT_BUSY), delay, warp->reason,
                     sm->records_issues, now);
    if (warp->reason)
        warp->also_waits = 0;
    warp->reason = 0;
    if (warp->ordered && !warp_execute_ordered(sm, warp, now))
        refill(sm, warp);
    else if (finish_issue(sm, warp, now))
        offer_plain(scheduler, warp, warp->group);
    update_pause(sm);
}

ALWAYS_INLINE void issue_group(Sm *sm, Scheduler *scheduler, WarpSlot *warp, Cycle now)
{
    const IssueGroup *group = warp->group;
    const size_t idle = sooner(now - scheduler->issued_until, SHORT_BUSY);
    const BankOutcome outcome = *bank_outcome(sm->bank_table, &scheduler->banks, idle, group,
                                              scheduler->last_slot == warp->slot);
    if (G_UNLIKELY(warp->unusual || outcome.code == LONG_BUSY))
        return issue_unusual(sm, scheduler, warp, now);
    scheduler->banks.code = outcome.code;
    take_issue_slots(sm, scheduler, warp, idle, outcome.delay, 0, false, now);
    if (group->way == WAY_MATH) {
        warp->group = ++group;
    } else if (group->way == WAY_ACCESS && next_access(warp).route == ROUTE_SHARED) {
        pass_shared(sm, warp, group, now);
        warp->group = ++group;
    } else if (finish_issue(sm, warp, now)) {
        group = warp->group;
    } else {
        return;
    }
    offer_plain(scheduler, warp, group);
}

ALWAYS_INLINE void choose_next(Sm *sm)
{
    sm->next = soonest_choice(sm, PART_LANES > 4 ? USUAL_SCHEDULERS : sm->scheduler_count);
    sm->next_warp = chosen_warp(sm, sm->next);
}

void VECTORIZED(pick)(Scheduler *scheduler)
{
    begin_pick(scheduler);
    end_pick(scheduler);
}

/* An issue leads to the next through a long chain of the host's instructions, more than the host
 * can look past. So SMs take turns at its three parts: while one issues, its follower ends a pick,
 * and a farther one begins one. */
Sm *VECTORIZED(issue_by_turns)(Sm *const *sms, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        Sm *sm = sms[i];
        sm->follower = sms[i + 1 < count ? i + 1 : 0];
        sm->farther = count > 2 ? sms[i + 2 < count ? i + 2 : i + 2 - count] : sm->follower;
        if (sm->to_pick)
            VECTORIZED(pick)(g_steal_pointer(&sm->to_pick));
        choose_next(sm);
    }
    for (Sm *sm = sms[0];; sm = sm->follower) {
        Sm *follower = sm->follower;
        if (G_LIKELY(sm->farther->to_pick))
            begin_pick(sm->farther->to_pick);
        if (G_LIKELY(follower->to_pick)) {
            end_pick(follower->to_pick);
            prefetch_choice(follower, follower->to_pick->next);
            choose_next(follower);
        }
        const Choice next = sm->next;
        if (G_UNLIKELY(next >= sm->pause)) {
            sm->to_pick = NULL;
            return sm;
        }
        const Cycle now = next >> CHOICE_TIME_SHIFT;
        WarpSlot *warp = sm->next_warp;
        Scheduler *scheduler = sm->to_pick = warp->scheduler;
        if (G_UNLIKELY(next & PICK_AGAIN))
            scheduler_idle(scheduler, now);
        else
            issue_group(sm, scheduler, warp, now);
    }
}
