#include "sim/sm/port.h"

#include "sim/common/host.h"

LinkCosts link_costs(const Arch *arch)
{
    return (LinkCosts){.request = to_ticks(arch->link_request_cycles),
                       .sector_out = to_ticks(SECTOR_BYTES / arch->link_write_width),
                       .sector_in = to_ticks(SECTOR_BYTES / arch->link_read_width)};
}

void port_init(Port *port, const Arch *arch, unsigned sm, uint32_t read_limit)
{
    *port = (Port){
        .costs = link_costs(arch),
        .reads.limit = read_limit,
        .writes.limit = arch->link_writes,
        .sm = sm,
    };
}

void port_destroy(Port *port)
{
    g_free(port->requests.items);
    g_free(port->arrivals.coming.items);
    g_free(port->reads.serials.items);
    g_free(port->writes.serials.items);
}

void port_add_to_write(Port *port, uint32_t serial, Request request, Cycle now)
{
    if (port_is_answered(port, serial)) {
        port_send(port, request, now, NULL);
        return;
    }
    Request *write = port_request(port, serial);
    const Tick before = link_request_time(&port->costs, write);
    write->sectors |= request.sectors;
    for (unsigned i = 0; i < LINE_SECTORS; i++)
        write->bytes[i] = MIN(write->bytes[i] + request.bytes[i], SECTOR_BYTES);
    const Tick after = link_request_time(&port->costs, write);
    port->unserved_time += after - before;
    if (after < before) {
        port->refund += before - after;
    } else if (after > before) {
        take_turn(&port->out_free, now * TICKS_PER_CYCLE, after - before);
        port->busy_out += after - before;
    }
}

void port_fall_behind(Port *port, Tick leaves)
{
    port->out_free = later(port->out_free, leaves + port->unserved_time);
}

Cycle port_fence_wait(Port *port, const Arch *arch, Cycle now)
{
    const Cycle round_trip =
        later(arch->l2_latency, arch->l1_latency) - arch->l1_latency + arch->l2_far_latency;
    if (now > port->fence_leaves)
        port->fence_leaves = later(now, port->fence_leaves ? port->fence_leaves + round_trip : 0);
    return port->fence_leaves - now;
}

static bool returns_data(const Request *request)
{
    return request->kind == REQUEST_READ || request->kind == REQUEST_ATOMIC;
}

Cycle port_next_arrival(Port *port)
{
    for (; port->noticed != port->served; port->noticed++) {
        Request *request = port_request(port, port->noticed);
        if (request->kind == REQUEST_FENCE)
            request->answered = later(request->answered, port->last_written);
        else if (!returns_data(request))
            port->last_written = later(port->last_written, request->answered);
        if (request->waiter)
            arrivals_add(&port->arrivals, request->answered, port->noticed);
        else
            request->received = true;
    }
    return arrivals_next(&port->arrivals);
}

void port_list_answers(Port *port, Cycle until, ArrivalSorter *sorter)
{
    port_next_arrival(port);
    arrivals_take(&port->arrivals, until, sorter);
    for (uint32_t i = 0; i < sorter->due.count; i++)
        host_prefetch(&port_request(port, sorter->due.items[i].serial)->waiter);
}

const Request *port_receive(Port *port, uint32_t serial)
{
    Request *request = port_request(port, serial);
    request->received = true;
    if (returns_data(request)) {
        const Tick cost = link_read_time(&port->costs, sector_count(request->sectors));
        const Tick start = take_turn(&port->in_free, request->answered * TICKS_PER_CYCLE, cost);
        port->busy_in += cost;
        request->answered = (start + cost) / TICKS_PER_CYCLE;
    }
    return request;
}

void port_retire(Port *port, Cycle now)
{
    Ring *requests = &port->requests;
    while (requests->head != port->noticed && port_received_at(port, requests->head) <= now)
        requests->head++;
    /* An idle link starts its credits afresh, which keeps their rings in few of the host's lines.
     */
    if (!ring_length(requests))
        port->reads.serials.head = port->reads.serials.tail = port->writes.serials.head =
            port->writes.serials.tail = 0;
}

static Cycle credit_at(const Port *port, const Credits *credits)
{
    const Ring *serials = &credits->serials;
    if (ring_length(serials) < credits->limit)
        return 0;
    const uint32_t serial = *ring_at(serials, uint32_t, serials->head);
    if (!ring_holds(&port->requests, serial))
        return 0;
    return port_is_answered(port, serial) ? port_request(port, serial)->answered : NEVER;
}

Cycle port_credits_at(Port *port)
{
    if (ring_length(&port->requests) < MIN(port->reads.limit, port->writes.limit))
        return 0;
    return later(credit_at(port, &port->reads), credit_at(port, &port->writes));
}
