/* Keeps each warp supplied: runs it ahead, executes its ordered instructions at their time, and
 * blocks and wakes it as the executor says. */
#include "sim/sm/warps.h"

#include "sim/sm/blocks.h"
#include "sim/sm/prefetch.h"
#include "sim/sm/run_ahead.h"

/* A try_wait gives up after this long, and after twice as long the next few times. One that
 * is never woken stops trying in the end, which shows a deadlock. */
enum { FIRST_TIMEOUT = 8192, TIMEOUT_DOUBLINGS = 9, MOST_TIMEOUTS = 1024 };

enum { CATCHING_UP_TURNS = 32, FIRST_WORDS = 32 };

void note_stop(Sm *sm, PtxWarp *ptx_warp, const Trace *trace)
{
    ptx_warp->stop = trace->stop;
    ptx_warp->next_pc = trace->next_pc;
    if (trace->stop == STOP_FAULT && !sm->fault)
        sm->fault = sm->plan->source->take_error(sm->worker->executor);
}

void warp_grow_trace(Sm *sm, WarpSlot *warp, uint32_t capacity)
{
    PackedTrace *packed = &warp->packed;
    uint32_t *words = pool_take(&sm->worker->pool, capacity * sizeof *words);
    if (packed->length)
        memcpy(words, packed->words, packed->length * sizeof *words);
    packed->words = words;
    packed->capacity = capacity;
}

static void pack_traces(Sm *sm, WarpSlot *warp, unsigned count)
{
    SmWorker *worker = sm->worker;
    PackedTrace *packed = &warp->packed;
    const Trace *traces[WAVE_WARPS] = {worker->traces, worker->traces->upper ?: &worker->traces[1]};
    const uint32_t length =
        coalesce_words(&worker->coalescer, traces, count + (worker->traces->upper != NULL),
                       local_base(sm, warp), packed);
    if (G_UNLIKELY(length >= packed->capacity))
        warp_grow_trace(sm, warp, MAX(length + length / 2, FIRST_WORDS));
    memcpy(packed->words, worker->coalescer.words, length * sizeof *packed->words);
    packed->length = length;
    warp->cursor = packed->words;
    warp->end = packed->words + length;
}

/* False if no PTX warp was free to run. */
static bool run_ahead(Sm *sm, WarpSlot *warp)
{
    unsigned count = 0;
    for (unsigned i = 0; i < warp->ptx_warp_count; i++) {
        PtxWarp *ptx_warp = &warp->ptx_warps[i];
        const bool waits = ptx_warp->stop == STOP_BLOCKED || ptx_warp->stop == STOP_SUSPENDED;
        if (ptx_warp->stop != STOP_PAUSED && !(waits && ptx_warp->woken))
            continue;
        ptx_warp->woken = false;
        Trace *trace = &sm->worker->traces[count++];
        trace->enough_accesses = warp->packed.enough_accesses;
        sm->plan->source->run(sm->worker->executor, warp->block->block, ptx_warp->index, trace);
        note_stop(sm, ptx_warp, trace);
        if (trace->stop == STOP_EXITED && sm->plan->is_unordered && sm->plan->source->is_spent) {
            ptx_warp->left = true;
            sm->plan->source->leave(warp->block->block, ptx_warp->index);
            hand_back_block(sm, warp->block);
        }
    }
    if (count)
        pack_traces(sm, warp, count);
    return count;
}

/* The ordered instruction to issue next, or NO_TARGET. Of the two halves of a 64-lane wave, the one
 * that is behind catches up; but it may be spinning for the other, which so gets a turn at times.
 */
static uint32_t ordered_pc(WarpSlot *warp)
{
    const PtxWarp *first = warp->ptx_warps, *last = &warp->ptx_warps[warp->ptx_warp_count - 1];
    if (first->stop != STOP_ORDERED)
        return last->stop == STOP_ORDERED ? last->next_pc : NO_TARGET;
    if (last->stop != STOP_ORDERED)
        return first->next_pc;
    if (last->next_pc == first->next_pc) {
        warp->turns_apart = 0;
        return first->next_pc;
    }
    return ++warp->turns_apart % CATCHING_UP_TURNS ? MIN(first->next_pc, last->next_pc)
                                                   : MAX(first->next_pc, last->next_pc);
}

static bool any_stopped_at(const WarpSlot *warp, Stop stop)
{
    return warp->ptx_warps[0].stop == stop ||
           warp->ptx_warps[warp->ptx_warp_count - 1].stop == stop;
}

/* Returns whether all PTX warps have left. */
static bool leave_barriers(Sm *sm, WarpSlot *warp)
{
    bool all = true;
    for (unsigned i = 0; i < warp->ptx_warp_count; i++) {
        PtxWarp *ptx_warp = &warp->ptx_warps[i];
        if (ptx_warp->stop == STOP_EXITED && !ptx_warp->left) {
            ptx_warp->left = true;
            sm->plan->source->leave(warp->block->block, ptx_warp->index);
            wake_cluster(warp->block, warp->free + sm->plan->arch->barrier_latency, STALL_BARRIER);
        }
        all &= ptx_warp->left;
    }
    return all;
}

static void block_warp(Sm *sm, WarpSlot *warp)
{
    warp_park(warp, WARP_BLOCKED);
    if (any_stopped_at(warp, STOP_COMMIT))
        g_ptr_array_add(sm->committing, warp);
    else if (any_stopped_at(warp, STOP_SUSPENDED) && warp->timeouts < MOST_TIMEOUTS)
        agenda_add(&sm->timers,
                   warp->free + ((Cycle)FIRST_TIMEOUT << MIN(warp->timeouts, TIMEOUT_DOUBLINGS)),
                   timer_word(TIMER_TIMEOUT, warp - sm->warps, ++warp->timeout_serial));
}

void warp_refill(Sm *sm, WarpSlot *warp)
{
    const SmProgram *program = sm->plan->program;
    warp_hold(warp, warp->released, STALL_BARRIER);
    if (sm->plan->blocks_run_ahead) {
        refill_from_block(sm, warp);
        return;
    }
    warp->state = WARP_OFFERED;
    while (!sm->fault) {
        if (G_UNLIKELY(any_stopped_at(warp, STOP_EXITED)) && leave_barriers(sm, warp)) {
            warp_retire(sm, warp);
            return;
        }
        if (run_ahead(sm, warp)) {
            if (!warp->packed.length)
                continue;
            warp_enter_next(sm, warp);
            warp_offer(warp);
            return;
        }
        const uint32_t pc = ordered_pc(warp);
        if (pc == NO_TARGET || any_stopped_at(warp, STOP_COMMIT)) {
            block_warp(sm, warp);
            return;
        }
        warp->ordered = true;
        warp_enter(sm, warp, program->run_at[pc],
                   jump_delay(&warp->packed, pc, warp->packed.lanes));
        warp_offer(warp);
        return;
    }
    warp_park(warp, WARP_BLOCKED); /* After a fault it has nothing to issue. */
}

bool warp_execute_ordered(Sm *sm, WarpSlot *warp, Cycle now)
{
    const uint32_t pc = warp->group->pc;
    unsigned count = 0;
    warp->ordered = false;
    for (unsigned i = 0; i < warp->ptx_warp_count; i++) {
        PtxWarp *ptx_warp = &warp->ptx_warps[i];
        if (ptx_warp->stop != STOP_ORDERED || ptx_warp->next_pc != pc)
            continue;
        Trace *trace = &sm->worker->traces[count++];
        sm->plan->source->step(sm->worker->executor, warp->block->block, ptx_warp->index, now,
                               trace);
        note_stop(sm, ptx_warp, trace);
        for (uint32_t j = 0; j < trace->async_count; j++)
            start_async(sm, warp, &trace->async[j], now);
    }
    pack_traces(sm, warp, count);
    if (!warp->packed.length || sm->fault)
        return false;
    warp->cursor++; /* the warp has entered this run already */
    return true;
}

void warp_resume(Sm *sm, WarpSlot *warp, Cycle at, Stall reason)
{
    if (reason == STALL_BARRIER)
        warp->released = later(warp->released, at);
    else
        warp_hold(warp, at, reason);
    if (warp->state != WARP_BLOCKED || any_stopped_at(warp, STOP_COMMIT))
        return;
    warp->timeout_serial++;
    warp_refill(sm, warp);
    scheduler_rethink(warp->scheduler, at);
}

void wake_cluster(BlockSlot *block, Cycle at, Stall reason)
{
    for (uint32_t i = 0; i < block->peer_count; i++) {
        BlockSlot *peer = block->peers[i];
        if (!peer->resident || !peer->block)
            continue;
        const Cycle way = peer == block ? 0 : peer->sm->plan->arch->barrier_remote_latency / 2;
        const uint32_t woken = peer->sm->plan->source->take_woken(peer->block);
        const unsigned ptx_warps = warps_in_slot(peer->sm->plan);
        for (uint32_t left = woken; left; left &= left - 1)
            peer->warps[__builtin_ctz(left)]->ptx_warps[__builtin_ctz(left) % ptx_warps].woken =
                true;
        for (uint32_t left = woken; left; left &= left - 1) {
            WarpSlot *warp = peer->warps[__builtin_ctz(left)];
            warp->timeouts = 0;
            warp_resume(peer->sm, warp, at + way, reason);
        }
    }
}

void sm_time_out(Sm *sm, WarpSlot *warp, Cycle now)
{
    for (unsigned i = 0; i < warp->ptx_warp_count; i++)
        warp->ptx_warps[i].woken |= warp->ptx_warps[i].stop == STOP_SUSPENDED;
    warp->timeouts++;
    warp_resume(sm, warp, now, STALL_LONG_SCOREBOARD);
}

void sm_resume_committed(Sm *sm)
{
    const unsigned count = sm->committing->len;
    for (unsigned i = 0; i < count; i++) {
        WarpSlot *warp = sm->committing->pdata[i];
        for (unsigned j = 0; j < warp->ptx_warp_count; j++)
            if (warp->ptx_warps[j].stop == STOP_COMMIT)
                warp->ptx_warps[j].stop = STOP_PAUSED;
        warp_resume(sm, warp, sm->now, STALL_LONG_SCOREBOARD);
    }
    if (count)
        g_ptr_array_remove_range(sm->committing, 0, count);
}

void warp_follow_resolution(Sm *sm, WarpSlot *warp, Cycle at)
{
    if (warp->state == WARP_AWAITING) {
        host_prefetch(warp->cursor);
        warp_offer(warp);
        if (warp->state == WARP_OFFERED)
            scheduler_rethink(warp->scheduler, later(warp->ready, sm->now));
    } else if (warp->state == WARP_DRAINING) {
        warp->free = later(warp->free, at);
        warp_retire(sm, warp);
    }
}
