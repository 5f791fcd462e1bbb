/* A kernel whose only ordered instruction is __syncthreads() gives the same values whenever its
 * warps run. So a block is executed across many barriers at once, while its registers are in the
 * host's cache, and timing models the barrier itself. A warp's packed trace is then a row of
 * segments, each after a word that gives its length or says that the warp waits at a barrier. */
#include "sim/sm/run_ahead.h"

#include "sim/sm/blocks.h"
#include "sim/sm/prefetch.h"
#include "sim/sm/warps.h"

enum { AT_BARRIER = 0 }; /* in place of a length */

static bool is_whole_block_barrier(const Inst *inst)
{
    return inst->op == OP_BAR && inst->mode == BARRIER_SYNC &&
           inst->src[1].kind == OPERAND_IMMEDIATE && inst->src[1].value == 0;
}

void plan_running_ahead(SmPlan *plan)
{
    const Code *code = plan->program->code;
    bool barriers = false, others = dim3_volume(plan->launch->cluster) > 1;
    for (uint32_t pc = 0; pc < code->insts->len; pc++) {
        const Inst *inst = code_inst(code, pc);
        if (inst_traits(inst) & TRAIT_ORDERED)
            *(is_whole_block_barrier(inst) ? &barriers : &others) = true;
    }
    plan->is_unordered = !barriers && !others;
    plan->blocks_run_ahead = barriers && !others && warps_in_slot(plan) == 1;
}

/* Drops the words that the warp has issued, and reserves `more`. */
static inline void reserve_words(Sm *sm, WarpSlot *warp, uint32_t more)
{
    PackedTrace *packed = &warp->packed;
    if (warp->cursor == packed->words && packed->length &&
        packed->length + more <= packed->capacity)
        return;
    const size_t issued = packed->length ? warp->cursor - packed->words : 0;
    const size_t in_segment = packed->length ? warp->end - warp->cursor : 0;
    packed->length -= issued;
    if (issued)
        memmove(packed->words, warp->cursor, packed->length * sizeof(uint32_t));
    if (packed->length + more > packed->capacity)
        warp_grow_trace(sm, warp, MAX(packed->length + more, PACKED_WORDS) * 5 / 4);
    warp->cursor = packed->words;
    warp->end = packed->words + in_segment;
}

static void append(Sm *sm, WarpSlot *warp, uint32_t *segment)
{
    Coalescer *coalescer = &sm->worker->coalescer;
    PackedTrace *packed = &warp->packed;
    const Trace *traces[WAVE_WARPS] = {sm->worker->traces, sm->worker->traces->upper};
    const uint32_t length =
        coalesce_words(coalescer, traces, traces[1] ? 2 : 1, local_base(sm, warp), packed);
    reserve_words(sm, warp, length + 2);
    if (!length)
        return;
    if (*segment == NO_TARGET) {
        *segment = packed->length++;
        packed->words[*segment] = 0;
    }
    memcpy(packed->words + packed->length, coalescer->words, length * sizeof(uint32_t));
    packed->words[*segment] += length;
    packed->length += length;
}

/* Runs a warp to its next barrier, or until its packed trace is full. */
static void run_to_barrier(Sm *sm, WarpSlot *warp)
{
    SmWorker *worker = sm->worker;
    BlockSlot *block = warp->block;
    PtxWarp *ptx_warp = &warp->ptx_warps[0];
    Trace *trace = &worker->traces[0];
    uint32_t segment = NO_TARGET, woken = 0;
    host_prefetch_bytes(warp->packed.words + warp->packed.length, PACKED_AHEAD);
    do {
        trace->enough_accesses = warp->packed.enough_accesses;
        bool arrives = ptx_warp->stop == STOP_ORDERED;
        if (arrives)
            worker->source->step(worker->executor, block->block, ptx_warp->index, sm->now, trace);
        else if (worker->source->run_through)
            arrives =
                worker->source->run_through(worker->executor, block->block, ptx_warp->index, trace);
        else
            worker->source->run(worker->executor, block->block, ptx_warp->index, trace);
        note_stop(sm, ptx_warp, trace);
        append(sm, warp, &segment);
        if (arrives) /* even a lone warp waits, and does so between segments */
            segment = NO_TARGET;
        woken = worker->source->take_woken(block->block);
    } while (!woken && (ptx_warp->stop == STOP_ORDERED ||
                        (ptx_warp->stop == STOP_PAUSED && warp->packed.length < PACKED_WORDS)));

    if (woken || ptx_warp->stop == STOP_BLOCKED)
        warp->packed.words[warp->packed.length++] = AT_BARRIER;
    if (ptx_warp->stop == STOP_BLOCKED || ptx_warp->stop == STOP_EXITED)
        block->runnable &= ~(1U << ptx_warp->index);
    if (ptx_warp->stop == STOP_EXITED) {
        worker->source->leave(block->block, ptx_warp->index);
        woken |= worker->source->take_woken(block->block);
        hand_back_block(sm, block);
    }
    block->runnable |= woken;
}

static void run_block_ahead(Sm *sm, BlockSlot *block)
{
    for (uint32_t full = 0; block->runnable & ~full && !sm->fault;) {
        const unsigned index = __builtin_ctz(block->runnable & ~full);
        WarpSlot *warp = block->warps[index];
        reserve_words(sm, warp, 1);
        if (warp->packed.length >= PACKED_WORDS)
            full |= 1U << index;
        else
            run_to_barrier(sm, warp);
    }
}

/* Lets the waiting warps go on if no other is still to come. */
static void release_if_complete(Sm *sm, BlockSlot *block, Cycle at)
{
    if ((uint32_t)__builtin_popcount(block->waiting) < block->live_warps)
        return;
    const uint32_t waiting = block->waiting;
    block->waiting = 0;
    for (uint32_t left = waiting; left; left &= left - 1)
        prefetch_warp(block->warps[__builtin_ctz(left)]);
    for (uint32_t left = waiting; left; left &= left - 1)
        host_prefetch_bytes(block->warps[__builtin_ctz(left)]->end, PACKED_AHEAD);
    for (uint32_t left = waiting; left; left &= left - 1) {
        WarpSlot *warp = block->warps[__builtin_ctz(left)];
        warp->released = later(warp->released, at);
        if (warp->state == WARP_BLOCKED) {
            warp_refill(sm, warp);
            scheduler_rethink(warp->scheduler, at);
        }
    }
}

static bool has_segment(const WarpSlot *warp)
{
    return warp->packed.length && warp->end != warp->packed.words + warp->packed.length;
}

void arrive_ahead(Sm *sm, WarpSlot *warp, Cycle release)
{
    if (warp->cursor != warp->end || !has_segment(warp) || *warp->end != AT_BARRIER)
        return; /* only some of its lanes */
    warp->cursor = ++warp->end;
    warp->block->waiting |= 1U << warp->number;
    release_if_complete(sm, warp->block, release);
}

void refill_from_block(Sm *sm, WarpSlot *warp)
{
    BlockSlot *block = warp->block;
    const unsigned latency = sm->plan->arch->barrier_latency;
    if (block->waiting >> warp->number & 1) {
        warp_park(warp, WARP_BLOCKED);
        return;
    }
    if (!has_segment(warp) && warp->ptx_warps[0].stop != STOP_EXITED)
        run_block_ahead(sm, block);
    if (has_segment(warp)) {
        const uint32_t length = *warp->end;
        warp->cursor = warp->end + 1;
        warp->end = warp->cursor + length;
        if (length != AT_BARRIER) {
            warp_enter_next(sm, warp);
            warp_offer(warp);
            return;
        }
        warp_park(warp, WARP_BLOCKED);
        block->waiting |= 1U << warp->number;
        release_if_complete(sm, block, block->barrier_at + latency);
    } else if (warp->ptx_warps[0].stop == STOP_EXITED) {
        block->live_warps--;
        release_if_complete(sm, block, warp->free + latency);
        warp_retire(sm, warp);
    } else {
        warp_park(warp, WARP_BLOCKED); /* a fault, or a deadlock */
    }
}
