/* Barriers, fences, matches, sleeps, and the commits and waits of asynchronous groups. */
#include "sim/sm/sync.h"

#include "sim/sm/counters.h"
#include "sim/sm/run_ahead.h"
#include "sim/sm/warps.h"

/* An arrival follows the warp's accesses through the memory pipe. */
static void arrive_at_barrier(Sm *sm, WarpSlot *warp, const Inst *inst, Cycle now)
{
    const Arch *arch = sm->plan->arch;
    BlockSlot *block = warp->block;
    const Cycle arrived =
        later(take_turn(&sm->barriers.free, now, arch->barrier_interval), warp->served);
    block->barrier_at = later(block->barrier_at, arrived);
    const Cycle release = block->barrier_at + arch->barrier_latency;
    if (inst->mode != BARRIER_ARRIVE)
        warp->released = release;
    if (sm->plan->blocks_run_ahead)
        arrive_ahead(sm, warp, release);
    else
        wake_cluster(block, release, STALL_BARRIER);
}

static void fence(Sm *sm, WarpSlot *warp, const Inst *inst, Cycle now)
{
    const Arch *arch = sm->plan->arch;
    const Cycle start = later(now, warp->served);
    if (!fence_reaches_l2(inst)) {
        warp_hold(warp, start + fence_latency(arch, inst), STALL_MEMBAR);
        return;
    }
    /* It waits for every earlier write of the SM, as well as for its own round transfer. */
    const Request request = {.waiter = next_waiter(&sm->waiters), .kind = REQUEST_FENCE};
    port_send(&sm->port, request, start, NULL);
    l1_invalidate(&sm->l1);
    waiter_add(
        sm, &(Waiter){.warp = warp,
                      .chain = &warp->loads,
                      .missing = 1,
                      .after = fence_latency(arch, inst) + port_fence_wait(&sm->port, arch, start),
                      .scoreboard = FENCE_SCOREBOARD});
    warp->also_waits = (uint64_t)1 << FENCE_SCOREBOARD;
    warp->reason = STALL_MEMBAR;
}

/* Each distinct value takes a turn in the constant unit, and the next waits for its answer. */
static void match_any(Sm *sm, WarpSlot *warp, const IssueGroup *group, Cycle now)
{
    const Arch *arch = sm->plan->arch;
    const Cycle values = warp->packed.match_values ?: WARP_LANES / 2;
    const Cycle start = take_turn(&sm->constants.free, now, values * arch->constant_interval);
    set_scoreboard(warp, group->read_scoreboard, start + group->latency);
    set_scoreboard(warp, group->scoreboard,
                   start + group->latency + (values - 1) * arch->shuffle_match_latency);
}

static void commit_group(WarpSlot *warp, CommitKind kind)
{
    warp->open_groups[kind] = (warp->open_groups[kind] + 1) % COMMIT_GROUPS;
}

static void wait_groups(WarpSlot *warp, CommitKind kind, unsigned pending, Stall reason)
{
    for (unsigned back = MIN(pending, COMMIT_GROUPS - 2) + 1; back < COMMIT_GROUPS; back++) {
        const unsigned group = (warp->open_groups[kind] + COMMIT_GROUPS - back) % COMMIT_GROUPS;
        warp->also_waits |= (uint64_t)1 << (FIRST_COMMIT_SCOREBOARD + kind * COMMIT_GROUPS + group);
    }
    warp->reason = reason;
}

static void sleep_warp(Sm *sm, WarpSlot *warp, Cycle now)
{
    const double cycles = sm->worker->traces[0].sleep_ns * sm->plan->clock_hz / 1e9;
    warp_hold(warp, now + (Cycle)cycles, STALL_SLEEPING);
}

/* An mbarrier lies in shared memory, so an operation on it follows the warp's accesses there. */
static void use_barrier_object(Sm *sm, WarpSlot *warp, const IssueGroup *group, Cycle now)
{
    const Arch *arch = sm->plan->arch;
    const Cycle at = later(now, warp->served) + arch->shared_latency;
    set_scoreboard(warp, group->scoreboard, at);
    wake_cluster(warp->block, at + wake_latency(arch), STALL_LONG_SCOREBOARD);
}

/* Each half of a 64-bit target takes a turn in the constant unit. */
static void read_target(Sm *sm, WarpSlot *warp, Cycle now)
{
    const Cycle turns = 2 * (Cycle)sm->plan->arch->constant_interval;
    const Cycle wait = take_turn(&sm->constants.free, now, turns) - now;
    sm->worker->group_stalls[warp->group->index][STALL_BRANCH] += wait;
    warp->free += wait;
}

void issue_other(Sm *sm, WarpSlot *warp, const IssueGroup *group, Cycle now)
{
    const Inst *inst = code_inst(sm->plan->program->code, group->pc);
    switch (inst->op) {
    case OP_BAR:
        arrive_at_barrier(sm, warp, inst, now);
        break;
    case OP_CLUSTER_ARRIVE:
    case OP_CLUSTER_WAIT:
        wake_cluster(warp->block, later(now, warp->served) + sm->plan->arch->barrier_latency,
                     STALL_BARRIER);
        break;
    case OP_WAITCNT:
        issue_waitcnt(warp, inst);
        break;
    case OP_FENCE:
        fence(sm, warp, inst, now);
        break;
    case OP_MATCH:
        match_any(sm, warp, group, now);
        break;
    case OP_JUMP:
        read_target(sm, warp, now);
        break;
    case OP_SLEEP:
        sleep_warp(sm, warp, now);
        break;
    case OP_CP_COMMIT:
        commit_group(warp, COMMIT_CP_ASYNC);
        break;
    case OP_CP_WAIT:
        wait_groups(warp, COMMIT_CP_ASYNC, inst->mode, STALL_LONG_SCOREBOARD);
        break;
    case OP_WGMMA:
        issue_wgmma(sm, warp, inst, now);
        break;
    case OP_WGMMA_COMMIT:
        commit_group(warp, COMMIT_WGMMA);
        break;
    case OP_WGMMA_WAIT:
        wait_groups(warp, COMMIT_WGMMA, inst->mode, STALL_TENSOR);
        wake_cluster(warp->block, now, STALL_TENSOR);
        break;
    case OP_BULK_COMMIT:
        commit_group(warp, COMMIT_BULK);
        break;
    case OP_BULK_WAIT:
        wait_groups(warp, COMMIT_BULK, inst->mode, STALL_LONG_SCOREBOARD);
        break;
    case OP_TMEM_LD:
    case OP_TMEM_ST:
        issue_tensor_transfer(sm, warp, group, now);
        break;
    case OP_MBARRIER:
    case OP_MBARRIER_WAIT:
    case OP_CP_ARRIVE:
    case OP_REMOTE_STORE:
    case OP_TMEM_ALLOC:
        use_barrier_object(sm, warp, group, now);
        break;
    default:
        break;
    }
}
