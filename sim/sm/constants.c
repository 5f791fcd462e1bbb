#include "sim/sm/constants.h"

#include "sim/sm/sm.h"

static void lines_destroy(ConstantLines *lines)
{
    cache_destroy(&lines->cache);
    g_free(lines->filled);
}

void constants_destroy(ConstantCache *constants)
{
    lines_destroy(&constants->indexed);
    for (unsigned i = 0; i < MOST_SCHEDULERS; i++)
        lines_destroy(&constants->uniform[i]);
    g_free(constants->serials);
}

/* Most kernels have no constants but their parameters, so a cache is made when it is first used. */
static ConstantLines *made(ConstantLines *lines, const Arch *arch, unsigned ways)
{
    if (G_UNLIKELY(!lines->filled)) {
        cache_init_ways(&lines->cache, arch->constant_size / CONSTANT_LINE, ways, REPLACE_LRU);
        lines->filled = g_new0(Cycle, cache_places(&lines->cache));
    }
    return lines;
}

/* Constants lie where no buffer does. */
static const uint32_t CONSTANT_MEMORY = 0xBFFF0000;

/* Asks L2 for constants that the SM has not seen in this launch; false if it has. */
static bool fetch_constants(Sm *sm, uint32_t line, Cycle now)
{
    const uint32_t fetch = line / CONSTANT_FETCH_LINES % CONSTANT_FETCHES;
    if (sm->constants.seen[fetch / 64] >> fetch % 64 & 1)
        return false;
    sm->constants.seen[fetch / 64] |= (uint64_t)1 << fetch % 64;
    const Request request = {.line = CONSTANT_MEMORY + 2 * fetch,
                             .waiter = next_waiter(&sm->waiters),
                             .kind = REQUEST_READ,
                             .sectors = 1};
    sm->constants.serial = port_send(&sm->port, request, now, NULL);
    sm->constants.coming = true;
    return true;
}

/* A scheduler's cache is looked up before the uniform register is added, so a table that one
 * instruction walks has only one set. */
static CacheUse use_uniform(Cache *cache, const Inst *inst, uint32_t line)
{
    return cache_use_in(cache, (uint64_t)inst->offset / CONSTANT_LINE % cache->sets.value, line, 0);
}

/* When a line that missed at `at` is there. The SM's share of its group's cache is an average, so a
 * miss from each scheduler passes at once. */
static Cycle fill_time(Sm *sm, Cycle now, Cycle at)
{
    const Tick each = sm->plan->fetching.group_time, burst = sm->scheduler_count * each;
    const Tick turn = take_turn(&sm->constants.misses_free, now * TICKS_PER_CYCLE, each);
    return later(to_cycles(later(turn, burst) - burst), at) + sm->plan->arch->constant_miss_latency;
}

/* Loads are answered in order, so a hit waits for the latest fetch from L2 too. */
void constants_read(Sm *sm, WarpSlot *warp, const IssueGroup *group, const LineUse *lines,
                    unsigned count, Cycle now)
{
    const Arch *arch = sm->plan->arch;
    const Inst *inst = code_inst(sm->plan->program->code, group->pc);
    const bool uniform = inst->flags & FLAG_UNIFORM;
    ConstantLines *own =
        uniform ? made(&sm->constants.uniform[warp->scheduler_index], arch, arch->constant_ways)
                : made(&sm->constants.indexed, arch, CACHE_WAYS);
    Cycle done =
        uniform ? now : take_turn(&sm->constants.free, now, (Cycle)count * arch->constant_interval);
    unsigned requests = 0;
    for (unsigned i = 0; i < count; i++) {
        const uint32_t line = lines[i].line;
        const CacheUse use =
            uniform ? use_uniform(&own->cache, inst, line) : cache_use(&own->cache, line);
        done += i ? arch->constant_replay_latency : 0;
        if (!use.hit) {
            requests += fetch_constants(sm, line, now);
            own->filled[use.place] = fill_time(sm, now, done);
        }
        done = later(done, own->filled[use.place]);
    }
    /* With no scoreboard to wait for, the warp stands still through a miss. */
    if (inst->control.write_scoreboard == NO_SCOREBOARD)
        warp_hold(warp, done, STALL_SHORT_SCOREBOARD);
    done += arch->constant_latency;
    sm->constants.coming &= port_received_at(&sm->port, sm->constants.serial) > now;
    if (G_LIKELY(!sm->constants.coming)) {
        set_scoreboard(warp, group->scoreboard, done);
        return;
    }
    const Cycle from_l2 = later(arch->l2_latency, arch->l1_latency) - arch->l1_latency;
    Waiter waiter = {.warp = warp,
                     .chain = &warp->loads,
                     .floor = done,
                     .missing = requests,
                     .after = later(arch->constant_first_latency, from_l2) - from_l2 + (done - now),
                     .scoreboard = group->scoreboard};
    Request *latest = port_request(&sm->port, sm->constants.serial);
    if (port_is_answered(&sm->port, sm->constants.serial))
        waiter.floor = later(done, latest->answered + waiter.after);
    else if (!requests)
        waiter_join(&sm->waiters, latest, &waiter);
    waiter_add(sm, &waiter);
}

void constants_read_scalars(Sm *sm, WarpSlot *warp, const IssueGroup *group, AccessWord word,
                            const LineUse *lines, Cycle now)
{
    const Arch *arch = sm->plan->arch;
    const Cycle from_l2 = later(arch->l2_latency, arch->l1_latency) - arch->l1_latency;
    const Cycle turn = take_turn(&sm->constants.free, now, arch->constant_interval);
    Waiter waiter = {.warp = warp,
                     .chain = &warp->scalar_loads,
                     .floor = later(turn, now) + arch->constant_latency,
                     .after = arch->constant_latency + later(arch->constant_miss_latency, from_l2) -
                              from_l2,
                     .scoreboard = group->scoreboard};
    Cache *cache = &made(&sm->constants.indexed, arch, CACHE_WAYS)->cache;
    if (G_UNLIKELY(!sm->constants.serials))
        sm->constants.serials = g_new0(uint32_t, cache_places(cache));
    Request *coming = NULL;
    for (unsigned i = 0; i < 2U * word.lines; i++) {
        const LineUse use = line_of(word, lines, i / 2);
        const unsigned sectors = i % 2 ? 0xC : 0x3;
        if (!(line_sectors(&use) & sectors))
            continue;
        const CacheUse found = cache_use(cache, 2 * use.line + i % 2);
        uint32_t *serial = &sm->constants.serials[found.place];
        if (!found.hit) {
            const Request request = {.line = use.line,
                                     .waiter = next_waiter(&sm->waiters),
                                     .kind = REQUEST_READ,
                                     .sectors = sectors};
            *serial = port_send(&sm->port, request, turn, NULL);
            waiter.missing++;
        } else if (!port_is_answered(&sm->port, *serial)) {
            coming = port_request(&sm->port, *serial);
        } else if (ring_holds(&sm->port.requests, *serial)) {
            waiter.floor =
                later(waiter.floor, port_request(&sm->port, *serial)->answered + waiter.after);
        }
    }
    if (coming && !waiter.missing)
        waiter_join(&sm->waiters, coming, &waiter);
    if (waiter.missing)
        waiter_add(sm, &waiter);
    else
        set_scoreboard(warp, group->scoreboard, waiter.floor);
}
