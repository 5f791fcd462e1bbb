/* How an issue group's reads fare in its scheduler's register file. The vector form follows the
 * plain one line by line, with a side of the file in each of its first two lanes. */
#pragma once

#include "isa/exec/shuffles.h"
#include "sim/sm/scheduler.h"

#if !defined(PATH_AVX2) && !defined(PATH_AVX512)

/* `conflicts` are the collectors that the first instruction reads into while the one before still
 * uses them. Returns for how long the banks hold up the scheduler. */
ALWAYS_INLINE int32_t take_banks(Scheduler *scheduler, const BankUse *use, unsigned conflicts,
                                 int32_t read_by, Cycle now)
{
    int32_t first[BANK_SIDES], end = 0;
    for (unsigned side = 0; side < BANK_SIDES; side++) {
        const int32_t free = MAX((int32_t)(scheduler->banks_free[side] - (uint32_t)now), 0);
        const int32_t waiting = (int32_t)collectors_on(conflicts, side);
        first[side] = MAX(free + use->first[side], waiting ? use->blocked[side] + waiting : 0);
    }
    const int32_t delay = MAX(MAX(first[0], first[1]) - use->window, 0);
    for (unsigned side = 0; side < BANK_SIDES; side++) {
        const int32_t own =
            MAX(first[side] + use->busy[side], use->end[side] + (use->busy[side] ? delay : 0));
        scheduler->banks_free[side] = (uint32_t)now + own;
        end = MAX(end, own);
    }
    return MAX(end - read_by, use->delay + delay);
}

#else

/* collectors_on, for each mask. */
#define ON_SIDES(mask) \
    { \
        __builtin_popcount((mask) % 8), __builtin_popcount((mask) / 8) \
    }
#define EIGHT_MASKS(high) LIST_8(ON_SIDES, 8 * (high))
static const int32_t waiting_for[][BANK_SIDES] = {EIGHT_MASKS(0), EIGHT_MASKS(1), EIGHT_MASKS(2),
                                                  EIGHT_MASKS(3), EIGHT_MASKS(4), EIGHT_MASKS(5),
                                                  EIGHT_MASKS(6), EIGHT_MASKS(7)};
G_STATIC_ASSERT(G_N_ELEMENTS(waiting_for) == 1 << BANK_SIDES * SIDE_COLLECTORS);

/* It reads four bytes, of which the last two are not used. */
ALWAYS_INLINE __m128i sides_of(const BankUse *use, size_t field)
{
    return _mm_cvtepu8_epi32(_mm_cvtsi32_si128((int)word_load((const uint8_t *)use + field)));
}

ALWAYS_INLINE __m128i slower_side(__m128i sides)
{
    return _mm_max_epi32(sides, _mm_shuffle_epi32(sides, 0xB1));
}

ALWAYS_INLINE int32_t take_banks(Scheduler *scheduler, const BankUse *use, unsigned conflicts,
                                 int32_t read_by, Cycle now)
{
#define SIDES(field) sides_of(use, offsetof(BankUse, field))
    const __m128i start = _mm_set1_epi32((int)(uint32_t)now), none = _mm_setzero_si128();
    const __m128i free = _mm_max_epi32(
        _mm_sub_epi32(_mm_loadl_epi64((const __m128i *)scheduler->banks_free), start), none);
    const __m128i waiting = _mm_loadl_epi64((const __m128i *)waiting_for[conflicts]);
    const __m128i first =
        _mm_max_epi32(_mm_add_epi32(free, SIDES(first)),
                      _mm_sign_epi32(_mm_add_epi32(SIDES(blocked), waiting), waiting));
    const __m128i delay =
        _mm_max_epi32(_mm_sub_epi32(slower_side(first), _mm_set1_epi32(use->window)), none);
    const __m128i own =
        _mm_max_epi32(_mm_add_epi32(first, SIDES(busy)),
                      _mm_add_epi32(SIDES(end), _mm_sign_epi32(delay, SIDES(busy))));
    _mm_storel_epi64((__m128i *)scheduler->banks_free, _mm_add_epi32(own, start));
    return MAX(_mm_cvtsi128_si32(slower_side(own)) - read_by,
               use->delay + _mm_cvtsi128_si32(delay));
#undef SIDES
}

#endif
