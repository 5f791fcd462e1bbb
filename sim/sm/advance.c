/* Takes an SM through a stretch of time: answers from L2 first, then issues and timers in order. */
#include "config.h"
#include "sim/sm/blocks.h"
#include "sim/sm/issue.h"
#include "sim/sm/prefetch.h"
#include "sim/sm/warps.h"

enum { LONG_AGO = 1 << 20 };

IssueLoop *issue_loop_for(G_GNUC_UNUSED const Arch *arch, G_GNUC_UNUSED VectorPath wanted)
{
#ifdef WITH_AVX
    const VectorPath path = usable_vector_path(wanted);
    const bool usual = arch->sm_schedulers <= USUAL_SCHEDULERS &&
                       arch->sm_max_warps <= arch->sm_schedulers * USUAL_SLOTS;
    if (usual && path != VECTORS_PORTABLE)
        return path == VECTORS_AVX512 ? issue_by_turns_avx512 : issue_by_turns_avx2;
#endif
    return issue_by_turns_portable;
}

static void fire(Sm *sm, Event timer)
{
    const uint32_t index = timer.what >> 32 & 0xFFFFFF, detail = (uint32_t)timer.what;
    if (timer.what >> 56 == TIMER_SIGNAL) {
        BlockSlot *block = &sm->blocks[index];
        sm->plan->source->complete(block->block, detail);
        wake_cluster(block, timer.time + wake_latency(sm->plan->arch), STALL_LONG_SCOREBOARD);
        block_release(block, timer.time);
    } else if (sm->warps[index].timeout_serial == detail) {
        sm_time_out(sm, &sm->warps[index], timer.time);
    }
}

/* Keeps times of 32 bits from wrapping round. */
static inline void keep_recent(uint32_t *times, unsigned count, Cycle now)
{
    for (unsigned i = 0; i < count; i++)
        times[i] = (uint32_t)now + MAX((int32_t)(times[i] - (uint32_t)now), -LONG_AGO);
}

void sm_begin_advance(Sm *sm, Cycle until)
{
    prefetch_sm(sm);
    sm->group_waits = sm->worker->group_waits;
    sm->bank_table = sm->worker->bank_table;
    for (unsigned i = 0; i < sm->scheduler_count; i++) {
        Scheduler *scheduler = &sm->schedulers[i];
        scheduler_idle(scheduler, sm->now);
        keep_recent(scheduler->gates, GATE_COUNT, sm->now);
    }
    receive_answers(sm, until);
    prefetch_offered(sm);
    port_retire(&sm->port, sm->now);
    lsu_follow_credits(&sm->lsu, &sm->port, sm->now);
    sm->until = until;
    update_pause(sm);
}

unsigned sm_advance_any(Sm *const *sms, unsigned count)
{
    for (;;) {
        Sm *sm = sms[0]->plan->issue_by_turns(sms, count);
        if (sm->fault || choice_time(sm->pause) == sm->until) {
            sm->now = sm->until;
            unsigned index = 0;
            while (sms[index] != sm)
                index++;
            return index;
        }
        fire(sm, agenda_take(&sm->timers));
        update_pause(sm);
    }
}

Cycle sm_next_own_event(const Sm *sm)
{
    const Cycle issue_at = choice_time(soonest_choice(sm, sm->scheduler_count));
    return sooner(issue_at, sm->committing->len ? sm->now : agenda_next(&sm->timers, NEVER));
}

Cycle sm_next_link_event(Sm *sm)
{
    const Cycle link = sooner(port_next_sent(&sm->port), port_next_arrival(&sm->port));
    const bool reopens = sm->lsu.credits_at == NEVER && port_credits_at(&sm->port) != NEVER;
    return reopens ? sooner(sm->now, link) : link;
}
