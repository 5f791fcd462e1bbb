/* The fast path from a memory instruction's addresses to host memory. It gives up on all that is
 * not plainly in bounds, before it has changed or traced anything, and leaves that to
 * lanewise.c. */
#pragma once

#include "isa/exec/executor.h"
#include "isa/exec/memory_op.h"
#include "isa/exec/shuffles.h"
#include "isa/exec/write_log.h"

typedef struct {
    uint8_t *host; /* of the first active lane */
    const Pattern *pattern;
    uint64_t base;
    Space space;
} Translation;

/* Whether the active lanes' words are `first` plus the offsets. */
ALWAYS_INLINE bool row_matches(const Row *row, uint32_t first, const Row *offsets, uint32_t lanes)
{
    Words difference = {0};
    FOR_EACH_PART (part) {
        Words wrong = (row->part[part] - first) ^ (offsets ? offsets->part[part] : words_of(0));
        if (HAS_MASKS || lanes != ALL_LANES)
            wrong = words_blend(lanes, part, wrong, words_of(0));
        difference |= wrong;
    }
    return words_are_zero(difference);
}

/* How far translation goes for an instruction. */
typedef enum {
    TRY_AS_BEFORE, /* it gives up, with no call, unless the pattern and allocation are the last ones
                    */
    TRY_ALL,
} Effort;

/* Brings the instruction's pattern and first address up to date. The pattern is NULL if the lanes'
 * addresses differ in their high words. */
ALWAYS_INLINE bool memop_update_pattern(MemoryOp *memop, const Warp *warp, uint32_t lanes,
                                        bool wide, Effort effort)
{
    const Executor *executor = warp->executor;
    const Row *row = source_row(warp, memop->address);
    const unsigned lane = first_lane(lanes);
    const uint32_t low = row[0].lane[lane], high = wide ? row[1].lane[lane] : 0;
    Pattern *pattern = memop->pattern;
    memop->first = low | (uint64_t)high << 32;
    if (G_UNLIKELY(!pattern || pattern->key != pattern_key(lanes, memop->bytes) ||
                   !row_matches(row, low, &pattern->offsets, lanes))) {
        if (effort == TRY_AS_BEFORE)
            return false;
        pattern = memop->pattern = VECTORIZED(patterns_find)(executor->patterns, executor->batch,
                                                             row, lanes, memop->bytes);
    }
    pattern->used = executor->batch;
    if (wide && G_UNLIKELY(!row_matches(row + 1, high, NULL, lanes) ||
                           (uint64_t)((low + pattern->low) | (low + pattern->high)) >> 32))
        memop->pattern = NULL;
    return true;
}

ALWAYS_INLINE bool translate_shared(const MemoryOp *memop, const Warp *warp,
                                    Translation *translation)
{
    const Block *block = warp->block;
    const int64_t address =
        (int64_t)(translation->base & (UINT32_MAX ^ (CLUSTER_BLOCKS - 1) << SHARED_RANK_SHIFT));
    translation->base = (uint64_t)address;
    translation->space = SPACE_SHARED;
    if (address + translation->pattern->low < SHARED_START ||
        address + translation->pattern->high + memop->used_bytes > block->shared_end)
        return false;
    translation->host = block->shared + address;
    return true;
}

ALWAYS_INLINE bool region_holds(const Region *region, uint64_t address, const Pattern *pattern,
                                unsigned bytes)
{
    const uint64_t offset = address - region->begin;
    return offset < region->size && (int64_t)offset + pattern->low >= 0 &&
           offset + (uint64_t)pattern->high + bytes <= region->size;
}

ALWAYS_INLINE bool translate_global(MemoryOp *memop, const Warp *warp, uint64_t address,
                                    Effort effort, Translation *translation)
{
    if (G_UNLIKELY(
            !region_holds(&memop->region, address, translation->pattern, memop->used_bytes))) {
        if (effort == TRY_AS_BEFORE)
            return false;
        memop_find_region(memop, warp, address);
        if (!region_holds(&memop->region, address, translation->pattern, memop->used_bytes))
            return false;
    }
    translation->host = memop->region.host + (address - memop->region.begin);
    return true;
}

/* Local memory has no host address here: `base` locates it. */
ALWAYS_INLINE bool translate_local(const MemoryOp *memop, const Warp *warp,
                                   Translation *translation)
{
    const int64_t address = (uint32_t)translation->base;
    translation->base = (uint64_t)address;
    return address + translation->pattern->low >= 0 &&
           address + translation->pattern->high + memop->bytes <= warp->local_bytes;
}

ALWAYS_INLINE bool translate_any(MemoryOp *memop, const Warp *warp, Translation *translation)
{
    translation->space =
        memop->space == SPACE_GENERIC ? generic_space(translation->base) : memop->space;
    switch (translation->space) {
    case SPACE_GLOBAL:
        return translate_global(memop, warp, translation->base, TRY_ALL, translation);
    case SPACE_CONST:
        translation->base = (uint32_t)translation->base;
        return translate_global(memop, warp,
                                translation->base + warp->block->launch->code->constant_base,
                                TRY_ALL, translation);
    case SPACE_LOCAL:
        return translate_local(memop, warp, translation);
    case SPACE_CLUSTER:
        return (uint32_t)translation->base >> SHARED_RANK_SHIFT == warp->block->rank &&
               translate_shared(memop, warp, translation);
    case SPACE_SHARED:
        return translate_shared(memop, warp, translation);
    default:
        return false;
    }
}

/* `space` is the instruction's, or SPACE_GENERIC to look it up. */
ALWAYS_INLINE bool memop_try(MemoryOp *memop, const Warp *warp, uint32_t lanes, Space space,
                             unsigned bytes, Effort effort, Translation *translation)
{
    const MemoryOp *address_from = memop->address_from;
    if (!address_from) {
        if (!memop_update_pattern(memop, warp, lanes, space != SPACE_SHARED && memop->wide, effort))
            return false;
        address_from = memop;
    }
    *translation = (Translation){NULL, address_from->pattern,
                                 address_from->first + (uint64_t)memop->offset, space};
    if (G_UNLIKELY((space != SPACE_SHARED && !translation->pattern) ||
                   (translation->base & (bytes - 1))))
        return false;
    return space == SPACE_SHARED ? translate_shared(memop, warp, translation)
           : space == SPACE_GLOBAL
               ? translate_global(memop, warp, translation->base, effort, translation)
               : translate_any(memop, warp, translation);
}

ALWAYS_INLINE bool memop_translate(MemoryOp *memop, const Warp *warp, uint32_t lanes, Space space,
                                   unsigned bytes, Translation *translation)
{
    return memop_try(memop, warp, lanes, space, bytes, TRY_ALL, translation);
}

/* Whether memory itself holds what a load should see. */
ALWAYS_INLINE bool translation_is_current(const Translation *translation, const Warp *warp,
                                          unsigned bytes)
{
    return translation->space != SPACE_GLOBAL ||
           !write_log_may_change(warp->block->log, translation->host + translation->pattern->low,
                                 translation->host + translation->pattern->high + bytes);
}

ALWAYS_INLINE void trace_translation(const Translation *translation, Warp *warp, unsigned bytes)
{
    trace_access(warp, translation->pattern, translation->space, translation->base, bytes);
}

ALWAYS_INLINE const int32_t *pattern_offsets(const Pattern *pattern)
{
    return (const int32_t *)pattern->offsets.lane;
}

/* Asks the host for what the instruction will soon read, if it keeps its stride: from one iteration
 * of a loop to the next, or from one warp to the next. */
ALWAYS_INLINE void prefetch_ahead(MemoryOp *memop, const Translation *translation)
{
    const uintptr_t next =
        (uintptr_t)translation->host + 3 * (translation->base - memop->last_base);
    memop->last_base = translation->base;
    const int32_t *offsets = pattern_offsets(translation->pattern);
    UNROLLED for (unsigned lane = 0; lane < WARP_LANES; lane += 8)
        __builtin_prefetch((const void *)(next + (uint64_t)offsets[lane]), 0, 2);
}

/* Such an instruction is never the `address_from` of one that takes the fast path, since they agree
 * in space and width. */
static inline bool memop_goes_lanewise(const MemoryOp *memop)
{
    return memop->space == SPACE_PARAM || memop->bytes > 4 * MAX_WORDS;
}

/* Indexes tables of handlers: shared, global, any. */
static inline unsigned memop_family(const MemoryOp *memop)
{
    return memop->space == SPACE_SHARED ? 0 : memop->space == SPACE_GLOBAL ? 1 : 2;
}
