/* The dispatch loop. */
#include "isa/exec/executor.h"

#include "isa/exec/check/check.h"
#include "isa/pages.h"

#include <string.h>

enum { COLD_BATCHES = 512, FETCHED_BYTES = 255 * ROW_BYTES };

Executor *executor_new(const Launch *launch, const ExecOptions *options)
{
    Executor *executor = g_new0(Executor, 1);
    executor->launch = launch;
    executor->options = *options;
    executor->batch = 2; /* so that no pattern seems just used */
    executor->executable = executable_new(launch, &executor->options, &executor->error);
    executor->runs = executor->executable ? executor->executable->runs : NULL;
    executor->patterns = pages_new(sizeof(Patterns));
    executor->patterns->idle.traced.serial = ++executor->patterns->serial;
    for (unsigned i = 0; i < 2; i++) {
        executor->async[i] = g_array_new(false, false, sizeof(TraceAsync));
        executor->ranges[i] = g_ptr_array_new_with_free_func(g_free);
    }
    return executor;
}

void executor_free(Executor *executor)
{
    if (!executor)
        return;
    for (unsigned i = 0; i < 2; i++) {
        g_array_unref(executor->async[i]);
        g_ptr_array_unref(executor->ranges[i]);
    }
    pages_free(executor->patterns, sizeof(Patterns));
    executable_free(executor->executable);
    arena_unref(executor->arena);
    global_uses_free(executor->global_uses);
    g_clear_error(&executor->error);
    g_free(executor);
}

GError *executor_take_error(Executor *executor)
{
    return g_steal_pointer(&executor->error);
}

void warp_trace_async(Warp *warp, const TraceAsync *async)
{
    Executor *executor = warp->executor;
    GArray *list = executor->async[executor->batch % 2];
    GPtrArray *ranges = executor->ranges[executor->batch % 2];
    if (!executor->trace->async_count++) {
        g_array_set_size(list, 0);
        g_ptr_array_set_size(ranges, 0);
    }
    TraceAsync copy = *async;
    void *kept = g_memdup2(async->ranges, async->range_count * sizeof(ByteRange));
    copy.ranges = kept;
    g_ptr_array_add(ranges, kept);
    g_array_append_val(list, copy);
    executor->trace->async = (const TraceAsync *)(void *)list->data;
}

/* Registers are cleared at a warp's first batch, which is about to touch them anyway. */
static void clear_registers(const Executable *executable, Warp *warp)
{
    const WarpLayout *layout = &executable->layout;
    memset((char *)warp + layout->predicates, 0, (size_t)(layout->sink - layout->predicates));
}

/* Under timing, other SMs push a block out of the host's caches between its turns. Its warps then
 * come one after another, so each can fetch for those that follow. */
static void prefetch_warps(Executor *executor, Block *block)
{
    const bool cold = executor->batch - block->last_batch > COLD_BATCHES;
    block->last_batch = executor->batch;
    if (!cold)
        return;
    block->fetched_warps = 0;
    for (unsigned index = 0; index < block->warp_count; index++) {
        __builtin_prefetch(block_warp(block, index), 1);
        __builtin_prefetch(block_warp(block, index)->groups, 1);
    }
}

static void prefetch_registers(const Executable *executable, Block *block, unsigned index)
{
    if (index >= block->warp_count || block->fetched_warps >> index & 1)
        return;
    block->fetched_warps |= 1U << index;
    const char *warp = (const char *)block_warp(block, index);
    const OperandRef end =
        MIN(executable->layout.local, executable->layout.registers + FETCHED_BYTES);
    for (OperandRef ref = executable->layout.predicates; ref < end; ref += ROW_BYTES) {
        __builtin_prefetch(warp + ref, 0, 2);
        __builtin_prefetch(warp + ref + ROW_BYTES / 2, 0, 2);
    }
}

/* NULL if the launch cannot go on. */
static Warp *begin_batch(Executor *executor, Block *block, unsigned index, Trace *trace)
{
    trace->run_count = trace->access_count = trace->async_count = trace->sleep_ns = 0;
    trace->guard_count = trace->matches = trace->match_values = 0;
    trace->stop = STOP_FAULT;
    trace->upper = NULL;
    if (G_UNLIKELY(!executor->runs))
        return NULL;
    if (block->log)
        prefetch_warps(executor, block);
    Warp *warp = block_warp(block, index);
    warp->executor = executor;
    warp->to_constants = (intptr_t)executor->executable->constants - (intptr_t)warp;
    warp->next_access = trace->accesses;
    executor->trace = trace;
    patterns_begin_batch(executor->patterns, ++executor->batch);
    if (G_UNLIKELY(!(block->started_warps >> index & 1))) {
        block->started_warps |= 1U << index;
        clear_registers(executor->executable, warp);
    }
    return warp;
}

uint64_t executor_instructions(const Executor *executor)
{
    return executor->instructions;
}

char *exec_stop_cause(const ExecOptions *options, uint64_t instructions)
{
    if (options->interrupted && __atomic_load_n(options->interrupted, __ATOMIC_RELAXED))
        return g_strdup("was interrupted");
    if (!options->max_instructions || instructions <= options->max_instructions)
        return NULL;
    return g_strdup_printf("passed the limit of %" G_GUINT64_FORMAT " warp instructions",
                           options->max_instructions);
}

static bool must_stop(Executor *executor, const Block *block)
{
    char *cause = exec_stop_cause(&executor->options, executor->instructions);
    if (G_LIKELY(!cause))
        return false;
    executor->error = block_explain_stop(block, cause);
    g_free(cause);
    return true;
}

static Stop choose_stop(Executor *executor, Warp *warp)
{
    if (G_UNLIKELY(executor->error || must_stop(executor, warp->block)))
        return STOP_FAULT;
    if (G_UNLIKELY(executor->awaits_commit)) {
        executor->awaits_commit = false;
        return STOP_COMMIT;
    }
    if (warp->lanes || warp_schedule(warp)) {
        const ActionRun *run = &executor->runs[warp->pc];
        return run->ordered && !(run->is_join && warp->reconvergence_count) ? STOP_ORDERED
                                                                            : STOP_PAUSED;
    }
    if (!warp->live)
        return !warp->block->tensor || tensor_may_exit(warp) ? STOP_EXITED : STOP_FAULT;
    warp->block->sleeping_warps |= 1U << warp->index;
    return warp_is_suspended(warp) ? STOP_SUSPENDED : STOP_BLOCKED;
}

static void end_batch(Executor *executor, Warp *warp, Trace *trace, Stop stop)
{
    trace->access_count = (uint32_t)(warp->next_access - trace->accesses);
    if (G_UNLIKELY(stop == STOP_FAULT)) /* its last run is not whole */
        trace->run_count = trace->access_count = trace->async_count = trace->guard_count = 0;
    trace->stop = stop;
    trace->next_pc = MIN(warp->pc, executor->launch->code->insts->len - 1);
}

/* A group that waits in the middle of a run has all of the run traced now, and none later. */
static const Action *resolve_stall(Executor *executor, Warp *warp, const ActionRun *run)
{
    const Action *check = g_steal_pointer(&executor->stalled);
    const Action *next = check ? gather_members(check, warp) : NULL;
    if (check && !next)
        for (uint32_t pc = check->pc; pc < run->next; pc++)
            trace_idle_accesses(warp, code_inst(executor->launch->code, pc));
    return next;
}

/* False if the lanes did not reach the end. */
ALWAYS_INLINE bool run_actions(Executor *executor, Warp *warp, const ActionRun *run)
{
    uint32_t lanes = warp->lanes;
    const Action *action = run->first, *end = run->end;
    if (G_LIKELY(lanes == ALL_LANES)) {
        while (action && action != end)
            action = action->handler(action, warp, ALL_LANES);
        if (G_UNLIKELY(!action) && !(action = resolve_stall(executor, warp, run)))
            return false;
        lanes = warp->lanes;
    }
    while (action != end) {
        const bool widens = G_UNLIKELY(run->writes_all_lanes && lanes != ALL_LANES) &&
                            inst_writes_all_lanes(action_inst(action, warp));
        action = action->handler(action, warp, widens ? ALL_LANES : lanes);
        if (G_UNLIKELY(!action)) {
            if (!(action = resolve_stall(executor, warp, run)))
                return false;
            lanes = warp->lanes;
        }
    }
    return true;
}

ALWAYS_INLINE void end_run(Warp *warp, const ActionRun *run)
{
    warp->pc = run->next;
    if (run->ending == END_FALLS)
        return;
    const uint32_t taken = warp->lanes & (predicate_read(warp, run->guard) ^ run->guard_flip);
    trace_guard(warp->executor->trace, run->next - 1, warp->lanes, taken);
    if (!taken)
        return;
    if (G_LIKELY(run->ending == END_BRANCHES)) {
        if (G_LIKELY(taken == warp->lanes))
            warp->pc = run->target;
        else
            warp_diverge(warp, taken, run);
    } else if (run->ending == END_EXITS) {
        warp_exit_lanes(warp, taken);
    } else if (run->ending == END_CONVERGES) {
        if (taken != warp->live)
            warp_converge(warp, run->next - 1, taken);
    } else if (run->ending == END_JUMPS) {
        warp_jump(warp, run->next - 1, taken);
    } else if (run->ending == END_YIELDS) {
        warp_give_way(warp);
    } else if (run->ending == END_CALLS) {
        warp_call(warp, run->next - 1, taken);
    } else {
        warp_return(warp, run->next - 1, taken);
    }
}

static void step(Executor *executor, Warp *warp, Trace *trace)
{
    const ActionRun *run = &executor->runs[warp->pc];
    g_assert(run->ordered && warp->lanes);
    trace->spin_weight = run->spin_weight;
    executor->instructions++;
    const TraceRun traced = trace->runs[trace->run_count++] = (TraceRun){warp->pc, warp->lanes};
    /* Machine code says itself where it yields. */
    const bool spins = warp->group_count && run->spin_weight &&
                       !executor->launch->code->is_machine_code && warp_spins(warp, run);
    if (run_actions(executor, warp, run))
        warp->pc = run->next;
    const Surroundings *around = executor->launch->surroundings;
    if (around && around->idle)
        warp_note_poll(warp, traced);
    if (spins)
        warp_yield(warp);
}

/* Returns whether it has gone on through an ordered instruction, which it does if `steps`. */
static bool run_batch(Executor *executor, Block *block, unsigned index, Trace *trace, bool steps)
{
    Warp *warp = begin_batch(executor, block, index, trace);
    if (!warp)
        return false;
    if (block->log) {
        prefetch_registers(executor->executable, block, index);
        prefetch_registers(executor->executable, block, index + 1);
    }
    if (block->sleeping_warps >> index & 1)
        warp_time_out(warp);
    block->sleeping_warps &= ~(1U << index);
    block->woken_warps &= ~(1U << index);

    bool at_ordered = false;
    unsigned free_accesses = TRACE_ACCESSES;
    const unsigned reserved_accesses =
        trace->enough_accesses ? free_accesses - MIN(trace->enough_accesses, free_accesses) : 0;
    while (trace->run_count < TRACE_RUNS && !executor->error) {
        if (!warp->lanes && !warp_schedule(warp))
            break;
        const ActionRun *run = &executor->runs[warp->pc];
        if (warp->reconvergence_count && run->is_join && warp_reconverge(warp))
            continue;
        if ((at_ordered = run->ordered) || run->accesses > free_accesses ||
            free_accesses <= reserved_accesses)
            break;
        free_accesses -= run->accesses;
        executor->instructions += run->next - warp->pc;
        TraceAccess *accesses = warp->next_access;
        if (G_LIKELY(run->leads))
            trace->runs[trace->run_count++] = (TraceRun){warp->pc, warp->lanes};
        const bool finished = run_actions(executor, warp, run);
        if (G_UNLIKELY(!run->leads))
            warp->next_access = accesses;
        if (finished)
            end_run(warp, run);
    }
    const bool stepped = steps && at_ordered;
    if (stepped)
        step(executor, warp, trace);
    const Stop stop = choose_stop(executor, warp);
    end_batch(executor, warp, trace,
              stop == STOP_PAUSED && at_ordered && !stepped ? STOP_ORDERED : stop);
    return stepped;
}

void warp_run(Executor *executor, Block *block, unsigned index, Trace *trace)
{
    run_batch(executor, block, index, trace, false);
}

bool warp_run_through(Executor *executor, Block *block, unsigned index, Trace *trace)
{
    return run_batch(executor, block, index, trace, true);
}

void warp_step(Executor *executor, Block *block, unsigned index, uint64_t clock, Trace *trace)
{
    Warp *warp = begin_batch(executor, block, index, trace);
    if (!warp)
        return;
    executor->clock = clock;
    step(executor, warp, trace);
    end_batch(executor, warp, trace, choose_stop(executor, warp));
}
