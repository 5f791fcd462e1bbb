/* The SM's event loop: of its schedulers, the one that can issue soonest does. Most of the host's
 * time goes here, so arithmetic and shared memory take a path with no calls and few branches. */
#include "sim/sm/issue.h"

#include "sim/sm/pick.h"
#include "sim/sm/prefetch.h"
#include "sim/sm/record.h"
#include "sim/sm/start.h"
#include "sim/sm/warps.h"

ALWAYS_INLINE void charge_wait(uint64_t *stalls, const Scheduler *scheduler, const WarpSlot *warp,
                               Stall reason, Cycle now)
{
    const IssueGroup *group = warp->group;
    const Cycle ready = warp->ready, waited = ready - warp->free, held = now - ready;
    /* A pipe that takes two cycles is open in every other one, in which another warp is chosen. */
    const Cycle throttled =
        sooner(gate_wait(scheduler, group->gate, ready), held) >> group->alternates;
    stalls[reason] += waited;
    stalls[group->throttle] += throttled;
    stalls[STALL_NOT_SELECTED] += held - throttled;
}

ALWAYS_INLINE void take_pipes(Scheduler *restrict scheduler, const PipeUse *restrict pipes,
                              Cycle now)
{
    for (unsigned gate = 0; gate < GATE_COUNT; gate++) {
        const int32_t end = (int32_t)(scheduler->gates[gate] - (uint32_t)now) + pipes->busy[gate];
        scheduler->gates[gate] = (uint32_t)now + MAX(end, pipes->end[gate]);
    }
}

/* Returns for how long the register file's banks hold up the scheduler. */
ALWAYS_INLINE uint32_t take_banks(Scheduler *scheduler, const IssueGroup *group, unsigned slot,
                                  Cycle now)
{
    const size_t reuses = scheduler->last_slot == slot;
    const BankUse *use = &group->banks[reuses];
    scheduler->last_slot = slot;
#if defined(PATH_AVX2) || defined(PATH_AVX512)
    __m128i *free = (__m128i *)scheduler->banks_free;
    const __m128i start = _mm_set1_epi32((int)(uint32_t)now);
    const __m128i ends = _mm_max_epi32(
        _mm_add_epi32(_mm_sub_epi32(*free, start), _mm_cvtepu8_epi32(_mm_loadu_si32(use->busy))),
        _mm_cvtepu8_epi32(_mm_loadu_si32(use->end)));
    *free = _mm_add_epi32(ends, start);
    const int32_t end = _mm_cvtsi128_si32(_mm_max_epi32(ends, _mm_srli_epi64(ends, 32)));
#else
    int32_t end = 0;
    for (unsigned side = 0; side < BANK_SIDES; side++) {
        uint32_t *free = &scheduler->banks_free[side];
        const int32_t own = MAX((int32_t)(*free - (uint32_t)now) + use->busy[side], use->end[side]);
        *free = (uint32_t)now + own;
        end = MAX(end, own);
    }
#endif
    return MAX(end - group->read_by, group->bank_delays[reuses]);
}

/* What every issue group does to its scheduler. */
ALWAYS_INLINE void take_issue_slots(Sm *sm, Scheduler *scheduler, WarpSlot *warp, Stall reason,
                                    Cycle now)
{
    const IssueGroup *group = warp->group;
    uint64_t *stalls = sm->group_stalls[group->index];
    charge_wait(stalls, scheduler, warp, reason, now);
    take_pipes(scheduler, &group->pipes, now);
    const Cycle delay = take_banks(scheduler, group, warp->slot, now);
    stalls[STALL_DISPATCH] += delay;
    scheduler->free = now + delay + group->slots;
    warp->free = now + delay + group->duration;
    sm->issued += group->slots;
}

/* A greedy scheduler keeps to the warp if that can issue in the very next slot. */
ALWAYS_INLINE uint16_t priority_after_issue(const Sm *sm, const Scheduler *scheduler,
                                            const WarpSlot *warp)
{
    const int64_t opens = (int32_t)(scheduler->gates[warp->group->gate] - scheduler->free);
    const int64_t wait = MAX(opens, (int64_t)(warp->ready - scheduler->free));
    return wait <= sm->greedy_within ? rank_priority(0) : warp->priority;
}

/* After take_issue_slots, for any issue group. */
__attribute__((noinline)) static void finish_issue(Sm *sm, Scheduler *scheduler, WarpSlot *warp,
                                                   Cycle now)
{
    const IssueGroup *group = warp->group;
    const bool put_off = G_UNLIKELY(warp->ordered) && !warp_execute_ordered(sm, warp, now);
    if (!put_off && group->kind != ISSUE_MATH)
        start_group(sm, warp, group, now);
    if (!group->last && !put_off) {
        warp->group++;
        warp_offer(warp);
    } else if (warp->cursor != warp->end && !put_off) {
        warp_enter_next(sm, warp);
        warp_offer(warp);
    } else {
        warp_refill(sm, warp);
    }
    if (warp->state == WARP_OFFERED || warp->state == WARP_AWAITING)
        prefetch_for_group(sm, warp);
    if (warp->state == WARP_OFFERED)
        scheduler->priority[warp->slot] = priority_after_issue(sm, scheduler, warp);
    update_pause(sm);
}

/* For a warp that is watched, was held up by more than its scoreboards, or is yet to execute. */
__attribute__((noinline)) static void issue_unusual(Sm *sm, Scheduler *scheduler, WarpSlot *warp,
                                                    Cycle now)
{
    if (sm->records_issues)
        record_issue(sm, warp, now);
    take_issue_slots(sm, scheduler, warp, warp->reason ?: warp->group->stall, now);
    if (warp->reason)
        warp->also_waits = 0;
    warp->reason = 0;
    finish_issue(sm, scheduler, warp, now);
}

ALWAYS_INLINE void issue_group(Sm *sm, Scheduler *scheduler, WarpSlot *warp, Cycle now)
{
    if (G_UNLIKELY(warp->reason || warp->ordered || sm->records_issues))
        return issue_unusual(sm, scheduler, warp, now);
    const IssueGroup *group = warp->group;
    take_issue_slots(sm, scheduler, warp, group->stall, now);
    if (group->way != WAY_MATH) {
        if (group->way == WAY_GENERAL || next_access(warp).route != ROUTE_SHARED)
            return finish_issue(sm, scheduler, warp, now);
        const unsigned cycles = next_access(warp).cycles;
        host_prefetch_ahead(++warp->cursor, HOST_LINE);
        lsu_pass(&sm->lsu, warp, group, cycles, lsu_hit_latency(sm->lsu.arch, ROUTE_SHARED), now);
    }
    warp->group = ++group;
    if (G_UNLIKELY(group->waits & warp->unresolved))
        return warp_park(warp, WARP_AWAITING);
    warp->ready = later(warp->free, later(warp->scoreboards[group->awaited[0]],
                                          warp->scoreboards[group->awaited[1]]));
    slot_offer(scheduler, warp->slot, warp->ready, group->gate,
               priority_after_issue(sm, scheduler, warp));
}

ALWAYS_INLINE void choose_next(Sm *sm)
{
    sm->next = soonest_choice(sm, PART_LANES > 4 ? USUAL_SCHEDULERS : sm->scheduler_count);
}

void VECTORIZED(pick)(Scheduler *scheduler)
{
    pick(scheduler);
}

ALWAYS_INLINE void pick_after_issue(Sm *sm, Picker *picker)
{
    if (G_UNLIKELY(!sm->to_pick))
        return;
    Scheduler *scheduler = g_steal_pointer(&sm->to_pick);
    picker(scheduler);
    prefetch_choice(sm, scheduler->next);
    choose_next(sm);
}

/* An issue leads to the next through a long chain of the host's instructions. So SMs take turns,
 * and while one issues, the host is working out the pick of the one after it. */
Sm *VECTORIZED(issue_by_turns)(Sm *const *sms, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        sms[i]->follower = sms[i + 1 < count ? i + 1 : 0];
        choose_next(sms[i]);
    }
    for (Sm *sm = sms[0];; sm = sm->follower) {
        pick_after_issue(sm->follower, pick);
        const Choice next = sm->next;
        if (G_UNLIKELY(next >= sm->pause)) {
            for (Sm *other = sm->follower; other != sm; other = other->follower)
                pick_after_issue(other, VECTORIZED(pick));
            return sm;
        }
        const Cycle now = next >> CHOICE_TIME_SHIFT;
        WarpSlot *warp = &sm->warps[choice_warp(next)];
        Scheduler *scheduler = sm->to_pick = warp->scheduler;
        if (G_UNLIKELY(next & PICK_AGAIN))
            scheduler->free = later(scheduler->free, now);
        else
            issue_group(sm, scheduler, warp, now);
    }
}
