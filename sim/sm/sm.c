#include "sim/sm/sm.h"

#include "isa/pages.h"
#include "sim/sm/record.h"

Sm *sm_new(const SmPlan *plan, uint32_t id, WriteLog *log)
{
    const Arch *arch = plan->arch;
    const uint32_t share = (plan->warp_slots + arch->sm_schedulers - 1) / arch->sm_schedulers;
    Sm *sm = pages_new(sizeof(Sm));
    sm->plan = plan;
    sm->id = id;
    sm->log = log;
    sm->output = g_string_new(NULL);
    sm->committing = g_ptr_array_new();
    sm->scheduler_count = arch->sm_schedulers;
    sm->slots_each = share;
    sm->warps = pages_new(sizeof(WarpSlot) * sm->scheduler_count * share);
    sm->greedy_within = plan->policy->greedy ? 0 : INT64_MIN;
    for (unsigned i = 0; i < MOST_SCHEDULERS; i++)
        scheduler_init(&sm->schedulers[i], i * share, share);
    for (unsigned i = 0; i < sm->scheduler_count; i++) {
        for (unsigned slot = 0; slot < share; slot++) {
            sm->warps[i * share + slot].scheduler = &sm->schedulers[i];
            sm->warps[i * share + slot].scheduler_index = i;
            sm->warps[i * share + slot].slot = slot;
        }
    }
    icache_init(&sm->icache, plan);
    lsu_init(&sm->lsu, arch, sm->schedulers);
    l1_init(&sm->l1, plan);
    constants_init(&sm->constants, arch);
    /* A miss holds its line from the start, so L1's size bounds the reads in flight. */
    port_init(&sm->port, arch, id, l1_line_count(plan));

    sm->blocks = g_new0(BlockSlot, plan->block_slots);
    for (uint32_t i = 0; i < plan->block_slots; i++)
        *ring_push(&sm->vacancies, Cycle) = 0;
    if (plan->records)
        record_start(sm);
    return sm;
}

void sm_free(Sm *sm)
{
    for (unsigned i = 0; i < sm->scheduler_count * sm->slots_each; i++)
        g_free(sm->warps[i].packed.words);
    for (uint32_t i = 0; i < sm->plan->block_slots; i++)
        if (sm->blocks[i].block)
            sm->plan->source->block_free(sm->blocks[i].block);
    pages_free(sm->waiters.waiters, sm->waiters.capacity * sizeof(Waiter));
    icache_destroy(&sm->icache);
    lsu_destroy(&sm->lsu);
    l1_destroy(&sm->l1);
    constants_destroy(&sm->constants);
    port_destroy(&sm->port);
    pages_free(sm->warps, sizeof(WarpSlot) * sm->scheduler_count * sm->slots_each);
    g_free(sm->blocks);
    g_free(sm->timers.events);
    g_free(sm->vacancies.items);
    g_ptr_array_unref(sm->committing);
    g_string_free(sm->output, true);
    g_clear_error(&sm->fault);
    g_clear_pointer(&sm->recording, recording_free);
    pages_free(sm, sizeof(Sm));
}

void sm_worker_init(SmWorker *worker, const SmPlan *plan, const ExecOptions *options)
{
    worker->source = plan->source;
    worker->executor = plan->source->executor_new(plan->launch, options);
    coalescer_init(&worker->coalescer, plan->arch, plan->program);
    worker->tally = (Tally){0};
    worker->fresh = (PackedTrace){0};
    worker->group_stalls = g_malloc0_n(plan->program->group_count, sizeof *worker->group_stalls);
}

void sm_worker_destroy(SmWorker *worker)
{
    worker->source->executor_free(worker->executor);
    coalescer_destroy(&worker->coalescer);
    g_free(worker->group_stalls);
    g_free(worker->fresh.words);
}
