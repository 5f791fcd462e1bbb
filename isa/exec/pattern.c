#include "isa/exec/pattern.h"

#include "isa/exec/shuffles.h"

enum { WINDOW_BYTES = sizeof(Words), NEAR = 1 << 30 };

static uint32_t hash_offsets(const Row *offsets, uint64_t key)
{
    Words sum = {0};
    FOR_EACH_PART (part) {
        const Words mixed = (offsets->part[part] + lane_numbers(part) * 0x9E3779B9U) * 0x85EBCA6BU;
        sum += (mixed ^ mixed >> 15) * 0xC2B2AE35U;
    }
    uint32_t total = 0;
    for (unsigned lane = 0; lane < PART_LANES; lane++)
        total += sum[lane];
    return (uint32_t)((key + total * UINT64_C(0x100000001)) * UINT64_C(0x9E3779B97F4A7C15) >> 32);
}

static void set_offsets(Pattern *pattern, const Row *restrict offsets, unsigned bytes)
{
    int32_t low = 0, high = 0;
    uint32_t bits = 0;
    for (unsigned lane = 0; lane < WARP_LANES; lane++) {
        const int32_t offset = (int32_t)offsets->lane[lane];
        low = MIN(low, offset);
        high = MAX(high, offset);
        bits |= (uint32_t)offset;
    }
    int64_t *restrict traced = pattern->traced.offset;
    for (unsigned lane = 0; lane < WARP_LANES; lane++)
        traced[lane] = (int32_t)offsets->lane[lane];
    const bool regular = !(bits & (bytes - 1)) && low > -NEAR && high < NEAR;
    pattern->offsets = *offsets;
    pattern->low = regular ? low : G_MININT64 / 4;
    pattern->high = regular ? high : G_MAXINT64 / 4;
    pattern->shape = bits ? SHAPE_SCATTERED : SHAPE_BROADCAST;
}

/* Covers a part's lanes with windows, lowest first, and returns how many it takes. */
static unsigned plan_part(Pattern *pattern, unsigned part, unsigned bytes)
{
    const int32_t *offsets = (const int32_t *)pattern->offsets.lane;
    uint32_t left = pattern->traced.lanes & (((1U << PART_LANES) - 1) << part * PART_LANES);
    unsigned count = 0;
    for (; left; count++) {
        if (count == MAX_WINDOWS)
            return count + 1;
        int32_t start = G_MAXINT32;
        FOR_EACH_LANE (lane, left)
            start = MIN(start, offsets[lane] & ~3);
        pattern->window_start[part][count] = start;
        FOR_EACH_LANE (lane, left) {
            if (offsets[lane] - start + (int32_t)bytes > WINDOW_BYTES)
                continue;
            pattern->word_in_window.lane[lane] = (uint32_t)(offsets[lane] - start) / 4;
            pattern->window_lanes[count] |= 1U << lane;
        }
        left &= ~pattern->window_lanes[count];
    }
    return count;
}

static Shape plan(Pattern *pattern, unsigned bytes)
{
    if (pattern->shape == SHAPE_BROADCAST || pattern->high >= NEAR)
        return pattern->shape;
    bool dense = bytes >= 4;
    for (unsigned lane = 0; lane < WARP_LANES; lane++)
        dense &= pattern->offsets.lane[lane] == lane * bytes;
    if (dense)
        return SHAPE_DENSE;
    if (!HAS_PERMUTES)
        return SHAPE_SCATTERED;
    bool by_parts = bytes >= 4 && pattern->traced.lanes == ALL_LANES;
    for (unsigned lane = 0; lane < WARP_LANES; lane++)
        by_parts &= pattern->offsets.lane[lane] == pattern->offsets.lane[lane - lane % PART_LANES];
    if (by_parts)
        return SHAPE_PART_BROADCAST;

    memset(pattern->window_lanes, 0, sizeof pattern->window_lanes);
    memset(pattern->window_start, 0, sizeof pattern->window_start);
    unsigned windows = 0;
    for (unsigned part = 0; part < PARTS; part++) {
        const unsigned count = plan_part(pattern, part, bytes);
        windows = MAX(windows, count);
    }
    if (HAS_QUADS && bytes == 4 * MAX_WORDS && windows > 1)
        return SHAPE_SCATTERED;
    return windows == 1             ? SHAPE_ONE_WINDOW
           : windows == 2           ? SHAPE_TWO_WINDOWS
           : windows <= MAX_WINDOWS ? SHAPE_FOUR_WINDOWS
                                    : SHAPE_SCATTERED;
}

static bool has_offsets(const Pattern *pattern, const Row *offsets)
{
    Words difference = {0};
    FOR_EACH_PART (part)
        difference |= pattern->offsets.part[part] ^ offsets->part[part];
    return words_are_zero(difference);
}

Pattern *VECTORIZED(patterns_find)(Patterns *patterns, uint64_t batch, const Row *addresses,
                                   uint32_t lanes, unsigned bytes)
{
    const uint32_t first = addresses->lane[first_lane(lanes)];
    Row offsets;
    FOR_EACH_PART (part)
        offsets.part[part] = words_blend(lanes, part, addresses->part[part] - first, words_of(0));
    const uint64_t key = pattern_key(lanes, bytes);
    const uint32_t hash = hash_offsets(&offsets, key), index = hash % KEPT_PATTERNS;

    if (patterns->seen[index] == hash || patterns->seen[index ^ 1] == hash) {
        Pattern *one = &patterns->kept[index], *other = &patterns->kept[index ^ 1];
        if (one->key == key && has_offsets(one, &offsets))
            return one;
        if (other->key == key && has_offsets(other, &offsets))
            return other;
        Pattern *oldest = one->used <= other->used ? one : other;
        if (oldest->used + 1 < batch) {
            const uint32_t position = (uint32_t)(oldest - patterns->kept);
            patterns->seen[position] = hash;
            oldest->key = key;
            oldest->traced.lanes = lanes;
            oldest->traced.slot = 1 + 2 * TRANSIENT_PATTERNS + position;
            oldest->traced.serial = ++patterns->serial;
            set_offsets(oldest, &offsets, bytes);
            oldest->shape = plan(oldest, bytes);
            return oldest;
        }
    }
    patterns->seen[patterns->seen[index] && !patterns->seen[index ^ 1] ? index ^ 1 : index] = hash;
    Pattern *transient = patterns_take_transient(patterns, lanes);
    set_offsets(transient, &offsets, bytes);
    return transient;
}
