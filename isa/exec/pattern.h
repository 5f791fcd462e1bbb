/* The shapes of warps' accesses, each worked out once and shared by all that have it. */
#pragma once

#include "isa/exec/lanes.h"
#include "isa/exec/trace.h"

enum { MAX_PARTS = WARP_LANES / 4, MAX_WINDOWS = 4 };

typedef enum {
    SHAPE_SCATTERED,
    SHAPE_BROADCAST,
    SHAPE_DENSE,          /* all lanes, one after another */
    SHAPE_PART_BROADCAST, /* all lanes, and those of each part at one place */
    SHAPE_ONE_WINDOW,     /* each part's lanes lie within one host vector */
    SHAPE_TWO_WINDOWS,
    SHAPE_FOUR_WINDOWS,
} Shape;

typedef struct {
    uint64_t key;  /* its lanes and their width; 0 for a pattern that may not be remembered */
    uint64_t used; /* the last batch that traced it */

    /* The least and greatest offset. They fail any bounds check if lanes are misaligned or far
     * apart, which leaves such accesses to the lane-by-lane path. */
    int64_t low, high;
    uint32_t shape;
    uint32_t window_lanes[MAX_WINDOWS];
    Row offsets; /* from the first active lane; 0 for idle ones */
    Row word_in_window;
    int32_t window_start[MAX_PARTS][MAX_WINDOWS];
    AccessPattern traced;
} Pattern;

/* A pattern is kept only when it is seen again, so that random accesses do not flush the table. The
 * others take turns in two small pools, which alternate batches use. */
enum {
    TRANSIENT_PATTERNS = 2 * TRACE_ACCESSES, /* an access that leaves the fast path takes two */
    KEPT_PATTERNS = 1024,
    PATTERN_COUNT = 1 + 2 * TRANSIENT_PATTERNS + KEPT_PATTERNS,
};

typedef struct {
    uint64_t serial;
    uint32_t next_transient;
    uint32_t seen[KEPT_PATTERNS]; /* hashes */
    Pattern idle;
    Pattern transient[2 * TRANSIENT_PATTERNS];
    Pattern kept[KEPT_PATTERNS];
} Patterns;

G_STATIC_ASSERT((int)PATTERN_COUNT <= (int)TRACE_PATTERNS);

ALWAYS_INLINE uint64_t pattern_key(uint32_t lanes, unsigned bytes)
{
    return (uint64_t)bytes << 32 | lanes;
}

ALWAYS_INLINE void patterns_begin_batch(Patterns *patterns, uint64_t batch)
{
    patterns->next_transient = batch % 2 * TRANSIENT_PATTERNS;
}

/* The caller fills in its offsets. */
static inline Pattern *patterns_take_transient(Patterns *patterns, uint32_t lanes)
{
    const uint32_t index = patterns->next_transient++;
    Pattern *pattern = &patterns->transient[index];
    pattern->traced.lanes = lanes;
    pattern->traced.slot = 1 + index;
    pattern->traced.serial = ++patterns->serial;
    return pattern;
}

/* The pattern of the lanes' words in `addresses`, taken modulo 2^32. */
typedef Pattern *PatternFinder(Patterns *patterns, uint64_t batch, const Row *addresses,
                               uint32_t lanes, unsigned bytes);
DECLARE_VECTORIZED(PatternFinder, patterns_find);
