/* The answers on their way to an SM. Each window takes many at once, which are cheaper to sort then
 * than to keep in a heap. */
#pragma once

#include "sim/common/clock.h"

typedef struct {
    uint32_t time; /* its low bits */
    uint32_t serial;
} Arrival;

typedef struct {
    Arrival *items;
    uint32_t count, capacity;
} ArrivalList;

/* Zeroed, it is empty. */
typedef struct {
    ArrivalList coming; /* in the order in which they were added */
    Cycle soonest;      /* of those, if there are any */
} Arrivals;

/* A host thread's scratch space. */
typedef struct {
    ArrivalList due, spare;
} ArrivalSorter;

void arrival_list_reserve(ArrivalList *list, uint32_t count);

static inline void arrivals_add(Arrivals *arrivals, Cycle time, uint32_t serial)
{
    ArrivalList *coming = &arrivals->coming;
    if (G_UNLIKELY(coming->count == coming->capacity))
        arrival_list_reserve(coming, coming->count + 1);
    arrivals->soonest = coming->count ? sooner(arrivals->soonest, time) : time;
    coming->items[coming->count++] = (Arrival){(uint32_t)time, serial};
}

static inline Cycle arrivals_next(const Arrivals *arrivals)
{
    return arrivals->coming.count ? arrivals->soonest : NEVER;
}

/* Moves those that arrive before `until` to `sorter->due`: by time, and then as they were added. */
void arrivals_take(Arrivals *arrivals, Cycle until, ArrivalSorter *sorter);

void arrival_sorter_destroy(ArrivalSorter *sorter);
