#include "sim/engine/engine.h"

#include <math.h>
#include <stdatomic.h>

#include "base/error.h"
#include "sim/engine/thread_pool.h"
#include "sim/engine/watchdog.h"

enum { CLUSTERS_TOGETHER = 4 }; /* see sm_advance_any */

/* A thread's share of the due clusters. It gets the same ones in every window, so that they stay in
 * its core's cache, and steals from the other shares when it is done. */
struct Share {
    atomic_uint next;
    uint32_t end;
    char padding[120]; /* against false sharing */
};

/* Blocks go to one group of SMs after another. A grid too small for all SMs is spread evenly. */
static uint32_t place_clusters(Engine *engine, const Topology *topology)
{
    const SmPlan *plan = engine->plan;
    const uint32_t size = dim3_volume(plan->launch->cluster), sms = plan->arch->sm_count;
    g_autofree uint32_t *places = g_new(uint32_t, sms);
    uint32_t place_count = 0;
    for (uint32_t group = 0; group < topology->group_count; group++) {
        const SmRange room = topology_cluster_room(topology, plan->arch, group, size);
        for (uint32_t i = 0; i < room.count / size; i++)
            places[place_count++] = room.first + i * size;
    }
    const uint32_t count =
        sooner(engine->dispatcher.total,
               plan->most_clusters ? MIN(plan->most_clusters, place_count) : place_count);
    engine->clusters = g_new(Cluster, count);
    for (uint32_t i = 0; i < count; i++)
        cluster_init(&engine->clusters[i], plan, places[i * place_count / count], size,
                     &engine->memory);
    return count;
}

Engine *engine_new(const SmPlan *plan, const Topology *topology, L2 *l2, const ExecOptions *options,
                   unsigned threads, GError **error)
{
    g_autoptr(Engine) engine = g_new0(Engine, 1);
    engine->plan = plan;
    engine->l2 = l2;
    engine->watchdog.options = *options;
    engine->output = g_string_new(NULL);
    dispatcher_init(&engine->dispatcher, plan, topology);
    const uint64_t size = dim3_volume(plan->launch->cluster);
    engine->cluster_count = size <= MOST_CLUSTER_BLOCKS ? place_clusters(engine, topology) : 0;
    if (!engine->cluster_count) {
        fail_input(error,
                   "%s: no group of SMs on %s can hold a cluster of %" G_GUINT64_FORMAT
                   " blocks; use a smaller cluster",
                   plan->launch->name, plan->arch->name, size);
        return NULL;
    }
    l2_start(l2, plan->clock_hz, &engine->tally);
    l2_map_host(l2, plan->launch->memory);
    engine->window.lookahead = sooner(l2_lookahead(l2), engine->dispatcher.latency);
    engine->crossbar = crossbar_new(l2, plan->arch, engine->window.lookahead);
    engine->due = g_new(Cluster *, engine->cluster_count);
    engine->threads = CLAMP(threads, 1, engine->cluster_count);
    engine->pool = thread_pool_new(engine->threads);
    engine->shares = g_new0(Share, engine->threads);
    engine->workers = g_new(SmWorker, engine->threads);
    for (unsigned i = 0; i < engine->threads; i++)
        sm_worker_init(&engine->workers[i], plan, options);
    return g_steal_pointer(&engine);
}

void engine_free(Engine *engine)
{
    g_clear_pointer(&engine->pool, thread_pool_free);
    for (uint32_t i = 0; i < engine->cluster_count; i++)
        cluster_destroy(&engine->clusters[i]);
    for (unsigned i = 0; i < engine->threads; i++)
        sm_worker_destroy(&engine->workers[i]);
    pool_clear(&engine->memory);
    g_free(engine->clusters);
    g_free(engine->due);
    g_free(engine->workers);
    g_free(engine->shares);
    g_clear_pointer(&engine->crossbar, crossbar_free);
    g_string_free(engine->output, true);
    g_free(engine);
}

static Cluster *take_cluster(Engine *engine, unsigned worker)
{
    for (unsigned i = 0; i < engine->threads; i++) {
        Share *share = &engine->shares[(worker + i) % engine->threads];
        const uint32_t at = share->next < share->end ? share->next++ : share->end;
        if (at < share->end)
            return engine->due[at];
    }
    return NULL;
}

/* The next SM to advance, of `*cluster` or of one that takes its place; NULL if none is left. */
static Sm *next_sm(Engine *engine, unsigned worker, Cluster **cluster)
{
    Sm *sm = *cluster ? cluster_next_sm(*cluster, &engine->window) : NULL;
    if (sm || !(*cluster = take_cluster(engine, worker)))
        return sm;
    cluster_begin(*cluster, &engine->workers[worker], &engine->window);
    return cluster_next_sm(*cluster, &engine->window);
}

/* A thread advances a few clusters at a time, unless that would leave another thread with none. */
static void advance_share(void *context, unsigned worker)
{
    Engine *engine = context;
    const unsigned together = CLAMP(engine->due_count / engine->threads, 1, CLUSTERS_TOGETHER);
    Cluster *clusters[CLUSTERS_TOGETHER] = {NULL};
    Sm *sms[CLUSTERS_TOGETHER];
    unsigned count = 0;
    while (count < together && (sms[count] = next_sm(engine, worker, &clusters[count])))
        count++;
    while (count) {
        const unsigned ended = sm_advance_any(sms, count);
        crossbar_address(engine->crossbar, &sms[ended]->port);
        sms[ended] = next_sm(engine, worker, &clusters[ended]);
        if (!sms[ended]) {
            sms[ended] = sms[--count];
            clusters[ended] = clusters[count];
        }
    }
}

static void share_out(Engine *engine, PoolJob job, void *context)
{
    if (engine->threads > 1 && engine->due_count > 1)
        thread_pool_run(engine->pool, job, context);
    else
        job(context, 0);
}

static void advance_clusters(Engine *engine, Cycle end)
{
    engine->due_count = 0;
    for (unsigned worker = 0; worker < engine->threads; worker++) {
        Share *share = &engine->shares[worker];
        share->next = engine->due_count;
        const uint32_t last = engine->cluster_count * (worker + 1) / engine->threads;
        for (uint32_t i = engine->cluster_count * worker / engine->threads; i < last; i++)
            if (engine->clusters[i].next_event < end && engine->clusters[i].now < end)
                engine->due[engine->due_count++] = &engine->clusters[i];
        share->end = engine->due_count;
    }
    const double start_s = host_seconds(engine->times);
    share_out(engine, advance_share, engine);
    if (engine->times && engine->due_count > 1)
        engine->times->shared_s += host_seconds(engine->times) - start_s;
}

static void commit(Engine *engine, GError **error)
{
    for (uint32_t i = 0; i < engine->due_count; i++) {
        Cluster *cluster = engine->due[i];
        write_log_commit(cluster->log);
        for (uint32_t j = 0; j < cluster->count; j++) {
            Sm *sm = cluster->sms[j];
            if (sm->output->len) {
                g_string_append_len(engine->output, sm->output->str, (gssize)sm->output->len);
                g_string_truncate(sm->output, 0);
            }
            if (sm->fault) {
                g_propagate_error(error, g_steal_pointer(&sm->fault));
                return;
            }
        }
    }
}

static void serve_requests(Engine *engine, Cycle end)
{
    for (Cluster *cluster = engine->clusters; cluster < engine->clusters + engine->cluster_count;
         cluster++)
        for (uint32_t i = 0; cluster->next_event < end && i < cluster->count; i++)
            crossbar_offer(engine->crossbar, &cluster->sms[i]->port, engine->window.start);
    crossbar_carry(engine->crossbar, engine->window.start);
}

/* Stores are committed while L2 answers, by another thread if one is free. */
typedef struct {
    Engine *engine;
    Cycle end;
    atomic_bool commit_taken;
    GError *fault;
} Exchange;

static void exchange_share(void *context, unsigned worker)
{
    Exchange *exchange = context;
    HostTimes *times = worker == 0 ? exchange->engine->times : NULL;
    const double start_s = host_seconds(times);
    if (worker == 0)
        serve_requests(exchange->engine, exchange->end);
    const double served_s = host_seconds(times);
    if (!atomic_exchange(&exchange->commit_taken, true))
        commit(exchange->engine, &exchange->fault);
    if (times)
        times->shared_s += fmin(served_s - start_s, host_seconds(times) - served_s);
}

static bool exchange(Engine *engine, Cycle end, GError **error)
{
    Exchange exchange = {engine, end, false, NULL};
    share_out(engine, exchange_share, &exchange);
    if (exchange.fault)
        g_propagate_error(error, exchange.fault);
    return !exchange.fault;
}

uint64_t engine_finished_blocks(const Engine *engine)
{
    uint64_t finished = 0;
    for (uint32_t i = 0; i < engine->cluster_count; i++)
        for (uint32_t j = 0; j < engine->clusters[i].count; j++)
            finished += engine->clusters[i].sms[j]->finished_blocks;
    return finished;
}

uint64_t engine_issued_slots(const Engine *engine)
{
    uint64_t issued = 0;
    for (uint32_t i = 0; i < engine->cluster_count; i++)
        for (uint32_t j = 0; j < engine->clusters[i].count; j++)
            issued += engine->clusters[i].sms[j]->issued;
    return issued;
}

static GError *explain_deadlock(const Engine *engine)
{
    for (uint32_t i = 0; i < engine->cluster_count; i++)
        for (uint32_t j = 0; j < engine->clusters[i].count; j++)
            for (uint32_t k = 0; k < engine->plan->block_slots; k++)
                if (engine->clusters[i].sms[j]->blocks[k].resident)
                    return engine->plan->source->explain_deadlock(
                        engine->clusters[i].sms[j]->blocks[k].block);
    g_assert_not_reached();
}

bool engine_step(Engine *engine, bool *done, GError **error)
{
    Window *window = &engine->window;
    const Cycle end = window->start + window->lookahead;
    window->dispatching = engine->dispatcher.next < engine->dispatcher.total;
    advance_clusters(engine, end);
    if (!exchange(engine, end, error))
        return false;
    Cycle next = dispatch(&engine->dispatcher, engine->clusters, engine->cluster_count, end);
    for (uint32_t i = 0; i < engine->cluster_count; i++) {
        Cluster *cluster = &engine->clusters[i];
        if (cluster->next_event < end)
            cluster_update(cluster);
        next = sooner(next, cluster->next_event);
    }
    window->start = later(next, end);
    *done = next == NEVER;
    if (*done && engine_finished_blocks(engine) <
                     engine->dispatcher.total * dim3_volume(engine->plan->launch->cluster)) {
        g_propagate_error(error, explain_deadlock(engine));
        return false;
    }
    return *done || engine_watch(engine, error);
}

Cycle engine_cycles(const Engine *engine)
{
    const Cycle latency = engine->plan->arch->l2_latency;
    Cycle end = 0;
    for (uint32_t i = 0; i < engine->cluster_count; i++)
        for (uint32_t j = 0; j < engine->clusters[i].count; j++) {
            const Sm *sm = engine->clusters[i].sms[j];
            end = later(end, later(sm->finished, later(sm->port.last_written, latency) - latency));
        }
    return end - engine->dispatcher.latency;
}
