#include "sim/engine/cluster.h"

#include "isa/grid.h"

/* A cluster that runs far ahead of the others would see their stores too late. */
enum { MOST_WINDOWS_AHEAD = 12 };

void cluster_init(Cluster *cluster, const SmPlan *plan, uint32_t first_sm, uint32_t count,
                  Pool *pool)
{
    *cluster = (Cluster){.count = count,
                         .log = write_log_new(plan->launch->memory),
                         .next_event = NEVER,
                         .own_event = NEVER};
    for (uint32_t i = 0; i < count; i++)
        cluster->sms[i] = sm_new(plan, first_sm + i, cluster->log, pool);
}

void cluster_destroy(Cluster *cluster)
{
    for (uint32_t i = 0; i < cluster->count; i++)
        sm_free(cluster->sms[i]);
    write_log_free(cluster->log);
    g_free(cluster->starts.items);
}

Cycle cluster_vacancy(const Cluster *cluster)
{
    Cycle time = 0;
    for (uint32_t i = 0; i < cluster->count; i++) {
        const Ring *vacancies = &cluster->sms[i]->vacancies;
        time = later(time,
                     ring_length(vacancies) ? *ring_at(vacancies, Cycle, vacancies->head) : NEVER);
    }
    return time;
}

void cluster_assign(Cluster *cluster, Start start)
{
    for (uint32_t i = 0; i < cluster->count; i++)
        cluster->sms[i]->vacancies.head++;
    *ring_push(&cluster->starts, Start) = start;
    cluster->next_event = sooner(cluster->next_event, start.time);
}

static Cycle next_start(const Cluster *cluster)
{
    const Ring *starts = &cluster->starts;
    return ring_length(starts) ? ring_at(starts, Start, starts->head)->time : NEVER;
}

static void start_blocks(Cluster *cluster, SmWorker *worker, uint64_t index)
{
    BlockSlot *slots[MOST_CLUSTER_BLOCKS];
    Block *blocks[MOST_CLUSTER_BLOCKS];
    const Launch *launch = cluster->sms[0]->plan->launch;
    for (uint32_t rank = 0; rank < cluster->count; rank++) {
        slots[rank] = sm_claim_block(cluster->sms[rank]);
        blocks[rank] = slots[rank]->block;
    }
    for (uint32_t rank = 0; rank < cluster->count; rank++) {
        const Sm *sm = cluster->sms[rank];
        const BlockPlace place = {grid_block_index(launch->grid, launch->cluster, index, rank),
                                  sm->id, cluster->log, cluster->count > 1 ? blocks : NULL};
        worker->source->block_start(worker->executor, blocks[rank], &place);
        slots[rank]->index = place.index;
        slots[rank]->peer_count = cluster->count;
        memcpy(slots[rank]->peers, slots, cluster->count * sizeof(BlockSlot *));
    }
    for (uint32_t rank = 0; rank < cluster->count; rank++)
        sm_start_block(cluster->sms[rank], slots[rank], cluster->now);
}

/* How far the cluster can advance before an answer from L2, or a new block, could reach it. */
static Cycle horizon(const Cluster *cluster, const Window *window)
{
    Cycle asked = cluster->now;
    for (uint32_t i = 0; i < cluster->count; i++) {
        const Sm *sm = cluster->sms[i];
        if (sm->committing->len || sm->fault)
            return 0;
        asked = sooner(asked, port_next_sent(&sm->port));
    }
    if (window->dispatching)
        asked = sooner(asked, later(cluster_vacancy(cluster), window->start));
    return sooner(asked + window->lookahead,
                  window->start + MOST_WINDOWS_AHEAD * window->lookahead);
}

void cluster_begin(Cluster *cluster, SmWorker *worker, const Window *window)
{
    cluster->now = cluster->stride_end = later(cluster->now, window->start);
    cluster->end = window->start + window->lookahead;
    cluster->turn = cluster->count;
    for (uint32_t i = 0; i < cluster->count; i++) {
        cluster->sms[i]->worker = worker;
        cluster->sms[i]->now = cluster->now;
    }
    for (uint32_t i = 0; i < cluster->count; i++)
        sm_resume_committed(cluster->sms[i]);
}

/* The SMs of a cluster signal each other within a window, so they advance in short strides. False
 * if the cluster has gone as far as it can. */
static bool begin_stride(Cluster *cluster, const Window *window)
{
    const Sm *first = cluster->sms[0];
    cluster->now = cluster->stride_end;
    if (cluster->now >= cluster->end) {
        cluster->end = horizon(cluster, window);
        if (cluster->end <= cluster->now + window->lookahead / 4)
            return false;
    }
    while (next_start(cluster) <= cluster->now)
        start_blocks(cluster, first->worker,
                     ring_at(&cluster->starts, Start, cluster->starts.head++)->index);
    const Cycle stride = cluster->count > 1 ? first->plan->arch->barrier_remote_latency / 2 : NEVER;
    cluster->stride_end = sooner(sooner(cluster->end, cluster->now + stride), next_start(cluster));
    cluster->turn = 0;
    return true;
}

Sm *cluster_next_sm(Cluster *cluster, const Window *window)
{
    if (cluster->turn == cluster->count && !begin_stride(cluster, window)) {
        cluster->own_event = NEVER;
        for (uint32_t i = 0; i < cluster->count; i++)
            cluster->own_event = sooner(cluster->own_event, sm_next_own_event(cluster->sms[i]));
        cluster_update(cluster);
        return NULL;
    }
    Sm *sm = cluster->sms[cluster->turn++];
    sm_begin_advance(sm, cluster->stride_end);
    return sm;
}

void cluster_update(Cluster *cluster)
{
    cluster->next_event = sooner(next_start(cluster), cluster->own_event);
    for (uint32_t i = 0; i < cluster->count; i++)
        cluster->next_event = sooner(cluster->next_event, sm_next_link_event(cluster->sms[i]));
}
