/* A whole GPU's state does not fit in the host's cache, and an SM that met its cache misses one by
 * one would wait for each. Nothing here changes a result. */
#include "sim/sm/prefetch.h"

#include "sim/sm/sm.h"

enum { REQUESTS_AHEAD = 24 };

static void prefetch_link(const Sm *sm)
{
    const Port *port = &sm->port;
    for (uint32_t serial = port->noticed; serial != port->served; serial++)
        host_prefetch(port_request(port, serial));
    for (uint32_t i = 0; i < ring_length(&port->requests) && i < REQUESTS_AHEAD; i++)
        host_prefetch(port_request(port, port->requests.head + i));
    if (port->requests.capacity)
        host_prefetch(port_request(port, port->requests.tail));
    host_prefetch_bytes(port->arrivals.events, port->arrivals.count * sizeof(Event));
}

void prefetch_sm(Sm *sm, Cycle until)
{
    host_prefetch_bytes(sm, offsetof(Sm, id));
    for (unsigned i = 0; i < sm->scheduler_count; i++) {
        host_prefetch_bytes(&sm->schedulers[i], offsetof(Scheduler, priority[USUAL_SLOTS]));
        host_prefetch(sm->schedulers[i].ready);
        host_prefetch(sm->schedulers[i].gate);
        host_prefetch_bytes(sm->lsu.queues[i].leaves, sm->plan->arch->lsu_queue * sizeof(Cycle));
    }
    host_prefetch_bytes(sm->lsu.starts, sm->plan->arch->lsu_shared_queue * sizeof(Cycle));
    prefetch_link(sm);

    const WarpSlot **due = g_newa(const WarpSlot *, (size_t)sm->scheduler_count * sm->slots_each);
    unsigned count = 0;
    for (unsigned i = 0; i < sm->scheduler_count; i++)
        for (unsigned slot = 0; slot < sm->slots_each; slot++) {
            const Scheduler *scheduler = &sm->schedulers[i];
            const int32_t early = (int32_t)(scheduler->ready[slot] - (uint32_t)until);
            due[count] = &sm->warps[i * sm->slots_each + slot];
            count += (scheduler->priority[slot] != CANNOT_ISSUE) & (early < 0);
        }
    for (unsigned i = 0; i < count; i++)
        prefetch_warp(due[i]);
    for (unsigned i = 0; i < count; i++) {
        const size_t left = (due[i]->end - due[i]->cursor) * sizeof(uint32_t);
        host_prefetch_bytes(due[i]->cursor, MIN(left + HOST_LINE, PACKED_AHEAD));
        if (left < PACKED_AHEAD)
            prefetch_whole_warp(due[i]);
    }
}
