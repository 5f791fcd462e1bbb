/* The tags of a set-associative cache. What a line holds is its user's to keep, in an array indexed
 * by the line's place. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "sim/common/host.h"
#include "sim/memory/hash.h"

enum { CACHE_WAYS = 16, FEW_WAYS = 4 }; /* the most; and what one vector of the host holds */

#define CACHE_ABSENT UINT32_MAX

/* The choices of l1.replacement and l2.replacement. */
typedef enum { REPLACE_LRU, REPLACE_FIFO, REPLACE_RANDOM } Replacement;

typedef struct {
    uint32_t *tags;    /* `stride` for each set; a line's number plus one, or 0 */
    uint64_t *recency; /* each set's ways, four bits each, the youngest lowest */
    Divisor sets;
    Divisor hashed_sets; /* those for each value of a line's `plain_bits` lowest bits */
    unsigned plain_bits;
    uint32_t stride; /* FEW_WAYS or CACHE_WAYS */
    uint32_t ways;
    uint32_t larger_sets; /* so many have one way more, which makes any size exact */
    Replacement replacement;
    uint32_t misses; /* which seed the random choice */
} Cache;

/* What to ask of pages_new for a table that is looked up at random: a large one gets a huge page.
 */
static inline size_t table_bytes(size_t bytes)
{
    enum { HUGE_PAGE = 2 << 20 };
    return bytes < HUGE_PAGE / 8 ? bytes : (bytes + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
}

/* With at most `ways` to a set. */
void cache_init_ways(Cache *cache, uint64_t lines, unsigned ways, Replacement replacement);

static inline void cache_init(Cache *cache, uint64_t lines)
{
    cache_init_ways(cache, lines, CACHE_WAYS, REPLACE_LRU);
}

/* Keeps up to so many low bits of a line's number out of the hash that picks its set. */
void cache_keep_low_bits(Cache *cache, unsigned bits);

void cache_destroy(Cache *cache);

/* Between two caches of one size. */
void cache_copy(Cache *to, const Cache *from);

/* Forgets every line. */
void cache_empty(Cache *cache);

static inline uint32_t cache_places(const Cache *cache)
{
    return cache->stride * cache->sets.value;
}

static inline uint32_t cache_set(const Cache *cache, uint32_t line)
{
    const unsigned bits = cache->plain_bits;
    return spread(line >> bits, cache->hashed_sets) << bits | (line & ((1U << bits) - 1));
}

static inline unsigned matching_ways(const Cache *cache, uint32_t set, uint32_t tag)
{
    const uint32_t *tags = &cache->tags[(size_t)set * cache->stride];
#ifdef __SSE2__
    const __m128i wanted = _mm_set1_epi32((int)tag), *four = (const __m128i *)tags;
    if (cache->stride == FEW_WAYS)
        return _mm_movemask_ps(_mm_castsi128_ps(_mm_cmpeq_epi32(four[0], wanted)));
    const __m128i low =
        _mm_packs_epi32(_mm_cmpeq_epi32(four[0], wanted), _mm_cmpeq_epi32(four[1], wanted));
    const __m128i high =
        _mm_packs_epi32(_mm_cmpeq_epi32(four[2], wanted), _mm_cmpeq_epi32(four[3], wanted));
    return _mm_movemask_epi8(_mm_packs_epi16(low, high));
#else
    unsigned ways = 0;
    for (unsigned way = 0; way < cache->stride; way++)
        ways |= (unsigned)(tags[way] == tag) << way;
    return ways;
#endif
}

static inline uint32_t cache_tag(uint32_t line)
{
    return line + 1 ?: 1;
}

static inline unsigned cache_ways_of(const Cache *cache, uint32_t set)
{
    return cache->ways + (set < cache->larger_sets);
}

/* Moves a way forward in a set's order until only `age` ways are younger, unless fewer are. */
static inline uint64_t make_younger(uint64_t order, uint64_t way, unsigned age)
{
    const uint64_t ones = 0x1111111111111111U, differs = order ^ way * ones;
    const uint64_t found = (differs - ones) & ~differs & ones << 3;
    const uint64_t up_to_it = found ^ (found - 1), younger = ((uint64_t)1 << 4 * age) - 1;
    const uint64_t moved = up_to_it & ~younger;
    return order ^ ((order ^ ((order & ~younger) << 4 | way << 4 * age)) & moved);
}

/* Forgets the oldest line of the set; false if it has none. */
static inline bool cache_drop_oldest(Cache *cache, uint32_t set)
{
    for (unsigned age = cache_ways_of(cache, set); age-- > 0;) {
        uint32_t *tag = &cache->tags[set * cache->stride + (cache->recency[set] >> 4 * age & 15)];
        if (*tag) {
            *tag = 0;
            return true;
        }
    }
    return false;
}

typedef struct {
    uint32_t place;
    bool hit;
    uint32_t evicted; /* after a miss, the line that had the place, or CACHE_ABSENT */
} CacheUse;

__attribute__((always_inline)) static inline unsigned victim_way(const Cache *cache, uint32_t set)
{
    const unsigned ways = cache_ways_of(cache, set);
    const unsigned empty = matching_ways(cache, set, 0) & ((1U << ways) - 1);
    if (empty)
        return __builtin_ctz(empty);
    if (cache->replacement == REPLACE_RANDOM)
        return scale_below(scramble(cache->misses), ways);
    return cache->recency[set] >> 4 * (ways - 1) & 15;
}

/* What cache_use would do, without doing it. */
static inline CacheUse cache_peek(const Cache *cache, uint32_t line)
{
    const uint32_t set = cache_set(cache, line);
    const unsigned ways = matching_ways(cache, set, cache_tag(line));
    const uint32_t place =
        set * cache->stride + (ways ? (unsigned)__builtin_ctz(ways) : victim_way(cache, set));
    return (CacheUse){place, ways != 0, cache->tags[place] - 1};
}

/* The line's place, or CACHE_ABSENT. It does not count as a use. */
static inline uint32_t cache_find_in(const Cache *cache, uint32_t set, uint32_t line)
{
    const unsigned ways = matching_ways(cache, set, cache_tag(line));
    return ways ? set * cache->stride + __builtin_ctz(ways) : CACHE_ABSENT;
}

static inline uint32_t cache_find(const Cache *cache, uint32_t line)
{
    return cache_find_in(cache, cache_set(cache, line), line);
}

/* Makes the line present in a set of the caller's choice, with at most `age` younger ones. */
__attribute__((always_inline)) static inline CacheUse cache_use_in(Cache *cache, uint32_t set,
                                                                   uint32_t line, unsigned age)
{
    uint32_t *tags = &cache->tags[(size_t)set * cache->stride];
    uint64_t *order = &cache->recency[set];
    const uint32_t first = set * cache->stride, tag = cache_tag(line);
    const unsigned ways = matching_ways(cache, set, tag);
    if (ways) {
        const unsigned way = __builtin_ctz(ways);
        if (cache->replacement == REPLACE_LRU)
            *order = make_younger(*order, way, age);
        return (CacheUse){first + way, true, line};
    }
    const unsigned way = victim_way(cache, set);
    const uint32_t evicted = tags[way] - 1;
    *order = make_younger(*order, way, age);
    tags[way] = tag;
    cache->misses++;
    return (CacheUse){first + way, false, evicted};
}

/* Makes the line present, and the youngest of its set. */
__attribute__((always_inline)) static inline CacheUse cache_use(Cache *cache, uint32_t line)
{
    return cache_use_in(cache, cache_set(cache, line), line, 0);
}
