/* Hands out the grid's blocks, in order and at a limited rate, to the SM with most free slots.
 * Where many blocks end at once, it hears of them from a few SMs at a time, and fills those first.
 */
#pragma once

#include "sim/engine/cluster.h"
#include "sim/memory/topology.h"

enum { MOST_DIES = 16 };

typedef struct {
    uint64_t next, total;  /* clusters; without them, blocks */
    const uint64_t *order; /* a sample of them, or NULL for all */
    Cycle *times;          /* NULL, or for each in turn when it was handed out */
    uint64_t most_each;    /* blocks that one cluster is given; 0 for any number */
    Tick free, interval;
    Cycle latency;
    uint32_t block_slots;
    uint32_t refilling; /* clusters that have `refills` */
    double refill_share;
    const Topology *dies;      /* with dispatch.round_robin; else NULL */
    uint64_t taken[MOST_DIES]; /* of each one's turns */
} Dispatcher;

void dispatcher_init(Dispatcher *dispatcher, const SmPlan *plan, const Topology *topology);

/* Dispatches what can be before `end`; returns when it next could, or NEVER. */
Cycle dispatch(Dispatcher *dispatcher, Cluster *clusters, uint32_t count, Cycle end);
