/* A whole GPU's state does not fit in the host's cache, and an SM that met its cache misses one by
 * one would wait for each. Nothing here changes a result. */
#include "sim/sm/prefetch.h"

enum { REQUESTS_AHEAD = 24 };

static void prefetch_link(const Sm *sm)
{
    const Port *port = &sm->port;
    const uint32_t step = HOST_LINE / sizeof(Request);
    for (uint32_t i = 0; i < port->served - port->noticed; i += step)
        host_prefetch(port_request(port, port->noticed + i));
    for (uint32_t i = 0; i < ring_length(&port->requests) && i < REQUESTS_AHEAD; i += step)
        host_prefetch(port_request(port, port->requests.head + i));
    if (port->requests.capacity)
        host_prefetch(port_request(port, port->requests.tail));
    host_prefetch_bytes(port->arrivals.near.list.items,
                        MIN(port->arrivals.near.list.count, REQUESTS_AHEAD) * sizeof(Arrival));
}

void prefetch_sm(const Sm *sm)
{
    host_prefetch_bytes(sm, offsetof(Sm, l1.writes));
    for (unsigned i = 0; i < sm->scheduler_count; i++) {
        host_prefetch_bytes(&sm->schedulers[i], offsetof(Scheduler, priority[USUAL_SLOTS]));
        host_prefetch(sm->schedulers[i].ready);
        host_prefetch(sm->schedulers[i].gate);
        host_prefetch(sm->schedulers[i].rank);
        prefetch_choice(sm, sm->schedulers[i].next);
        host_prefetch_bytes(&sm->lsu.queues[i], offsetof(LsuQueue, entries.taken) +
                                                    sm->plan->arch->lsu_queue * sizeof(Cycle));
    }
    host_prefetch_bytes(&sm->lsu, offsetof(Lsu, shared_queue.taken) +
                                      sm->plan->arch->lsu_shared_queue * sizeof(Cycle));
    host_prefetch_bytes(sm->icache.fetches, 2 * HOST_LINE);
    host_prefetch(sm->residents.owners);
    prefetch_link(sm);
}
