/* Residency: a block's warps take warp slots and get priorities, and free them as they end. */
#include "sim/sm/blocks.h"

#include "sim/sm/prefetch.h"
#include "sim/sm/record.h"
#include "sim/sm/warps.h"

enum { MOST_SPARES = 16 };    /* so that no thread hoards the blocks that others make */
enum { FIRST_ACCESSES = 16 }; /* until a trace has shown how many words an access takes */

static size_t warp_slots_of(const Sm *sm)
{
    return (size_t)sm->scheduler_count * sm->slots_each;
}

void residents_init(Sm *sm, Pool *pool)
{
    const size_t warps = warp_slots_of(sm), blocks = sm->plan->block_slots;
    g_assert(blocks <= MOST_BLOCK_SLOTS);
    uint8_t *bytes = memset(pool_take(pool, 2 * (warps + blocks)), NO_BLOCK, warps);
    sm->residents = (Residents){.owners = bytes,
                                .numbers = bytes + warps,
                                .by_age = bytes + 2 * warps,
                                .in_use = (bool *)(bytes + 2 * warps + blocks)};
}

uint16_t *rank_by_age(const SmPlan *plan)
{
    const WarpPolicy *policy = plan->policy;
    uint16_t *ranks = g_new(uint16_t, plan->warp_slots);
    for (uint32_t place = 0; place < plan->warp_slots; place++) {
        const unsigned rank = policy->rank(place / plan->occupancy.warps_per_block,
                                           place / plan->arch->sm_schedulers);
        ranks[place] = rank_priority(MIN(policy->greedy + rank, LOWEST_RANK));
    }
    return ranks;
}

BlockSlot *sm_claim_block(Sm *sm)
{
    bool *vacant = memchr(sm->residents.in_use, false, sm->plan->block_slots);
    g_assert(vacant);
    *vacant = true;
    BlockSlot *block = &sm->blocks[vacant - sm->residents.in_use];
    GPtrArray *spares = sm->worker->spare_blocks;
    if (!block->block)
        block->block = spares->len ? g_ptr_array_steal_index_fast(spares, spares->len - 1)
                                   : sm->plan->source->block_new(sm->worker->executor);
    block->sm = sm;
    block->resident = true;
    return block;
}

void hand_back_block(Sm *sm, BlockSlot *block)
{
    const WarpSource *source = sm->plan->source;
    GPtrArray *spares = sm->worker->spare_blocks;
    if (--block->executing == 0 && spares->len < MOST_SPARES && source->is_spent &&
        source->is_spent(block->block))
        g_ptr_array_add(spares, g_steal_pointer(&block->block));
}

/* Warps are dealt round the schedulers, passing over any that is full. */
static WarpSlot *take_warp_slot(Sm *sm, const BlockSlot *block, unsigned number)
{
    Residents *residents = &sm->residents;
    Scheduler *scheduler;
    do {
        scheduler = &sm->schedulers[residents->next_scheduler++];
        residents->next_scheduler *= residents->next_scheduler < sm->scheduler_count;
    } while (scheduler->resident_warps >= sm->slots_each);
    scheduler->resident_warps++;
    const uint8_t *vacant =
        memchr(residents->owners + scheduler->first_warp, NO_BLOCK, sm->slots_each);
    const size_t id = vacant - residents->owners;
    residents->owners[id] = block - sm->blocks;
    residents->numbers[id] = number;
    prefetch_whole_warp(&sm->warps[id]);
    return &sm->warps[id];
}

static void rank_warps(Sm *sm)
{
    const Residents *residents = &sm->residents;
    const uint16_t *ranks[MOST_BLOCK_SLOTS];
    for (size_t age = 0; age < residents->count; age++)
        ranks[residents->by_age[age]] =
            sm->worker->ranks + age * sm->plan->occupancy.warps_per_block;
    const uint8_t *owner = residents->owners, *number = residents->numbers;
    for (Scheduler *own = sm->schedulers; own < sm->schedulers + sm->scheduler_count; own++)
        for (size_t slot = 0, count = sm->slots_each; slot < count; slot++, owner++, number++) {
            if (*owner == NO_BLOCK)
                continue;
            own->rank[slot] = ranks[*owner][*number];
            own->priority[slot] = own->rank[slot] | -(own->priority[slot] == CANNOT_ISSUE);
        }
}

/* It is made of the block's PTX warps from `first` on. */
static void start_warp(Sm *sm, BlockSlot *block, WarpSlot *warp, unsigned first, unsigned ptx_warps,
                       Cycle now)
{
    const Arch *arch = sm->plan->arch;
    const Tick start =
        take_turn(&sm->start_free, now * TICKS_PER_CYCLE, to_ticks(arch->dispatch_warp_cycles));
    warp->free = warp->started = to_cycles(start);
    warp->block = block;
    warp->number = sm->residents.numbers[warp->id];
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
    warp->ptx_warp_count = ptx_warps;
    for (unsigned i = 0; i < ptx_warps; i++) {
        warp->ptx_warps[i] = (PtxWarp){.index = first + i, .stop = STOP_PAUSED};
        block->warps[first + i] = warp;
    }
    host_prefetch(warp->packed.words);
}

void sm_start_block(Sm *sm, BlockSlot *block, Cycle now)
{
    Residents *residents = &sm->residents;
    const uint32_t count = sm->plan->occupancy.warps_per_block, each = warps_in_slot(sm->plan);
    if (!residents->count)
        sm->active_since = later(now, sm->finished);
    residents->by_age[residents->count++] = block - sm->blocks;
    block->holds = block->live_warps = count;
    block->executing =
        (dim3_volume(sm->plan->launch->block) - 1) / code_lanes(sm->plan->program->code) + 1;
    block->runnable = (uint32_t)(((uint64_t)1 << count) - 1);
    block->live_peers = block->peer_count;
    block->started = block->finished = now;
    for (unsigned i = 0; i < sm->scheduler_count; i++)
        if (sm->schedulers[i].resident_warps <
            sm->schedulers[residents->next_scheduler].resident_warps)
            residents->next_scheduler = i;
    WarpSlot *warps[WARP_LANES];
    for (unsigned number = 0; number < count; number++)
        warps[number] = take_warp_slot(sm, block, number);
    rank_warps(sm);
    for (unsigned number = 0; number < count; number++)
        start_warp(sm, block, warps[number], number * each,
                   MIN(each, block->executing - number * each), now);
    for (unsigned number = 0; number < count; number++)
        warp_resume(sm, warps[number], now, STALL_NO_INSTRUCTION);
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
    if (block->block)
        sm->plan->source->take_output(block->block, sm->output);
    sm->finished_blocks++;
    sm->finished = later(sm->finished, block->finished);
    Residents *residents = &sm->residents;
    uint8_t *place = memchr(residents->by_age, (int)(block - sm->blocks), residents->count--);
    memmove(place, place + 1, residents->by_age + residents->count - place);
    if (!residents->count)
        sm->worker->tally.active_cycles += later(sm->finished, sm->active_since) - sm->active_since;
    for (uint32_t i = 0; i < block->peer_count; i++) {
        BlockSlot *peer = block->peers[i];
        peer->finished = later(peer->finished, block->finished);
        if (--peer->live_peers)
            continue;
        peer->sm->residents.in_use[peer - peer->sm->blocks] = false;
        *ring_push(&peer->sm->vacancies, Cycle) = peer->finished;
    }
}

void warp_retire(Sm *sm, WarpSlot *warp)
{
    if (warp->unresolved) {
        warp_park(warp, WARP_DRAINING);
        return;
    }

    const Cycle drained = warp->served > warp->started ? later(warp->served, warp->stored) +
                                                             sm->plan->arch->dispatch_drain_latency
                                                       : 0;
    const Cycle at = later(warp->free, drained);
    if (at > warp->free)
        sm->worker->group_stalls[warp->group->index][STALL_DRAIN] += at - warp->free;
    warp_park(warp, WARP_VACANT);
    warp->reason = 0;
    warp->also_waits = 0;
    warp->scheduler->resident_warps--;
    sm->residents.owners[warp->id] = NO_BLOCK;
    sm->worker->tally.warp_cycles += at - warp->started;
    block_release(warp->block, at);
}
