#include "sim/sm/arrivals.h"

#include <string.h>

enum { FIRST_CAPACITY = 16, FEW = 12, DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

void arrival_list_reserve(ArrivalList *list, uint32_t count)
{
    if (count <= list->capacity)
        return;
    list->capacity = MAX(2 * count, FIRST_CAPACITY);
    list->items = g_renew(Arrival, list->items, list->capacity);
}

void arrival_sorter_destroy(ArrivalSorter *sorter)
{
    g_free(sorter->due.items);
    g_free(sorter->spare.items);
}

static void sort_by_insertion(Arrival *items, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++) {
        const Arrival item = items[i];
        uint32_t at = i;
        for (; at && items[at - 1].time > item.time; at--)
            items[at] = items[at - 1];
        items[at] = item;
    }
}

/* No time is above `latest`. */
static void sort_by_digits(ArrivalSorter *sorter, uint64_t latest)
{
    const uint32_t count = sorter->due.count;
    for (unsigned shift = 0; latest >> shift; shift += DIGIT_BITS) {
        arrival_list_reserve(&sorter->spare, count);
        const ArrivalList from = sorter->due, to = sorter->spare;
        const uint32_t digits = sooner((latest >> shift) + 1, DIGITS);
        uint32_t places[DIGITS];
        memset(places, 0, digits * sizeof *places);
        for (uint32_t i = 0; i < count; i++)
            places[(from.items[i].time >> shift) % DIGITS]++;
        for (uint32_t digit = 0, before = 0; digit < digits; digit++) {
            const uint32_t own = places[digit];
            places[digit] = before;
            before += own;
        }
        for (uint32_t i = 0; i < count; i++)
            to.items[places[(from.items[i].time >> shift) % DIGITS]++] = from.items[i];
        sorter->due = (ArrivalList){to.items, count, to.capacity};
        sorter->spare = from;
    }
}

void arrivals_take(Arrivals *arrivals, Cycle until, ArrivalSorter *sorter)
{
    sorter->due.count = 0;
    if (arrivals_next(arrivals) >= until)
        return;
    const uint32_t count = arrivals->coming.count;
    arrival_list_reserve(&sorter->due, count);
    Arrival *coming = arrivals->coming.items, *due = sorter->due.items;
    /* The times of those that are due are counted from the first. */
    const uint32_t first = (uint32_t)arrivals->soonest, span = until - arrivals->soonest;
    size_t taken = 0;
    uint32_t next = UINT32_MAX;
    for (size_t i = 0; i < count; i++) {
        const Arrival item = coming[i];
        const uint32_t time = item.time - first;
        coming[i - taken] = item;
        due[taken] = (Arrival){time, item.serial};
        taken += time < span;
        next = MIN(next, time - span); /* which is large for one that is due */
    }
    arrivals->coming.count -= taken;
    arrivals->soonest = until + next;
    sorter->due.count = taken;
    if (taken <= FEW)
        sort_by_insertion(due, taken);
    else
        sort_by_digits(sorter, span - 1);
}
