#include "sim/sm/lsu.h"

void lsu_init(Lsu *lsu, const Arch *arch, Scheduler *schedulers)
{
    *lsu = (Lsu){
        .arch = arch, .schedulers = schedulers, .l1_pipe = arch->shared_carve_outs.count == 0};
    g_assert(MAX(arch->lsu_queue, arch->lsu_shared_queue) <= LONGEST_LSU_QUEUE);
    lsu->result_cycles = arch->lsu_result_cycles;
    lsu->release_latency = arch->lsu_release_latency;
    lsu->shared_latency = lsu_hit_latency(arch, ROUTE_SHARED);
    lsu->shared_queue.last = arch->lsu_shared_queue - 1;
    for (unsigned i = 0; i < arch->sm_schedulers; i++) {
        lsu->queues[i].entries.last = arch->lsu_queue - 1;
        schedulers[i].lsu_queue = &lsu->queues[i];
    }
}

void lsu_set_global_gates(Lsu *lsu, Cycle now)
{
    lsu->global_delay = lsu->credits_at == NEVER ? GATE_CLOSED : 0;
    const Cycle opens = now + lsu->global_delay;
    for (unsigned i = 0; i < lsu->arch->sm_schedulers; i++) {
        Scheduler *scheduler = &lsu->schedulers[i];
        scheduler->gates[GATE_GLOBAL] =
            (uint32_t)(opens + gate_wait(scheduler, GATE_SHARED, opens));
        if (scheduler->next != NO_CHOICE)
            scheduler_rethink(scheduler, now);
    }
}
