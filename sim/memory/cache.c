#include "sim/memory/cache.h"

#include <glib.h>
#include <string.h>

#include "isa/pages.h"

void cache_init_ways(Cache *cache, uint64_t lines, unsigned ways, Replacement replacement)
{
    lines = MAX(lines, 1);
    const size_t sets = (lines + ways - 1) / ways;
    *cache = (Cache){.sets = divisor_of(sets),
                     .hashed_sets = divisor_of(sets),
                     .stride = ways <= FEW_WAYS ? FEW_WAYS : CACHE_WAYS,
                     .ways = lines / sets,
                     .larger_sets = lines % sets,
                     .replacement = replacement};
    cache->tags = pages_new(table_bytes(cache_places(cache) * sizeof *cache->tags));
    cache->recency = g_new(uint64_t, sets);
    for (size_t set = 0; set < sets; set++)
        cache->recency[set] = 0xFEDCBA9876543210U;
}

void cache_keep_low_bits(Cache *cache, unsigned bits)
{
    cache->plain_bits = MIN(bits, (unsigned)__builtin_ctz(cache->sets.value));
    cache->hashed_sets = divisor_of(cache->sets.value >> cache->plain_bits);
}

void cache_destroy(Cache *cache)
{
    pages_free(cache->tags, table_bytes(cache_places(cache) * sizeof *cache->tags));
    g_free(cache->recency);
}

void cache_copy(Cache *to, const Cache *from)
{
    memcpy(to->tags, from->tags, cache_places(from) * sizeof *from->tags);
    memcpy(to->recency, from->recency, from->sets.value * sizeof *from->recency);
    to->misses = from->misses;
}

void cache_empty(Cache *cache)
{
    memset(cache->tags, 0, cache_places(cache) * sizeof *cache->tags);
}
