#include "sim/sm/start.h"

#include "sim/sm/counters.h"

/* Any that does not go to L1. */
__attribute__((noinline)) static void issue_near_access(Sm *sm, WarpSlot *warp,
                                                        const IssueGroup *group, AccessWord word,
                                                        const LineUse *lines, Cycle now)
{
    const Arch *arch = sm->plan->arch;
    if (word.route == ROUTE_CONSTANT) {
        constants_read(sm, warp, group, lines, word.lines, now);
    } else {
        lsu_pass(&sm->lsu, warp, group, word.cycles, lsu_hit_latency(arch, word.route), now);
        if (word.route == ROUTE_RETRIED)
            warp_hold(warp,
                      warp->served - (word.cycles - 1) * arch->lsu_result_cycles - 1 +
                          lsu_retry_cycles(arch, word),
                      STALL_SHORT_SCOREBOARD);
    }
}

static void issue_access(Sm *sm, WarpSlot *warp, const IssueGroup *group, Cycle now)
{
    const AccessWord *word = take_access(warp);
    if (word->route > ROUTE_CONSTANT)
        l1_access(sm, warp, group, word, now);
    else
        issue_near_access(sm, warp, group, *word, (const LineUse *)(word + 1), now);
}

__attribute__((noinline)) static void issue_shuffle(Sm *sm, WarpSlot *warp, const IssueGroup *group,
                                                    Cycle now)
{
    lsu_pass(&sm->lsu, warp, group, group->interval, group->latency, now);
}

static void finish_at(WarpSlot *warp, const IssueGroup *group, Cycle at)
{
    set_scoreboard(warp, group->scoreboard, at);
    set_scoreboard(warp, group->read_scoreboard, at);
}

/* One instruction may wait in front of the unit. */
static void queue_for_sfu(Scheduler *scheduler, WarpSlot *warp, const IssueGroup *group, Cycle now)
{
    const Cycle start = take_turn(&scheduler->sfu_free, now, group->interval);
    scheduler->gates[GATE_SFU] = (uint32_t)start;
    finish_at(warp, group, start + group->latency);
}

__attribute__((noinline)) static void issue_counted(Sm *sm, WarpSlot *warp, const IssueGroup *group,
                                                    Cycle now);

void start_group(Sm *sm, WarpSlot *warp, const IssueGroup *group, Cycle now)
{
    switch ((IssueKind)group->kind) {
    case ISSUE_MATH:
        break;
    case ISSUE_ACCESS:
        issue_access(sm, warp, group, now);
        break;
    case ISSUE_SHUFFLE:
        issue_shuffle(sm, warp, group, now);
        break;
    case ISSUE_SFU:
        queue_for_sfu(warp->scheduler, warp, group, now);
        break;
    case ISSUE_CONSTANT:
        finish_at(warp, group, constants_serve(&sm->constants, group, now));
        break;
    case ISSUE_DELAYED:
        finish_at(warp, group, now + group->latency);
        break;
    case ISSUE_COUNTED:
        issue_counted(sm, warp, group, now);
        break;
    case ISSUE_OTHER:
        issue_other(sm, warp, group, now);
        break;
    }
}

/* A store counts until L2 acknowledges it, for which the latest acknowledgement shows the backlog.
 */
static void issue_counted(Sm *sm, WarpSlot *warp, const IssueGroup *group, Cycle now)
{
    const Inst *inst = code_inst(sm->plan->program->code, group->pc);
    AccessWord word = {0};
    if (group->counted_kind == ISSUE_ACCESS)
        memcpy(&word, warp->cursor, sizeof word);
    const IssueGroup counted = counters_issue(&warp->counters, group, inst, word);
    if (counted.kind == ISSUE_ACCESS && inst->unit == UNIT_CONSTANT) {
        constants_read_scalars(sm, warp, &counted, word, (const LineUse *)(warp->cursor + 1), now);
        warp->cursor += 1 + access_tail_words(word);
        return;
    }
    start_group(sm, warp, &counted, now);
    if (word.route == ROUTE_STORE || word.route == ROUTE_REDUCE)
        set_scoreboard(warp, counted.scoreboard,
                       later(warp->served + sm->plan->arch->l2_latency, sm->port.last_written));
}
