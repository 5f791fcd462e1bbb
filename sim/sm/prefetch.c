/* A whole GPU's state does not fit in the host's cache, and an SM that met its cache misses one by
 * one would wait for each. Nothing here changes a result. */
#include "sim/sm/prefetch.h"

enum { REQUESTS_AHEAD = 24, BUSY_SLOTS = 64 };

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

/* A busy SM will soon need nearly all of its warps, and the host fetches many lines as fast as one.
 */
static void prefetch_residents(const Sm *sm)
{
    const uint8_t *owners = sm->residents.owners;
    for (size_t id = 0, count = (size_t)sm->scheduler_count * sm->slots_each; id < count; id++)
        if (owners[id] != NO_BLOCK) {
            prefetch_warp(&sm->warps[id]);
            host_prefetch(&sm->warps[id].loads);
        }
}

void prefetch_offered(const Sm *sm)
{
    if (!sm->is_busy)
        return;
    const WarpSlot *near_l1[MOST_WARP_SLOTS + MOST_SCHEDULERS];
    size_t count = 0;
    for (const Scheduler *own = sm->schedulers; own < sm->schedulers + sm->scheduler_count; own++)
        for (size_t slot = 0; slot < own->slot_count; slot++) {
            if (own->priority[slot] == CANNOT_ISSUE)
                continue;
            const WarpSlot *warp = near_l1[count] = &sm->warps[own->first_warp + slot];
            host_prefetch_bytes(warp->cursor, PACKED_AHEAD);
            count += warp->group->nears_l1 && !warp->ordered;
        }
    for (size_t i = 0; i < count; i++)
        l1_prefetch(sm, near_l1[i]);
}

void prefetch_sm(Sm *sm)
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
    sm->is_busy = sm->issued - sm->issued_before >= BUSY_SLOTS;
    sm->issued_before = sm->issued;
    if (sm->is_busy)
        prefetch_residents(sm);
}
