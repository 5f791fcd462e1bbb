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
        .least_limit = MIN(read_limit, arch->link_writes),
        .sm = sm,
    };
}

void port_destroy(Port *port)
{
    g_free(port->requests.items);
    arrivals_destroy(&port->arrivals);
    g_free(port->reads.serials.items);
    g_free(port->writes.serials.items);
}

uint32_t port_send(Port *port, Request request, Cycle now, Credits *credits)
{
    Request *queued = ring_push(&port->requests, Request);
    *queued = request;
    return port_send_newest(port, queued, link_request_time(&port->costs, queued), now, credits);
}

void port_add_to_write(Port *port, uint32_t serial, LineUse use, unsigned held, Cycle now)
{
    if (port_is_answered(port, serial)) {
        Request rest = {
            .line = use.line, .kind = REQUEST_WRITE, .sectors = line_sectors(&use), .held = held};
        memcpy(rest.bytes, use.bytes, sizeof use.bytes);
        port_send(port, rest, now, NULL);
        return;
    }
    Request *write = port_request(port, serial);
    const Tick before = link_request_time(&port->costs, write);
    write->sectors |= line_sectors(&use);
    for (unsigned i = 0; i < LINE_SECTORS; i++)
        write->bytes[i] = MIN(write->bytes[i] + use.bytes[i], SECTOR_BYTES);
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

Cycle port_next_arrival(Port *port)
{
    const Ring requests = port->requests;
    for (uint32_t serial = port->noticed, end = port->served; serial != end; serial++) {
        Request *request = ring_at(&requests, Request, serial);
        if (request->kind == REQUEST_FENCE)
            request->answered = later(request->answered, port->last_written);
        else if (!returns_data(request))
            port->last_written = later(port->last_written, request->answered);
        if (request->waiter)
            arrivals_add(&port->arrivals, request->answered, serial);
        else
            request->received = true;
    }
    port->noticed = port->served;
    return arrivals_next(&port->arrivals);
}

void port_list_answers(Port *port, Cycle until, ArrivalSorter *sorter)
{
    port_next_arrival(port);
    arrivals_take(&port->arrivals, until, sorter);
    for (uint32_t i = 0; i < sorter->due.count; i++)
        host_prefetch(&port_request(port, sorter->due.items[i].serial)->waiter);
}

void port_retire(Port *port, Cycle now)
{
    Ring *requests = &port->requests;
    uint32_t head = requests->head;
    while (head != port->noticed && port_request(port, head)->received &&
           port_request(port, head)->answered <= now)
        head++;
    requests->head = head;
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

Cycle port_scarce_credits_at(const Port *port)
{
    return later(credit_at(port, &port->reads), credit_at(port, &port->writes));
}
