#include "sim/sm/arrivals.h"

enum { FIRST_CAPACITY = 16, NEAR_CYCLES = 1024 };

void arrival_list_reserve(ArrivalList *list, uint32_t count)
{
    if (count <= list->capacity)
        return;
    list->capacity = MAX(2 * count, FIRST_CAPACITY);
    list->items = g_renew(Arrival, list->items, list->capacity);
}

void arrivals_destroy(Arrivals *arrivals)
{
    g_free(arrivals->near.list.items);
    g_free(arrivals->far.list.items);
}

void arrival_sorter_destroy(ArrivalSorter *sorter)
{
    g_free(sorter->due.items);
    g_free(sorter->unsorted.items);
    g_free(sorter->first);
    g_free(sorter->any);
}

/* Appends those that arrive before `until`, of which there must be some, to `to`. */
static void move_before(Coming *coming, Cycle until, ArrivalList *to)
{
    const uint32_t count = coming->list.count;
    arrival_list_reserve(to, to->count + count);
    Arrival *items = coming->list.items, *moved = to->items + to->count;
    const uint32_t span = sooner(until - coming->soonest, INT32_MAX), end = coming->soonest + span;
    size_t taken = 0;
    uint32_t next = UINT32_MAX;
    for (size_t i = 0; i < count; i++) {
        const Arrival item = items[i];
        const uint32_t beyond = item.time - end; /* which is large for one that is moved */
        items[i - taken] = moved[taken] = item;
        taken += beyond >= -span;
        next = MIN(next, beyond);
    }
    coming->list.count -= taken;
    coming->soonest = until + next;
    to->count += taken;
}

/* They arrive in the `cycles` from `start` on. */
static void sort(ArrivalSorter *sorter, uint32_t start, uint32_t cycles)
{
    if (G_UNLIKELY(cycles > sorter->cycles)) {
        sorter->cycles = 2 * cycles;
        g_free(sorter->first);
        g_free(sorter->any);
        sorter->first = g_new0(uint32_t, sorter->cycles);
        sorter->any = g_new0(uint64_t, sorter->cycles / 64 + 1);
    }
    Arrival *items = sorter->unsorted.items;
    uint32_t *first = sorter->first;
    uint64_t *any = sorter->any;
    for (uint32_t place = sorter->unsorted.count; place; place--) {
        const uint32_t cycle = items[place - 1].time - start;
        items[place - 1].time = first[cycle]; /* from here on, the next of that cycle */
        first[cycle] = place;
        any[cycle / 64] |= (uint64_t)1 << cycle % 64;
    }
    arrival_list_reserve(&sorter->due, sorter->unsorted.count);
    sorter->due.count = sorter->unsorted.count;
    Arrival *out = sorter->due.items;
    for (uint32_t word = 0; word * 64 < cycles; any[word++] = 0)
        for (uint64_t left = any[word]; left;) {
            const uint32_t cycle = word * 64 + __builtin_ctzll(left);
            const Arrival item = items[first[cycle] - 1];
            *out++ = (Arrival){start + cycle, item.serial};
            first[cycle] = item.time;
            left &= left - !item.time;
        }
}

void arrivals_take(Arrivals *arrivals, Cycle until, ArrivalSorter *sorter)
{
    Coming *near = &arrivals->near, *far = &arrivals->far;
    sorter->due.count = sorter->unsorted.count = 0;
    if (until > arrivals->far_from) {
        near->soonest = arrivals_next(arrivals);
        arrivals->far_from = until + NEAR_CYCLES;
        if (far->list.count && far->soonest < arrivals->far_from)
            move_before(far, arrivals->far_from, &near->list);
    }
    const Cycle start = arrivals_next(arrivals);
    if (start >= until)
        return;
    move_before(near, until, &sorter->unsorted);
    sort(sorter, (uint32_t)start, until - start);
}
