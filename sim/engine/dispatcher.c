#include "sim/engine/dispatcher.h"

void dispatcher_init(Dispatcher *dispatcher, const SmPlan *plan, const Topology *topology)
{
    const uint64_t together = dim3_volume(plan->launch->cluster);
    *dispatcher = (Dispatcher){
        .total = dim3_volume(plan->launch->grid) / together,
        .interval = together * to_ticks(plan->arch->dispatch_interval * plan->clock_hz),
        .latency = plan->arch->dispatch_latency,
        .block_slots = plan->block_slots,
        .refill_share = plan->arch->dispatch_refill_share,
        .dies = plan->arch->dispatch_round_robin && topology->group_count <= MOST_DIES ? topology
                                                                                       : NULL,
    };
}

typedef struct {
    uint32_t cluster, free_slots;
    Cycle since;
    bool refilling;
} Candidate;

static Candidate candidate(const Dispatcher *dispatcher, const Cluster *clusters, uint32_t index)
{
    const Cluster *cluster = &clusters[index];
    const bool sated = dispatcher->most_each && cluster->starts.tail >= dispatcher->most_each;
    return (Candidate){index, ring_length(&cluster->sms[0]->vacancies),
                       sated ? NEVER : cluster_vacancy(cluster), cluster->refills};
}

/* Of those that have a free slot soonest, the one with most, and then the one that has waited
 * longest. */
static bool goes_before(const Candidate *a, const Candidate *b, Cycle now)
{
    const Cycle a_at = later(a->since, now), b_at = later(b->since, now);
    return a_at != b_at                     ? a_at < b_at
           : a->free_slots != b->free_slots ? a->free_slots > b->free_slots
                                            : a->since < b->since;
}

static Candidate *choose(Candidate *candidates, uint32_t count, bool only_refilling, Cycle now)
{
    Candidate *best = candidates;
    while (only_refilling && !best->refilling)
        best++;
    for (Candidate *other = best + 1; other < candidates + count; other++)
        if ((other->refilling || !only_refilling) && goes_before(other, best, now))
            best = other;
    return best;
}

/* A cluster that was just given a block goes on being refilled while more of its blocks have ended.
 * Returns whether it does. */
static bool note_refill(Dispatcher *dispatcher, Cluster *cluster, Cycle next_vacancy, Cycle now)
{
    dispatcher->refilling -= cluster->refills != 0;
    const bool more_ended = next_vacancy && next_vacancy <= now;
    cluster->refills = more_ended ? (cluster->refills ?: dispatcher->block_slots) - 1 : 0;
    dispatcher->refilling += cluster->refills != 0;
    return cluster->refills != 0;
}

/* Of n dies, each has every nth block. One that has run out helps the next, which hardware does not
 * do: its dies would end at different times. */
static uint64_t next_turn(Dispatcher *dispatcher, const Cluster *cluster, uint32_t count)
{
    const uint64_t turn = dispatcher->next++;
    if (!dispatcher->dies || count < dispatcher->dies->group_count)
        return turn;
    const uint32_t dies = dispatcher->dies->group_count;
    uint32_t die = dispatcher->dies->group_of[cluster->sms[0]->id];
    while (dispatcher->taken[die] * dies + die >= dispatcher->total)
        die = (die + 1) % dies;
    return dispatcher->taken[die]++ * dies + die;
}

Cycle dispatch(Dispatcher *dispatcher, Cluster *clusters, uint32_t count, Cycle end)
{
    if (dispatcher->next == dispatcher->total)
        return NEVER;
    Candidate *candidates = g_newa(Candidate, count);
    uint32_t waiting = 0;
    for (uint32_t i = 0; i < count; i++) {
        candidates[waiting] = candidate(dispatcher, clusters, i);
        waiting += candidates[waiting].since != NEVER;
    }
    while (waiting && dispatcher->next < dispatcher->total) {
        Candidate *best =
            choose(candidates, waiting, dispatcher->refilling >= dispatcher->refill_share * count,
                   dispatcher->free / TICKS_PER_CYCLE);
        const Cycle now = later(best->since, dispatcher->free / TICKS_PER_CYCLE);
        if (now >= end)
            return now;
        take_turn(&dispatcher->free, now * TICKS_PER_CYCLE, dispatcher->interval);
        const uint64_t turn = next_turn(dispatcher, &clusters[best->cluster], count);
        const uint64_t index = dispatcher->order ? dispatcher->order[turn] : turn;
        if (dispatcher->times)
            dispatcher->times[turn] = now;
        cluster_assign(&clusters[best->cluster], (Start){now + dispatcher->latency, index});
        *best = candidate(dispatcher, clusters, best->cluster);
        best->refilling = note_refill(dispatcher, &clusters[best->cluster], best->since, now);
        if (best->since == NEVER)
            *best = candidates[--waiting];
    }
    return NEVER;
}
