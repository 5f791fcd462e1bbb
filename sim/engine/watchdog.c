#include "sim/engine/watchdog.h"

#include "isa/exec/stuck.h"

/* Trials come ever more rarely, so that they take a small share of any launch. */
enum {
    WINDOWS_BETWEEN_LOOKS = 256,
    FIRST_TRIAL = 1 << 18,
    TRIAL_SHARE = 256,
    LEAST_BUDGET = 1 << 15
};

/* Those that the executor is not through with; `count` is of all. */
static GPtrArray *resident_blocks(const Engine *engine, uint64_t *count)
{
    GPtrArray *blocks = g_ptr_array_new();
    for (uint32_t i = 0; i < engine->cluster_count; i++)
        for (uint32_t j = 0; j < engine->clusters[i].count; j++)
            for (uint32_t k = 0; k < engine->plan->block_slots; k++) {
                const BlockSlot *slot = &engine->clusters[i].sms[j]->blocks[k];
                *count += slot->resident;
                if (slot->resident && slot->block)
                    g_ptr_array_add(blocks, slot->block);
            }
    return blocks;
}

bool engine_watch(Engine *engine, GError **error)
{
    Watchdog *dog = &engine->watchdog;
    if (++dog->windows % WINDOWS_BETWEEN_LOOKS)
        return true;
    const uint64_t issued = engine_issued_slots(engine);
    const uint64_t moves = engine->dispatcher.next + engine_finished_blocks(engine);
    if (moves != dog->moves) {
        dog->moves = moves;
        dog->issued_then = issued;
        return true;
    }
    const Launch *launch = engine->plan->launch;
    const uint64_t since = issued - dog->issued_then;
    if (since < FIRST_TRIAL)
        return true;
    uint64_t resident = 0;
    g_autoptr(GPtrArray) blocks = resident_blocks(engine, &resident);
    const uint64_t warps = resident * engine->plan->occupancy.warps_per_block;
    if (patience_is_out(launch, &dog->options, since, warps, error))
        return false;
    /* One that is sure to end makes room for another, which may be what the rest wait for. */
    if (since < 2 * dog->last_trial || blocks->len < resident)
        return true;
    dog->last_trial = since;
    if (!blocks_are_stuck(launch, &dog->options, (Block *const *)blocks->pdata, blocks->len,
                          later(since / TRIAL_SHARE, LEAST_BUDGET)))
        return true;
    g_propagate_error(error,
                      block_explain_stuck(launch, blocks->pdata[0],
                                          engine->dispatcher.total - engine->dispatcher.next));
    return false;
}
