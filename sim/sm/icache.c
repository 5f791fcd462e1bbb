#include "sim/sm/icache.h"

void icache_init(InstructionCache *cache, const SmPlan *plan)
{
    const Fetching *fetching = &plan->fetching;
    const uint32_t size = plan->program->instructions;
    *cache = (InstructionCache){.fetches = g_new0(Fetch, plan->program->run_count)};
    if (!is_code_resident(plan))
        cache->fetched = MAX(fetching->sm_instructions, fetching->group_instructions);
    for (unsigned i = 0; i < MOST_SCHEDULERS; i++)
        cache->near_fetched[i] = size < fetching->near_instructions ? 0 : size;
}

void icache_destroy(InstructionCache *cache)
{
    g_free(cache->fetches);
}

Cycle icache_fetch(InstructionCache *cache, const SmPlan *plan, unsigned scheduler, uint32_t index,
                   uint32_t skipped, Cycle now)
{
    const Arch *arch = plan->arch;
    Fetch *fetch = &cache->fetches[index];
    /* What was fetched beyond the jump takes room and time too. */
    const uint32_t instructions =
        plan->program->runs[index].instructions + MIN(skipped, arch->fetch_ahead);
    fetch->near_stamps[scheduler] = cache->near_fetched[scheduler];
    cache->near_fetched[scheduler] += instructions;

    const uint64_t age = cache->fetched - fetch->stamp;
    if (age >= plan->fetching.sm_instructions) {
        const Tick each = fetch_time(plan, age);
        const Tick start = take_turn(&cache->free, now * TICKS_PER_CYCLE, instructions * each);
        const Cycle first_line = skipped ? to_cycles(LINE_INSTRUCTIONS * each) : 0;
        fetch->stamp = cache->fetched;
        fetch->ready = later(to_cycles(start), now + first_line);
        cache->fetched += instructions;
    }
    return later(fetch->ready, now) + (skipped ? arch->fetch_jump_latency : 0);
}
