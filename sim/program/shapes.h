/* What an access's pattern of addresses comes to in banks, lines and tags. Patterns repeat, so each
 * is worked out once. */
#pragma once

#include "isa/exec/lanes.h"
#include "sim/common/host.h"
#include "sim/memory/hash.h"
#include "sim/program/coalesce.h"

enum { SHAPES = 1024, WORD_BYTES = 4 };

/* The wavefronts and lines of one access pattern at one alignment, cached. */
struct __attribute__((aligned(HOST_LINE))) Shape {
    uint64_t serial, target; /* of its pattern, and of a copy's destination */
    uint32_t key;
    uint16_t wavefronts, ideal;
    uint16_t line_count, sectors;
    uint8_t missed;            /* a wide load's wavefronts, if its lines miss */
    bool strided;              /* its many lines are alike, and evenly spaced */
    bool is_simple;            /* so that `word` and its lines are all that a packed trace needs */
    AccessWord word;           /* of a global access, but for its route */
    LineUse lines[WARP_LANES]; /* counted from the base's line */
    uint32_t words[WARP_LANES];
};

/* Offsets may be negative, so the lanes are placed far from address 0. */
static const uint64_t MIDDLE = (uint64_t)LINE_BYTES << 32;

static inline void place_lanes(const TraceAccess *access, uint64_t base, LaneAddresses *lanes)
{
    lanes->lanes = access->pattern->lanes;
    lanes->bytes = access->bytes;
    for (unsigned lane = 0; lane < WARP_LANES; lane++)
        lanes->address[lane] = base + access->pattern->offset[lane];
}

/* The shape's entry; `known` says whether it is filled in. */
static inline Shape *find_shape(Coalescer *coalescer, const TraceAccess *access, uint32_t variant,
                                bool *known)
{
    const uint32_t key = variant << 8 | access->bytes;
    Shape *shape =
        &coalescer
             ->shapes[scale_below((key + (access->pattern->slot << 20)) * 0x9E3779B1U, SHAPES)];
    *known = shape->serial == access->pattern->serial && shape->key == key;
    shape->serial = access->pattern->serial;
    shape->key = key;
    return shape;
}

static inline uint32_t bank_skew(const Banks *banks, const TraceAccess *access)
{
    return G_LIKELY(banks->width == WORD_BYTES) ? (uint32_t)access->base % WORD_BYTES
                                                : (uint32_t)access->base % banks->width;
}

static inline const Shape *shared_shape(Coalescer *coalescer, const TraceAccess *access,
                                        BankedAccess kind)
{
    const Banks *banks = &coalescer->shared_banks;
    const uint32_t skew = bank_skew(banks, access);
    bool known;
    Shape *shape = find_shape(coalescer, access, skew << 3 | kind, &known);
    if (G_UNLIKELY(!known)) {
        LaneAddresses lanes;
        place_lanes(access, MIDDLE * banks->width + skew, &lanes);
        shape->wavefronts = bank_wavefronts(banks, &lanes, kind);
        shape->ideal = ideal_wavefronts(banks, &lanes, shape->wavefronts);
    }
    return shape;
}

/* An access that its guard emptied still takes a turn. */
static inline unsigned pipe_cycles(const Arch *arch, unsigned wavefronts)
{
    return CLAMP(wavefronts * arch->lsu_wavefront_cycles, arch->lsu_interval, MOST_ACCESS_CYCLES);
}

/* Where the data banks take longer whatever the tags do, an even spread spares the hashing. */
static inline bool needs_hashing(const Shape *shape)
{
    return shape->line_count > 1 && shape->line_count > shape->wavefronts;
}

static inline TagLookup look_up_tags(const Coalescer *coalescer, const Shape *shape,
                                     uint32_t first_line)
{
    const L1Sets *sets = &coalescer->l1_sets;
    if (needs_hashing(shape))
        return l1_look_up_tags(sets, shape->lines, shape->words, shape->line_count, first_line);
    return (TagLookup){(shape->line_count + sets->banks - 1) / sets->banks, 0};
}

static inline unsigned replays(const Shape *shape, TagLookup lookup)
{
    return MAX(MAX(lookup.wavefronts, shape->missed), shape->wavefronts) - shape->wavefronts;
}

void derive_lines(const Coalescer *coalescer, const LaneAddresses *lanes, BankedAccess kind,
                  Shape *shape);
void work_out_global(const Coalescer *coalescer, const TraceAccess *access, BankedAccess kind,
                     Shape *shape);

ALWAYS_INLINE const Shape *global_shape(Coalescer *coalescer, const TraceAccess *access,
                                        BankedAccess kind)
{
    bool known;
    Shape *shape = find_shape(coalescer, access, access->base % LINE_BYTES << 3 | 4 | kind, &known);
    if (G_UNLIKELY(!known))
        work_out_global(coalescer, access, kind, shape);
    return shape;
}
