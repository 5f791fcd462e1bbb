/* Time. SMs count whole cycles; links and channels, whose service is a fraction of one, ticks. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef uint64_t Cycle;
typedef uint64_t Tick;

enum { TICKS_PER_CYCLE = 1024 };

#define NEVER ((Cycle)1 << 52)

static inline uint64_t later(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static inline uint64_t sooner(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline Tick to_ticks(double cycles)
{
    return (Tick)(int64_t)(cycles * TICKS_PER_CYCLE + 0.5); /* which hosts convert at once */
}

static inline Cycle to_cycles(Tick ticks)
{
    return (ticks + TICKS_PER_CYCLE - 1) / TICKS_PER_CYCLE;
}

/* Occupies a first-come, first-served unit for `cost`; returns when that starts. */
static inline uint64_t take_turn(uint64_t *free_at, uint64_t now, uint64_t cost)
{
    const uint64_t start = later(*free_at, now);
    *free_at = start + cost;
    return start;
}
