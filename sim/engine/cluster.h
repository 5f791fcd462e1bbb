/* The SMs that run the blocks of one thread block cluster, and that one host thread therefore
 * simulates together. In a launch without clusters, each SM is a cluster of one. */
#pragma once

#include "sim/sm/sm.h"

typedef struct {
    Cycle time;
    uint64_t index; /* of the thread block cluster in the grid; without clusters, of the block */
} Start;

typedef struct {
    Sm *sms[MOST_CLUSTER_BLOCKS];
    uint32_t count;
    WriteLog *log;
    Ring starts;
    Cycle now, stride_end, end;
    uint32_t refills; /* blocks that it may still be given ahead of others that wait */
    uint32_t turn;    /* the next SM to take the stride */
    Cycle own_event;  /* see sm_next_own_event */
    Cycle next_event; /* as of the last cluster_update */
} Cluster;

/* All SMs have reached `start`, and none can affect another sooner than `lookahead` later. */
typedef struct {
    Cycle start, lookahead;
    bool dispatching; /* blocks are still to be handed out */
} Window;

void cluster_init(Cluster *cluster, const SmPlan *plan, uint32_t first_sm, uint32_t count,
                  Pool *pool);
void cluster_destroy(Cluster *cluster);

/* A cluster is simulated to the window's end, and on for as long as it needs no answer. After
 * cluster_begin, the caller advances each SM that cluster_next_sm gives it, until that is NULL. */
void cluster_begin(Cluster *cluster, SmWorker *worker, const Window *window);
Sm *cluster_next_sm(Cluster *cluster, const Window *window);

void cluster_update(Cluster *cluster);

/* Since when each of its SMs has had a free block slot, or NEVER. */
Cycle cluster_vacancy(const Cluster *cluster);

/* Takes those slots. */
void cluster_assign(Cluster *cluster, Start start);
