/* scheduler_pick in a few vector instructions, for up to USUAL_SLOTS warp slots. It comes in two
 * halves, between which the host has other work. */
#pragma once

#include "isa/exec/lanes.h"
#include "sim/sm/scheduler.h"

/* A warp slot's key has 16 bits: a short wait, its priority, and its turn. */
enum { WAIT_SHIFT = 9, SHORT_WAIT = (UINT16_MAX >> WAIT_SHIFT) - 1 };

/* They lie in another file, or GCC would build them anew for each pick. */
typedef struct __attribute__((aligned(32))) {
    uint16_t turns[USUAL_SLOTS][USUAL_SLOTS];    /* by the last slot to issue */
    uint16_t ranks[2][USUAL_SLOTS][USUAL_SLOTS]; /* masks, by Scheduler.keeps and that slot */
    uint16_t short_wait[USUAL_SLOTS];
} PickConstants;

extern const PickConstants pick_constants __attribute__((visibility("hidden")));

#if defined(PATH_AVX2) || defined(PATH_AVX512)

ALWAYS_INLINE __m256i sixteen_at(const uint16_t *halves)
{
    return _mm256_load_si256((const __m256i *)halves);
}

/* How long after `now` some times are, in 16 bits: in each half, eight from `low` or `high`. */
ALWAYS_INLINE __m256i waits_until(const uint32_t *low, const uint32_t *high, __m256i now)
{
    __m256i fours[2];
    UNROLLED for (size_t i = 0; i < 2; i++)
    {
        const __m128i *own = (const __m128i *)low + i;
        fours[i] =
            _mm256_sub_epi32(low == high ? _mm256_broadcastsi128_si256(*own)
                                         : _mm256_set_m128i(((const __m128i *)high)[i], *own),
                             now);
    }
    return _mm256_packus_epi32(fours[0], fours[1]);
}

/* For each warp slot, how long after the issue slot is free it could issue. Nothing crosses between
 * the halves of a vector, which is slow. */
ALWAYS_INLINE __m256i slot_waits(const Scheduler *scheduler)
{
    const __m256i now = _mm256_set1_epi32((int)(uint32_t)scheduler->free);
    const __m256i gates = waits_until(scheduler->gates, scheduler->gates, now);
    return _mm256_max_epu16(waits_until(scheduler->ready, scheduler->ready + USUAL_SLOTS / 2, now),
                            _mm256_shuffle_epi8(gates, sixteen_at(scheduler->gate)));
}

ALWAYS_INLINE __m128i least_of(__m256i values)
{
    return _mm_minpos_epu16(
        _mm_min_epu16(_mm256_castsi256_si128(values), _mm256_extracti128_si256(values, 1)));
}

/* The keys without their priorities. */
ALWAYS_INLINE __m256i waits_and_turns(const Scheduler *scheduler, __m256i waits)
{
    const __m256i wait = _mm256_min_epu16(waits, sixteen_at(pick_constants.short_wait));
    return _mm256_or_si256(_mm256_slli_epi16(wait, WAIT_SHIFT),
                           sixteen_at(pick_constants.turns[scheduler->last_slot]));
}

ALWAYS_INLINE __m256i slot_priorities(const Scheduler *scheduler)
{
    return _mm256_and_si256(
        sixteen_at(scheduler->priority),
        sixteen_at(pick_constants.ranks[scheduler->keeps][scheduler->last_slot]));
}

ALWAYS_INLINE void begin_pick(Scheduler *scheduler)
{
    const __m256i keys = waits_and_turns(scheduler, slot_waits(scheduler));
    scheduler->least_key =
        _mm_cvtsi128_si32(least_of(_mm256_or_si256(keys, slot_priorities(scheduler))));
}

ALWAYS_INLINE Choice choice_by_key(const Scheduler *scheduler, unsigned key, unsigned wait)
{
    return choice_of(scheduler, scheduler->free + wait,
                     (scheduler->last_slot - 1 - key) % USUAL_SLOTS);
}

/* Where no warp can issue within SHORT_WAIT. */
__attribute__((noinline)) static void pick_far_off(Scheduler *scheduler)
{
    const __m256i waits = slot_waits(scheduler), priorities = slot_priorities(scheduler);
    const unsigned wait = (uint16_t)_mm_cvtsi128_si32(
        least_of(_mm256_or_si256(waits, _mm256_srai_epi16(priorities, 15))));
    if (wait >= LONGEST_WAIT)
        return scheduler_pick(scheduler);
    const __m256i keys =
        waits_and_turns(scheduler, _mm256_subs_epu16(waits, _mm256_set1_epi16((short)wait)));
    scheduler->next = choice_by_key(
        scheduler, _mm_cvtsi128_si32(least_of(_mm256_or_si256(keys, priorities))), wait);
}

ALWAYS_INLINE void end_pick(Scheduler *scheduler)
{
    const unsigned key = (uint16_t)scheduler->least_key;
    if (__builtin_expect_with_probability(key < SHORT_WAIT << WAIT_SHIFT, 1, 0.99))
        scheduler->next = choice_by_key(scheduler, key, key >> WAIT_SHIFT);
    else if (key >> WAIT_SHIFT > SHORT_WAIT)
        scheduler->next = NO_CHOICE;
    else
        pick_far_off(scheduler);
}

#else

ALWAYS_INLINE void begin_pick(G_GNUC_UNUSED Scheduler *scheduler)
{
}

ALWAYS_INLINE void end_pick(Scheduler *scheduler)
{
    scheduler_pick(scheduler);
}

#endif
