/* One SM during one launch. While it advances it changes nothing that other SMs can see, but for
 * those of its cluster, which the same host thread advances with it. */
#pragma once

#include "sim/sm/async.h"
#include "sim/sm/blocks.h"
#include "sim/sm/constants.h"
#include "sim/sm/icache.h"
#include "sim/sm/l1.h"
#include "sim/sm/lsu.h"
#include "sim/sm/port.h"
#include "sim/sm/sync.h"

typedef struct Recording Recording;

typedef enum { TIMER_SIGNAL, TIMER_TIMEOUT } TimerKind;

/* An entry of Sm.timers: `index` is of a block slot for a signal, and of a warp slot otherwise. */
static inline uint64_t timer_word(TimerKind kind, uint32_t index, uint32_t detail)
{
    return (uint64_t)kind << 56 | (uint64_t)index << 32 | detail;
}

/* What lies before L1's writes is needed at every advance, and is prefetched. */
struct Sm {
    const SmPlan *plan;
    SmWorker *worker;
    Cycle now, until;
    Choice next, pause;
    WarpSlot *next_warp;
    Scheduler *to_pick;     /* the last to issue, while the SM advances: it has to pick again */
    Sm *follower, *farther; /* among those that the host advances together: see issue_by_turns */
    WarpSlot *warps;        /* all of one scheduler's, then the next one's */
    uint32_t scheduler_count, slots_each;
    bool records_issues;
    GroupWaits *group_waits; /* these two are the worker's */
    BankTable *bank_table;
    uint64_t issued;        /* issue slots used: the measure of progress */
    uint64_t issued_before; /* its last advance; these two steer prefetching */
    bool is_busy;
    GError *fault;
    InstructionCache icache;
    BarrierUnit barriers;
    AsyncUnits async;
    ConstantCache constants;
    Port port;
    WaiterPool waiters;
    Agenda timers;
    GPtrArray *committing; /* of warps whose atomics wait for the write log */

    uint32_t id;
    uint64_t local_span; /* bytes of local memory for each warp slot */
    L1 l1;
    BlockSlot *blocks;
    Residents residents;

    Ring vacancies; /* of Cycle: when each free block slot came free */
    uint64_t finished_blocks;
    Tick start_free;
    Cycle active_since, finished;
    WriteLog *log;
    GString *output;
    Recording *recording; /* usually NULL */
    Lsu lsu;
    Scheduler schedulers[MOST_SCHEDULERS];
};

/* choice_warp, in bytes. */
static inline size_t chosen_offset(Choice choice)
{
    return (choice & (UINT16_MAX - PICK_AGAIN)) * (sizeof(WarpSlot) / 2);
}

static inline WarpSlot *chosen_warp(const Sm *sm, Choice choice)
{
    return (WarpSlot *)((uintptr_t)sm->warps + chosen_offset(choice)); /* NO_CHOICE lies outside */
}

Sm *sm_new(const SmPlan *plan, uint32_t id, WriteLog *log, Pool *pool);
void sm_free(Sm *sm);

/* A free slot for a block that a vacancy was taken for. */
BlockSlot *sm_claim_block(Sm *sm);

/* Starts the warps of a block that block_start has prepared. */
void sm_start_block(Sm *sm, BlockSlot *block, Cycle now);

/* Lets go on the warps whose atomics the write log has just committed. */
void sm_resume_committed(Sm *sm);

/* Prepares to simulate from `sm->now` up to `until`. Every answer that arrives by then must be
 * known. */
void sm_begin_advance(Sm *sm, Cycle until);

/* Advances such SMs, of different clusters, until one has got there, and returns its index. The
 * host is faster at a few together than at one after another. */
unsigned sm_advance_any(Sm *const *sms, unsigned count);

/* The soonest that anything happens in the SM, or NEVER: whatever L2 does, and on its link. */
Cycle sm_next_own_event(const Sm *sm);
Cycle sm_next_link_event(Sm *sm);
