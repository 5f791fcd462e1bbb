#include "sim/sm/record.h"

enum { MOST_WARP_SPANS = 60000 };

typedef struct {
    WarpLife *life;
    Cycle reached;
    const IssueGroup *last;
} SlotRecord;

struct Recording {
    GArray *blocks;
    GPtrArray *warps;
    SlotRecord *records;
    uint32_t spans;
};

void record_start(Sm *sm)
{
    sm->recording = g_new0(Recording, 1);
    sm->recording->blocks = g_array_new(false, false, sizeof(BlockSpan));
    sm->records_issues = sm->id == 0;
    if (!sm->records_issues)
        return;
    for (uint32_t i = 0; i < sm->scheduler_count * sm->slots_each; i++)
        sm->warps[i].watched = true;
    sm->recording->warps = g_ptr_array_new_with_free_func((GDestroyNotify)warp_life_free);
    sm->recording->records = g_new0(SlotRecord, (size_t)sm->scheduler_count * sm->slots_each);
}

void recording_free(Recording *recording)
{
    g_array_unref(recording->blocks);
    g_clear_pointer(&recording->warps, g_ptr_array_unref);
    g_free(recording->records);
    g_free(recording);
}

static Cycle since_dispatch(const Sm *sm, Cycle time)
{
    return time - sooner(time, sm->plan->arch->dispatch_latency);
}

static void extend(const Sm *sm, SlotRecord *record, Cycle until, uint32_t pc, Stall stall)
{
    if (until <= record->reached)
        return;
    const WarpSpan span = {since_dispatch(sm, record->reached), since_dispatch(sm, until), pc,
                           stall};
    g_array_append_val(record->life->spans, span);
    record->reached = until;
    sm->recording->spans++;
}

static SlotRecord *record_of(const Sm *sm, const WarpSlot *warp)
{
    SlotRecord *record = &sm->recording->records[warp - sm->warps];
    if (record->life && record->life->block == warp->block->index)
        return record;
    *record = (SlotRecord){.life = g_new(WarpLife, 1), .reached = warp->started};
    *record->life = (WarpLife){warp->block->index, warp->number, warp->scheduler_index, warp->slot,
                               g_array_new(false, false, sizeof(WarpSpan))};
    g_ptr_array_add(sm->recording->warps, record->life);
    return record;
}

static Cycle ready_at(const WarpSlot *warp)
{
    return scoreboards_clear_at(warp, warp->group->waits, warp->reason ? warp->ready : warp->free);
}

static SlotRecord *record_wait(const Sm *sm, const WarpSlot *warp, Cycle now, Stall throttle)
{
    const IssueGroup *group = warp->group;
    SlotRecord *record = record_of(sm, warp);
    const Cycle ready = warp->state == WARP_OFFERED ? sooner(ready_at(warp), now) : now;
    const Cycle open = ready + gate_wait(warp->scheduler, group->gate, ready);
    const Stall reason = warp->state == WARP_BLOCKED ? STALL_BARRIER
                         : warp->reason              ? warp->reason
                                                     : group->stall;
    if (record->last)
        extend(sm, record, warp->free, record->last->pc,
               record->last->last ? STALL_BRANCH : STALL_MATH_THROTTLE);
    extend(sm, record, ready, group->pc, reason);
    extend(sm, record, sooner(open, now), group->pc, throttle);
    extend(sm, record, now, group->pc, STALL_NOT_SELECTED);
    return record;
}

/* A wait is noted when it ends, so those that have not are noted when the recording does. */
static void stop_recording_issues(Sm *sm, const WarpSlot *issuing, Cycle now)
{
    for (const WarpSlot *warp = sm->warps;
         warp < sm->warps + (size_t)sm->scheduler_count * sm->slots_each; warp++)
        if (warp != issuing && warp->state != WARP_VACANT && warp->state != WARP_DRAINING)
            record_wait(sm, warp, now, STALL_NOT_SELECTED);
    sm->records_issues = false;
}

/* Within an issue group, the issue slots are shown first and the waits for results after them. */
void record_issue(Sm *sm, const WarpSlot *warp, Cycle now, Cycle delay)
{
    const IssueGroup *group = warp->group;
    SlotRecord *record = record_wait(sm, warp, now, group->throttle);
    extend(sm, record, now + delay, group->pc, STALL_DISPATCH);
    extend(sm, record, now + delay + group->slots, group->pc, STALL_SELECTED);
    extend(sm, record, now + delay + group->duration, group->pc, STALL_WAIT);
    record->last = group;
    if (sm->recording->spans >= MOST_WARP_SPANS)
        stop_recording_issues(sm, warp, now);
}

static BlockSpan span_of(const BlockSlot *block, Cycle end)
{
    const Sm *sm = block->sm;
    return (BlockSpan){.block = block->index,
                       .start = since_dispatch(sm, block->started),
                       .end = since_dispatch(sm, later(end, block->started)),
                       .sm = sm->id,
                       .slot = (uint32_t)(block - sm->blocks),
                       .count = 1,
                       .unfinished = block->resident};
}

void record_block_end(const BlockSlot *block)
{
    const BlockSpan span = span_of(block, block->finished);
    g_array_append_val(block->sm->recording->blocks, span);
}

void record_hand_over(Sm *sm, Inspection *inspection)
{
    Recording *recording = sm->recording;
    if (sm->records_issues)
        stop_recording_issues(sm, NULL, sm->now);
    g_array_append_vals(inspection->blocks, recording->blocks->data, recording->blocks->len);
    for (uint32_t slot = 0; slot < sm->plan->block_slots; slot++)
        if (sm->blocks[slot].resident) {
            const BlockSpan span = span_of(&sm->blocks[slot], sm->now);
            g_array_append_val(inspection->blocks, span);
        }
    if (recording->warps)
        inspection->warps = g_steal_pointer(&recording->warps);
}
