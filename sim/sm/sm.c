#include "sim/sm/sm.h"

#include "sim/sm/record.h"

Sm *sm_new(const SmPlan *plan, uint32_t id, WriteLog *log, Pool *pool)
{
    const Arch *arch = plan->arch;
    const uint32_t share = (plan->warp_slots + arch->sm_schedulers - 1) / arch->sm_schedulers;
    Sm *sm = pool_take(pool, sizeof(Sm));
    sm->plan = plan;
    sm->id = id;
    sm->log = log;
    sm->local_span = ((uint64_t)code_function(plan->program->code, 0)->frame_bytes + 7) / 4 *
                     LINE_BYTES * WAVE_WARPS;
    sm->output = g_string_new(NULL);
    sm->committing = g_ptr_array_new();
    sm->scheduler_count = arch->sm_schedulers;
    sm->slots_each = share;
    sm->warps = pool_take(pool, sizeof(WarpSlot) * sm->scheduler_count * share);
    for (unsigned i = 0; i < MOST_SCHEDULERS; i++)
        scheduler_init(&sm->schedulers[i], i * share, share);
    for (unsigned i = 0; i < sm->scheduler_count; i++) {
        for (unsigned slot = 0; slot < share; slot++) {
            sm->warps[i * share + slot].scheduler = &sm->schedulers[i];
            sm->warps[i * share + slot].scheduler_index = i;
            sm->warps[i * share + slot].slot = slot;
            sm->warps[i * share + slot].id = i * share + slot;
        }
    }
    icache_init(&sm->icache, plan);
    lsu_init(&sm->lsu, arch, sm->schedulers);
    l1_init(&sm->l1, plan, pool);
    /* A miss holds its line from the start, so L1's size bounds the reads in flight. */
    port_init(&sm->port, arch, id, l1_line_count(plan));

    sm->blocks = pool_take(pool, sizeof(BlockSlot) * plan->block_slots);
    residents_init(sm, pool);
    for (uint32_t i = 0; i < plan->block_slots; i++)
        *ring_push(&sm->vacancies, Cycle) = 0;
    if (plan->records)
        record_start(sm);
    return sm;
}

void sm_free(Sm *sm)
{
    for (uint32_t i = 0; i < sm->plan->block_slots; i++)
        if (sm->blocks[i].block)
            sm->plan->source->block_free(sm->blocks[i].block);
    g_free(sm->waiters.ring.items);
    icache_destroy(&sm->icache);
    constants_destroy(&sm->constants);
    port_destroy(&sm->port);
    g_free(sm->timers.events);
    g_free(sm->vacancies.items);
    g_ptr_array_unref(sm->committing);
    g_string_free(sm->output, true);
    g_clear_error(&sm->fault);
    g_clear_pointer(&sm->recording, recording_free);
}

void sm_worker_init(SmWorker *worker, const SmPlan *plan, const ExecOptions *options)
{
    worker->source = plan->source;
    worker->executor = plan->source->executor_new(plan->launch, options);
    coalescer_init(&worker->coalescer, plan->arch, plan->program);
    worker->tally = (Tally){0};
    worker->sorter = (ArrivalSorter){0};
    worker->pool = (Pool){0};
    worker->ranks = rank_by_age(plan);
    worker->spare_blocks = g_ptr_array_new_with_free_func((GDestroyNotify)plan->source->block_free);
    worker->group_waits = g_new0(GroupWaits, plan->program->group_count);
    worker->bank_table = bank_table_new(plan->program->bank_kinds);
    worker->group_stalls = g_malloc0_n(plan->program->group_count, sizeof *worker->group_stalls);
}

void sm_worker_destroy(SmWorker *worker)
{
    g_ptr_array_unref(worker->spare_blocks);
    g_free(worker->ranks);
    worker->source->executor_free(worker->executor);
    coalescer_destroy(&worker->coalescer);
    g_free(worker->group_waits);
    g_free(worker->group_stalls);
    g_free(worker->bank_table);
    arrival_sorter_destroy(&worker->sorter);
    pool_clear(&worker->pool);
}
