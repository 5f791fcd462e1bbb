#include "sim/common/queues.h"

#include <stdlib.h>

#include "sim/common/host.h"

enum { FIRST_CAPACITY = 16 };

void ring_grow(Ring *ring, size_t item_bytes)
{
    const uint32_t capacity = MAX(2 * ring->capacity, FIRST_CAPACITY);
    void *aligned;
    if (posix_memalign(&aligned, HOST_LINE, capacity * item_bytes))
        g_error("out of memory for %u items of a queue", capacity);
    char *items = aligned;
    for (uint32_t serial = ring->head; serial != ring->tail; serial++)
        memcpy(items + (serial & (capacity - 1)) * item_bytes,
               ring->items + (serial & (ring->capacity - 1)) * item_bytes, item_bytes);
    g_free(ring->items);
    ring->items = items;
    ring->capacity = capacity;
}

static inline bool precedes(Event a, Event b)
{
    return (a.time < b.time) | ((a.time == b.time) & (a.what < b.what));
}

void agenda_add(Agenda *agenda, uint64_t time, uint64_t what)
{
    if (agenda->count == agenda->capacity) {
        agenda->capacity = MAX(2 * agenda->capacity, FIRST_CAPACITY);
        agenda->events = g_renew(Event, agenda->events, agenda->capacity);
    }
    const Event event = {time, what};
    uint32_t at = agenda->count++;
    for (; at && precedes(event, agenda->events[(at - 1) / 2]); at = (at - 1) / 2)
        agenda->events[at] = agenda->events[(at - 1) / 2];
    agenda->events[at] = event;
}

Event agenda_take(Agenda *agenda)
{
    Event *events = agenda->events;
    const Event first = events[0], last = events[--agenda->count];
    uint32_t at = 0;
    for (uint32_t child = 1; child < agenda->count; at = child, child = 2 * at + 1) {
        child += precedes(events[child + 1], events[child]) & (child + 1 < agenda->count);
        if (!precedes(events[child], last))
            break;
        events[at] = events[child];
    }
    events[at] = last;
    return first;
}
