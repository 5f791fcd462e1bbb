/* A first-in, first-out list that bounds how many lines may be dirty, or partly written. */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    uint32_t line, set;
} RecentLine;

typedef struct {
    RecentLine *lines;
    uint32_t count, oldest;
} Recent;

static inline Recent recent_new(uint64_t lines, double share)
{
    const uint32_t count = MAX((uint32_t)((double)lines * share), 1);
    return (Recent){.lines = g_new0(RecentLine, count), .count = count};
}

static inline void recent_copy(Recent *to, const Recent *from)
{
    memcpy(to->lines, from->lines, from->count * sizeof *from->lines);
    to->oldest = from->oldest;
}

/* Returns the line that drops out. */
static inline RecentLine recent_add(Recent *recent, RecentLine line)
{
    const RecentLine dropped = recent->lines[recent->oldest];
    recent->lines[recent->oldest] = line;
    recent->oldest = recent->oldest + 1 == recent->count ? 0 : recent->oldest + 1;
    return dropped;
}
