/* Residency: a block's warps take warp slots and get priorities, and free them as they end. */
#include "sim/sm/blocks.h"

#include "sim/sm/record.h"
#include "sim/sm/warps.h"

enum { FIRST_ACCESSES = 16 }; /* until a trace has shown how many words an access takes */

/* Peers may still reach a block that has ended. */
static bool is_in_use(const BlockSlot *block)
{
    return block->resident || block->live_peers;
}

BlockSlot *sm_claim_block(Sm *sm)
{
    BlockSlot *block = sm->blocks;
    while (is_in_use(block))
        block++;
    g_assert(block < sm->blocks + sm->plan->block_slots);
    if (!block->block)
        block->block = sm->plan->source->block_new(sm->worker->executor);
    block->sm = sm;
    block->resident = true;
    return block;
}

/* Warps are dealt round the schedulers, passing over any that is full. */
static WarpSlot *take_warp_slot(Sm *sm)
{
    unsigned scheduler = sm->next_scheduler;
    while (sm->schedulers[scheduler].resident_warps >= sm->slots_each)
        scheduler = (scheduler + 1) % sm->scheduler_count;
    sm->next_scheduler = (scheduler + 1) % sm->scheduler_count;
    sm->schedulers[scheduler].resident_warps++;
    WarpSlot *warp = &sm->warps[(size_t)scheduler * sm->slots_each];
    while (warp->state != WARP_VACANT)
        warp++;
    return warp;
}

static void rank_warps(Sm *sm)
{
    const WarpPolicy *policy = sm->plan->policy;
    for (uint32_t i = 0; i < sm->plan->block_slots; i++) {
        BlockSlot *block = &sm->blocks[i];
        block->age = 0;
        for (uint32_t j = 0; block->resident && j < sm->plan->block_slots; j++)
            block->age += sm->blocks[j].resident && sm->blocks[j].serial < block->serial;
    }
    const uint32_t each = sm->plan->occupancy.warps_per_block;
    for (WarpSlot *warp = sm->warps;
         warp < sm->warps + (size_t)sm->scheduler_count * sm->slots_each; warp++) {
        if (warp->state == WARP_VACANT)
            continue;
        const unsigned age = (warp->block->age * each + warp->number) / sm->scheduler_count;
        const unsigned rank = policy->greedy + policy->rank(warp->block->age, age);
        warp->priority = rank_priority(MIN(rank, LOWEST_RANK));
        if (warp->state == WARP_OFFERED)
            warp->scheduler->priority[warp->slot] = warp->priority;
    }
}

static void start_warp(Sm *sm, BlockSlot *block, unsigned number, Cycle now)
{
    const Arch *arch = sm->plan->arch;
    const unsigned ptx_warps = warps_in_slot(sm->plan);
    const unsigned total =
        (dim3_volume(sm->plan->launch->block) - 1) / code_lanes(sm->plan->program->code) + 1;
    WarpSlot *warp = take_warp_slot(sm);
    const Tick start =
        take_turn(&sm->start_free, now * TICKS_PER_CYCLE, to_ticks(arch->dispatch_warp_cycles));
    warp->free = warp->started = to_cycles(start);
    warp->block = block;
    warp->number = number;
    warp->state = WARP_BLOCKED;
    warp->timeouts = 0;
    warp->packed.length = 0;
    warp->packed.follows_pc = 0;
    if (!warp->packed.enough_accesses)
        warp->packed.enough_accesses = FIRST_ACCESSES;
    warp->packed.lanes = UINT32_MAX;
    warp->packed.unplaced = 0;
    warp->packed.exit = (RunExit){0};
    warp->packed.exec = 0;
    warp->ptx_warp_count = MIN(ptx_warps, total - number * ptx_warps);
    for (unsigned i = 0; i < warp->ptx_warp_count; i++) {
        warp->ptx_warps[i] = (PtxWarp){.index = number * ptx_warps + i, .stop = STOP_PAUSED};
        block->warps[number * ptx_warps + i] = warp;
    }
}

void sm_start_block(Sm *sm, BlockSlot *block, Cycle now)
{
    const uint32_t count = sm->plan->occupancy.warps_per_block;
    if (sm->resident_blocks++ == 0)
        sm->active_since = later(now, sm->finished);
    block->serial = sm->started_blocks++;
    block->holds = block->live_warps = count;
    block->runnable = (uint32_t)(((uint64_t)1 << count) - 1);
    block->live_peers = block->peer_count;
    block->started = block->finished = now;
    for (unsigned i = 0; i < sm->scheduler_count; i++)
        if (sm->schedulers[i].resident_warps < sm->schedulers[sm->next_scheduler].resident_warps)
            sm->next_scheduler = i;
    for (unsigned number = 0; number < count; number++)
        start_warp(sm, block, number, now);
    rank_warps(sm);
    const unsigned ptx_warps = warps_in_slot(sm->plan);
    for (unsigned number = 0; number < count; number++)
        warp_resume(sm, block->warps[(size_t)number * ptx_warps], now, STALL_NO_INSTRUCTION);
}

void block_release(BlockSlot *block, Cycle at)
{
    Sm *sm = block->sm;
    block->finished = later(block->finished, at);
    if (--block->holds)
        return;
    block->resident = false;
    if (sm->recording)
        record_block_end(block);
    sm->plan->source->take_output(block->block, sm->output);
    sm->finished_blocks++;
    sm->finished = later(sm->finished, block->finished);
    if (--sm->resident_blocks == 0)
        sm->worker->tally.active_cycles += later(sm->finished, sm->active_since) - sm->active_since;
    for (uint32_t i = 0; i < block->peer_count; i++) {
        BlockSlot *peer = block->peers[i];
        peer->finished = later(peer->finished, block->finished);
        if (--peer->live_peers == 0)
            *ring_push(&peer->sm->vacancies, Cycle) = peer->finished;
    }
}

void warp_retire(Sm *sm, WarpSlot *warp)
{
    if (warp->unresolved) {
        warp_park(warp, WARP_DRAINING);
        return;
    }

    const Cycle drained =
        warp->served > warp->started ? warp->served + sm->plan->arch->dispatch_drain_latency : 0;
    const Cycle at = later(warp->free, drained);
    if (at > warp->free)
        sm->worker->group_stalls[warp->group - sm->plan->program->groups][STALL_DRAIN] +=
            at - warp->free;
    warp_park(warp, WARP_VACANT);
    warp->reason = 0;
    warp->also_waits = 0;
    warp->scheduler->resident_warps--;
    sm->worker->tally.warp_cycles += at - warp->started;
    block_release(warp->block, at);
}
