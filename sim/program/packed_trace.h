/* A piece of one warp's trace after coalescing, with only what timing needs: 32-bit words, in which
 * each run's word is followed by those of its accesses. */
#pragma once

#include "sim/program/lines.h"

enum { PACKED_WORDS = 384 };

/* The cycles that it costs to leave a run: for the next, for another, or with only some lanes. */
typedef struct {
    uint16_t straight, jump, diverged;
    bool branches, indirect;
} RunExit;

typedef struct {
    uint32_t *words;
    uint32_t length, capacity;
    uint32_t enough_accesses;   /* for the next piece to fill about PACKED_WORDS */
    uint32_t follows_pc, lanes; /* where the last run ended, and who ran it */
    RunExit exit;
    uint32_t unplaced;    /* lanes whose target an indirect branch has yet to take */
    uint8_t match_values; /* distinct, in the mean of its latest match.any; 0 if unknown */
    uint64_t exec;        /* in place of `lanes`, for a 64-lane wavefront */
} PackedTrace;

typedef struct {
    uint32_t run : 23;
    uint32_t delay : 9; /* of getting there by a jump */
} RunWord;

typedef enum {
    ROUTE_SHARED,
    ROUTE_RETRIED, /* a compare-and-swap loop in shared memory; `lines` counts its tries */
    ROUTE_REMOTE,  /* another SM's shared memory */
    ROUTE_CONSTANT,
    ROUTE_LOAD,
    ROUTE_UNCACHED_LOAD,
    ROUTE_STORE,
    ROUTE_ATOMIC,
    ROUTE_REDUCE,
    ROUTE_PREFETCH,
} Route;

/* From ROUTE_CONSTANT on, `lines` LineUses follow it; or, if `strided`, the first of them and the
 * distance from each to the next. Last come its replays, if it has any. */
typedef struct __attribute__((may_alias)) {
    uint32_t cycles : 11; /* in the load-store unit's pipe: the data banks' wavefronts */
    uint32_t tags : 7;    /* cycles in L1's tag banks, which work beside the pipe */
    uint32_t lines : 8;
    uint32_t route : 4;
    uint32_t strided : 1;
    uint32_t copies : 1; /* cp.async */
} AccessWord;

enum { LINE_WORDS = sizeof(LineUse) / sizeof(uint32_t), CONSTANT_LINE = 64 };
enum { MOST_ACCESS_CYCLES = 2047, MOST_TAG_CYCLES = 127 };

/* Between two accesses like this one. */
static inline unsigned access_cycles(AccessWord word)
{
    return word.cycles > word.tags ? word.cycles : word.tags;
}

static inline bool has_replays(AccessWord word)
{
    return word.tags > 1 && (word.route == ROUTE_LOAD || word.route == ROUTE_UNCACHED_LOAD);
}

/* The words that follow an access's own. */
static inline size_t access_tail_words(AccessWord word)
{
    if (word.route < ROUTE_CONSTANT)
        return 0;
    return (word.strided ? LINE_WORDS + 1 : (size_t)LINE_WORDS * word.lines) + has_replays(word);
}

/* The wavefronts that a load takes beyond its `cycles`, if all its lines miss. */
static inline unsigned replays_of(AccessWord word, const LineUse *lines)
{
    return has_replays(word) ? ((const uint32_t *)lines)[access_tail_words(word) - 1] : 0;
}

static inline uint32_t stride_of(const LineUse *lines)
{
    return *(const uint32_t *)(lines + 1);
}

/* The lines that follow an access's word, one by one. */
static inline LineUse line_of(AccessWord word, const LineUse *lines, unsigned index)
{
    LineUse use = lines[word.strided ? 0 : index];
    if (word.strided)
        use.line += index * stride_of(lines);
    return use;
}

/* The same in a loop: `for (LineWalk walk = walk_lines(word, lines); walk.left; walk_on(&walk))`.
 */
typedef struct {
    const LineUse *use;
    uint32_t left;
    uint32_t step;           /* of `use` */
    uint32_t offset, stride; /* from its line */
} LineWalk;

static inline LineWalk walk_lines(AccessWord word, const LineUse *lines)
{
    return (LineWalk){lines, word.lines, !word.strided, 0, word.strided ? stride_of(lines) : 0};
}

static inline void walk_on(LineWalk *walk)
{
    walk->left--;
    walk->use += walk->step;
    walk->offset += walk->stride;
}

static inline uint32_t walk_line(const LineWalk *walk)
{
    return walk->use->line + walk->offset;
}
