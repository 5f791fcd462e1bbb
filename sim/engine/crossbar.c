#include "sim/engine/crossbar.h"

#include "sim/common/host.h"

/* One SM's way in. */
typedef struct Inlet {
    struct Inlet *next; /* among those whose request leaves in the same cycle */
    Port *port;
    Tick free;
    Tick *taken, *end, *oldest; /* a ring: when L2 took each of the latest words */
} Inlet;

typedef struct {
    Inlet *first, **end;
} Leaving;

struct Crossbar {
    L2 *l2;
    Cycle window;
    Inlet *inlets;
    Tick *taken;      /* the inlets' rings */
    Leaving *leaving; /* for each cycle of the window */
};

Crossbar *crossbar_new(L2 *l2, const Arch *arch, Cycle window)
{
    Crossbar *crossbar = g_new(Crossbar, 1);
    const uint32_t words = arch->link_crossbar_words;
    *crossbar = (Crossbar){.l2 = l2,
                           .window = window,
                           .inlets = g_new0(Inlet, arch->sm_count),
                           .taken = g_new0(Tick, (size_t)arch->sm_count * words),
                           .leaving = g_new0(Leaving, window)};
    for (size_t sm = 0; sm < arch->sm_count; sm++) {
        Tick *ring = crossbar->taken + sm * words;
        crossbar->inlets[sm] = (Inlet){.taken = ring, .end = ring + words, .oldest = ring};
    }
    for (Leaving *leaving = crossbar->leaving; leaving < crossbar->leaving + window; leaving++)
        leaving->end = &leaving->first;
    return crossbar;
}

void crossbar_free(Crossbar *crossbar)
{
    g_free(crossbar->inlets);
    g_free(crossbar->taken);
    g_free(crossbar->leaving);
    g_free(crossbar);
}

/* The other SMs' requests come between two of one port, which gives the host time to fetch. */
static inline void prefetch_requests(const L2 *l2, const Port *port)
{
    if (port->served + 1 != port->requests.tail)
        l2_prefetch(l2, port_request(port, port->served + 1));
    host_prefetch(port_request(port, port->served + 6));
}

/* Lists the inlet under the cycle in which its next request leaves. */
static inline void line_up(Crossbar *crossbar, Inlet *inlet, Cycle start)
{
    Port *port = inlet->port;
    if (port->served == port->requests.tail)
        return;
    Request *request = port_request(port, port->served);
    const Cycle wanted = request->sent;
    inlet->free = later(later(inlet->free, *inlet->oldest), wanted * TICKS_PER_CYCLE);
    request->sent = inlet->free / TICKS_PER_CYCLE;
    if (request->sent >= start + crossbar->window) {
        if (request->sent > wanted)
            port_fall_behind(port, inlet->free);
        return;
    }
    prefetch_requests(crossbar->l2, port);
    Leaving *leaving = &crossbar->leaving[request->sent - start];
    *leaving->end = inlet;
    leaving->end = &inlet->next;
    inlet->next = NULL;
}

void crossbar_address(const Crossbar *crossbar, Port *port)
{
    for (; port->located != port->requests.tail; port->located++)
        l2_locate(crossbar->l2, port_request(port, port->located));
}

void crossbar_offer(Crossbar *crossbar, Port *port, Cycle start)
{
    crossbar->inlets[port->sm].port = port;
    if (port->served != port->requests.tail)
        l2_prefetch(crossbar->l2, port_request(port, port->served));
    line_up(crossbar, &crossbar->inlets[port->sm], start);
}

static inline void carry(Crossbar *crossbar, Inlet *inlet)
{
    Port *port = inlet->port;
    Request *request = port_request(port, port->served++);
    const Tick time = link_request_time(&port->costs, request);
    unsigned words = request_words(request);
    inlet->free += time;
    port->unserved_time -= time;
    const Tick taken = l2_serve(crossbar->l2, request);
    Tick *oldest = inlet->oldest;
    for (; words; words--) {
        *oldest++ = taken;
        oldest = oldest == inlet->end ? inlet->taken : oldest;
    }
    inlet->oldest = oldest;
}

void crossbar_carry(Crossbar *crossbar, Cycle start)
{
    for (Leaving *leaving = crossbar->leaving; leaving < crossbar->leaving + crossbar->window;
         leaving++)
        while (leaving->first) {
            Inlet *inlet = leaving->first;
            leaving->first = inlet->next;
            leaving->end = inlet->next ? leaving->end : &leaving->first;
            carry(crossbar, inlet);
            line_up(crossbar, inlet, start);
        }
}
