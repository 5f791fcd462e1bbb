/* One launch, simulated in detail. SMs advance a window at a time, each by itself; between windows
 * their stores are committed, L2 answers their requests and blocks are dispatched, in an order that
 * depends on simulated time alone. */
#pragma once

#include "sim/common/host_times.h"
#include "sim/engine/crossbar.h"
#include "sim/engine/dispatcher.h"

typedef struct ThreadPool ThreadPool;
typedef struct Share Share;

/* See watchdog.h. */
typedef struct {
    ExecOptions options;
    uint64_t windows;
    uint64_t moves;       /* blocks started and ended */
    uint64_t issued_then; /* slots, when the last did */
    uint64_t last_trial;  /* slots since then, at the last search for a wait that cannot end */
} Watchdog;

typedef struct {
    const SmPlan *plan;
    L2 *l2;
    Dispatcher dispatcher;
    Window window;
    Pool memory; /* of the SMs */
    Cluster *clusters;
    uint32_t cluster_count;
    Cluster **due; /* those with something to do in this window */
    uint32_t due_count;

    ThreadPool *pool;
    SmWorker *workers;
    Share *shares;
    unsigned threads;

    Crossbar *crossbar;

    Tally tally; /* of all that is not an SM's */
    GString *output;
    Watchdog watchdog;
    HostTimes *times; /* the caller may set it */
} Engine;

/* Fails if the GPU cannot place the launch's clusters. */
Engine *engine_new(const SmPlan *plan, const Topology *topology, L2 *l2, const ExecOptions *options,
                   unsigned threads, GError **error);
void engine_free(Engine *engine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Engine, engine_free)

/* Simulates one window; sets `done` when the launch is over. */
bool engine_step(Engine *engine, bool *done, GError **error);

uint64_t engine_finished_blocks(const Engine *engine);
uint64_t engine_issued_slots(const Engine *engine);

/* From the first dispatch until the last block has ended and the queues of its writes have
 * drained. Their last round trip to L2 overlaps the launch's own time. */
Cycle engine_cycles(const Engine *engine);
