/* An SM's link to L2: its requests, from their sending until their answers have come in. */
#pragma once

#include "arch/arch.h"
#include "isa/exec/lanes.h"
#include "sim/common/host.h"
#include "sim/common/queues.h"
#include "sim/program/lines.h"
#include "sim/sm/arrivals.h"

/* Bounds the requests of one kind in flight. Credits return in the order in which they were taken.
 */
typedef struct {
    Ring serials;
    uint32_t limit;
} Credits;

/* For how long things hold the link. */
typedef struct {
    Tick request;
    Tick sector_out, sector_in;
} LinkCosts;

LinkCosts link_costs(const Arch *arch);

/* Whole sectors travel with their request; a mask of bytes, or an operation, needs a word more. */
static inline Tick link_write_time(const LinkCosts *costs, unsigned sectors, bool extra_word)
{
    return sectors * costs->sector_out + extra_word * costs->request;
}

static inline Tick link_request_time(const LinkCosts *costs, const Request *request)
{
    if (request->kind == REQUEST_ATOMIC || request->kind == REQUEST_REDUCE)
        return request->atomic.words * costs->sector_out + request->atomic.headers * costs->request;
    if (request->kind != REQUEST_WRITE)
        return costs->request;
    return link_write_time(costs, sector_count(sent_sectors(request)), sends_mask(request));
}

static inline Tick link_read_time(const LinkCosts *costs, unsigned sectors)
{
    return sectors * costs->sector_in;
}

typedef struct {
    Ring requests;
    uint32_t located; /* those below this serial know their place in L2 */
    uint32_t served;  /* L2 has answered those below this one */
    uint32_t noticed; /* and those below this one are in `arrivals`, or through it */
    Arrivals arrivals;
    Tick out_free, in_free;
    LinkCosts costs;
    Tick busy_out, busy_in;
    Cycle last_written; /* when the latest write or reduction is acknowledged */
    Credits reads, writes;
    uint32_t least_limit; /* of those */
    Tick unserved_time;   /* that the requests which L2 has not seen take to send */
    Tick refund;          /* for masks that writes turned out not to need */
    Cycle fence_leaves;
    uint16_t sm;
} Port;

void port_init(Port *port, const Arch *arch, unsigned sm, uint32_t read_limit);
void port_destroy(Port *port);

/* Adds a store's bytes to the write of that serial, which has the sectors `held`. */
void port_add_to_write(Port *port, uint32_t serial, LineUse use, unsigned held, Cycle now);

/* The crossbar has held up the first request that L2 has not seen, until `leaves`. */
void port_fall_behind(Port *port, Tick leaves);

/* An SM has one fence on its way at a time, which serves all that came before it left. Returns how
 * long one that comes at `now` waits to leave. */
Cycle port_fence_wait(Port *port, const Arch *arch, Cycle now);

/* Lists in `sorter->due` the answers that have a waiter and arrive before `until`. */
void port_list_answers(Port *port, Cycle until, ArrivalSorter *sorter);

/* Forgets the requests that were over by `now`. */
void port_retire(Port *port, Cycle now);

Cycle port_scarce_credits_at(const Port *port);

/* When there are credits for more requests: 0 if now, NEVER if that is not known yet. */
static inline Cycle port_credits_at(const Port *port)
{
    return ring_length(&port->requests) < port->least_limit ? 0 : port_scarce_credits_at(port);
}

static inline Request *port_request(const Port *port, uint32_t serial)
{
    return ring_at(&port->requests, Request, serial);
}

/* Sends the request that was pushed last, whose time on the link is `whole`. */
ALWAYS_INLINE uint32_t port_send_newest(Port *port, Request *request, Tick whole, Cycle now,
                                        Credits *credits)
{
    Tick cost = whole;
    if (G_UNLIKELY(port->refund)) {
        cost -= sooner(port->refund, whole);
        port->refund -= whole - cost;
    }
    const uint32_t serial = port->requests.tail - 1;
    host_prefetch(port_request(port, serial + 8));
    port->busy_out += cost;
    port->unserved_time += whole;
    request->sent = take_turn(&port->out_free, now * TICKS_PER_CYCLE, cost) / TICKS_PER_CYCLE;
    request->sm = port->sm;
    if (credits) {
        *ring_push(&credits->serials, uint32_t) = serial;
        credits->serials.head += ring_length(&credits->serials) > credits->limit;
    }
    return serial;
}

/* Queues a request that is ready at `now`, and returns its serial. `credits` may be NULL. */
uint32_t port_send(Port *port, Request request, Cycle now, Credits *credits);

/* The same for the commonest kinds, which are made in their place. */
ALWAYS_INLINE void port_send_read(Port *port, uint32_t line, unsigned sectors, uint32_t waiter,
                                  Cycle now, Credits *credits)
{
    Request *read = ring_push(&port->requests, Request);
    *read = (Request){.line = line, .waiter = waiter, .kind = REQUEST_READ, .sectors = sectors};
    port_send_newest(port, read, link_request_time(&port->costs, read), now, credits);
}

ALWAYS_INLINE Request *port_send_write(Port *port, LineUse use, Cycle now)
{
    Request *write = ring_push(&port->requests, Request);
    *write = (Request){.line = use.line, .kind = REQUEST_WRITE, .sectors = line_sectors(&use)};
    memcpy(write->bytes, use.bytes, sizeof use.bytes);
    port_send_newest(port, write, link_request_time(&port->costs, write), now, &port->writes);
    return write;
}

/* Whether L2 has answered the request. When it arrives is then near enough known, which spares most
 * waiters. */
static inline bool port_is_answered(const Port *port, uint32_t serial)
{
    return (int32_t)(serial - port->served) < 0;
}

/* When a request's answer is in the SM: 0 if long ago, NEVER if that is not known yet. */
static inline Cycle port_received_at(const Port *port, uint32_t serial)
{
    if (!ring_holds(&port->requests, serial))
        return 0;
    const Request *request = port_request(port, serial);
    return request->received ? request->answered : NEVER;
}

static inline bool returns_data(const Request *request)
{
    return request->kind == REQUEST_READ || request->kind == REQUEST_ATOMIC;
}

/* Takes in the next of the answers that port_list_answers gave. */
static inline const Request *port_receive(Port *port, uint32_t serial)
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

/* When the first request that L2 has not seen leaves, or NEVER. */
static inline Cycle port_next_sent(const Port *port)
{
    return port->served == port->requests.tail ? NEVER : port_request(port, port->served)->sent;
}

/* When the next answer arrives, or NEVER. */
Cycle port_next_arrival(Port *port);
