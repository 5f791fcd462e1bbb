/* scheduler_pick in a few vector instructions, for up to USUAL_SLOTS warp slots. */
#pragma once

#include "isa/exec/lanes.h"
#include "sim/sm/scheduler.h"

/* A warp slot's key has 16 bits: a short wait, its priority, and its turn. */
enum { WAIT_SHIFT = 9, SHORT_WAIT = (UINT16_MAX >> WAIT_SHIFT) - 1 };

/* They lie in another file, or GCC would build them anew for each pick. */
typedef struct __attribute__((aligned(32))) {
    uint16_t from_one[USUAL_SLOTS], turn_mask[USUAL_SLOTS], short_wait[USUAL_SLOTS];
} PickConstants;

extern const PickConstants pick_constants __attribute__((visibility("hidden")));

#if defined(PATH_AVX2) || defined(PATH_AVX512)

ALWAYS_INLINE __m256i sixteen_at(const uint16_t *halves)
{
    return _mm256_load_si256((const __m256i *)halves);
}

ALWAYS_INLINE __m256i eight_at(const uint32_t *words)
{
    return _mm256_load_si256((const __m256i *)words);
}

/* For each warp slot, how long after the issue slot is free it could issue, in 16 bits. */
ALWAYS_INLINE __m256i slot_waits(const Scheduler *scheduler)
{
    const __m256i now = _mm256_set1_epi32((int)(uint32_t)scheduler->free);
    const __m256i gates = _mm256_sub_epi32(eight_at(scheduler->gates), now);
    __m256i waits[2];
    UNROLLED for (size_t half = 0; half < 2; half++) waits[half] =
        _mm256_max_epi32(_mm256_sub_epi32(eight_at(scheduler->ready + 8 * half), now),
                         _mm256_permutevar8x32_epi32(gates, eight_at(scheduler->gate + 8 * half)));
    return _mm256_permute4x64_epi64(_mm256_packus_epi32(waits[0], waits[1]), 0xD8);
}

ALWAYS_INLINE unsigned least_of(__m256i values)
{
    const __m128i half =
        _mm_min_epu16(_mm256_castsi256_si128(values), _mm256_extracti128_si256(values, 1));
    return (uint16_t)_mm_cvtsi128_si32(_mm_minpos_epu16(half));
}

ALWAYS_INLINE unsigned least_key(const Scheduler *scheduler, __m256i waits, __m256i priorities)
{
    const PickConstants *constants = &pick_constants;
    const __m256i turn =
        _mm256_and_si256(_mm256_sub_epi16(_mm256_set1_epi16((short)scheduler->last_slot),
                                          sixteen_at(constants->from_one)),
                         sixteen_at(constants->turn_mask));
    const __m256i wait = _mm256_min_epu16(waits, sixteen_at(constants->short_wait));
    return least_of(
        _mm256_or_si256(_mm256_slli_epi16(wait, WAIT_SHIFT), _mm256_or_si256(priorities, turn)));
}

ALWAYS_INLINE void pick(Scheduler *scheduler)
{
    const __m256i waits = slot_waits(scheduler), priorities = sixteen_at(scheduler->priority);
    unsigned key = least_key(scheduler, waits, priorities), wait = key >> WAIT_SHIFT;
    if (G_UNLIKELY(wait >= SHORT_WAIT)) {
        if (key == CANNOT_ISSUE) {
            scheduler->next = NO_CHOICE;
            return;
        }
        wait = least_of(_mm256_or_si256(waits, _mm256_srai_epi16(priorities, 15)));
        if (wait >= LONGEST_WAIT)
            return scheduler_pick(scheduler);
        key = least_key(scheduler, _mm256_subs_epu16(waits, _mm256_set1_epi16((short)wait)),
                        priorities);
    }
    scheduler->next = choice_of(scheduler, scheduler->free + wait,
                                (scheduler->last_slot - 1 - key) % USUAL_SLOTS);
}

#else

ALWAYS_INLINE void pick(Scheduler *scheduler)
{
    scheduler_pick(scheduler);
}

#endif
