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

/* In the order in which they were added. */
typedef struct {
    ArrivalList list;
    Cycle soonest; /* if there are any */
} Coming;

/* Zeroed, it is empty. Those that are far off are kept apart, so that few windows go through them.
 */
typedef struct {
    Coming near, far;
    Cycle far_from;
} Arrivals;

/* A host thread's scratch space. It sorts by listing arrivals under their cycles. */
typedef struct {
    ArrivalList due, unsorted;
    uint32_t *first; /* for each cycle: a place in `unsorted` and one, or 0 */
    uint64_t *any;   /* a bit for each cycle */
    uint32_t cycles;
} ArrivalSorter;

void arrival_list_reserve(ArrivalList *list, uint32_t count);

static inline void arrivals_add(Arrivals *arrivals, Cycle time, uint32_t serial)
{
    Coming *coming = time < arrivals->far_from ? &arrivals->near : &arrivals->far;
    ArrivalList *list = &coming->list;
    if (G_UNLIKELY(list->count == list->capacity))
        arrival_list_reserve(list, list->count + 1);
    coming->soonest = list->count ? sooner(coming->soonest, time) : time;
    list->items[list->count++] = (Arrival){(uint32_t)time, serial};
}

static inline Cycle arrivals_next(const Arrivals *arrivals)
{
    const Coming *coming = arrivals->near.list.count ? &arrivals->near : &arrivals->far;
    return coming->list.count ? coming->soonest : NEVER;
}

/* Moves those that arrive before `until` to `sorter->due`: by time, and then as they were added. */
void arrivals_take(Arrivals *arrivals, Cycle until, ArrivalSorter *sorter);

void arrivals_destroy(Arrivals *arrivals);
void arrival_sorter_destroy(ArrivalSorter *sorter);
