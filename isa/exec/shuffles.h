/* Moving words between the lanes of host vectors. */
#pragma once

#include "isa/exec/lanes.h"

#include <string.h>

#define LIST_4(f, n) f(n), f(n + 1), f(n + 2), f(n + 3)
#define LIST_8(f, n) LIST_4(f, n), LIST_4(f, n + 4)
#if PART_LANES == 16
#define LIST_LANES(f) LIST_8(f, 0), LIST_8(f, 8)
#elif PART_LANES == 8
#define LIST_LANES(f) LIST_8(f, 0)
#else
#define LIST_LANES(f) LIST_4(f, 0)
#endif

/* Lane n of the result is lane f(n) of a followed by b. */
#ifdef __clang__
#define SHUFFLE(a, b, f) __builtin_shufflevector(a, b, LIST_LANES(f))
#else
#define SHUFFLE(a, b, f) __builtin_shuffle(a, b, (Words){LIST_LANES(f)})
#endif

#define EVEN_LANE(n) (2 * (n))
#define ODD_LANE(n) (2 * (n) + 1)
#define LOW_PAIR(n) ((n) / 2 + (n) % 2 * PART_LANES)
#define HIGH_PAIR(n) (LOW_PAIR(n) + PART_LANES / 2)

enum { HAS_PERMUTES = PART_LANES > 4, HAS_MASKS = PART_LANES > 8, MAX_WORDS = 4 };
enum { HAS_QUADS = PART_LANES == 8 }; /* see words_of_quads */

ALWAYS_INLINE Words words_load(const uint8_t *bytes)
{
    Words words;
    memcpy(&words, bytes, sizeof words);
    return words;
}

ALWAYS_INLINE uint32_t word_load(const uint8_t *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

ALWAYS_INLINE bool words_are_zero(Words words)
{
#if defined(PATH_AVX512)
    return !_mm512_test_epi32_mask((__m512i)words, (__m512i)words);
#elif defined(PATH_AVX2)
    return _mm256_testz_si256((__m256i)words, (__m256i)words);
#else
    return !(words[0] | words[1] | words[2] | words[3]);
#endif
}

/* Lane n of the result is lane index[n] % PART_LANES of `words`. */
ALWAYS_INLINE Words words_permute(Words words, Words index)
{
#if defined(PATH_AVX512)
    return (Words)_mm512_permutexvar_epi32((__m512i)index, (__m512i)words);
#elif defined(PATH_AVX2)
    return (Words)_mm256_permutevar8x32_epi32((__m256i)words, (__m256i)index);
#else
#define PICK(n) words[index[n] % PART_LANES]
    return (Words){LIST_LANES(PICK)};
#undef PICK
#endif
}

/* Lane n of the result is lane index[n] of the row. */
ALWAYS_INLINE Words row_permute(const Row *row, Words index)
{
#if defined(PATH_AVX512)
    return (Words)_mm512_permutex2var_epi32((__m512i)row->part[0], (__m512i)index,
                                            (__m512i)row->part[1]);
#else
#define PICK(n) row->lane[index[n] % WARP_LANES]
    return (Words){LIST_LANES(PICK)};
#undef PICK
#endif
}

/* From `count` words for each lane, lane after lane, to a vector for each word. */
ALWAYS_INLINE void words_unzip(Words *vectors, unsigned count)
{
    UNROLLED for (unsigned pass = 1; pass < count; pass *= 2)
    {
        Words from[MAX_WORDS];
        UNROLLED for (unsigned i = 0; i < count; i++) from[i] = vectors[i];
        UNROLLED for (unsigned i = 0; i < count / 2; i++)
        {
            vectors[i] = SHUFFLE(from[2 * i], from[2 * i + 1], EVEN_LANE);
            vectors[count / 2 + i] = SHUFFLE(from[2 * i], from[2 * i + 1], ODD_LANE);
        }
    }
}

ALWAYS_INLINE void words_zip(Words *vectors, unsigned count)
{
    UNROLLED for (unsigned pass = 1; pass < count; pass *= 2)
    {
        Words from[MAX_WORDS];
        UNROLLED for (unsigned i = 0; i < count; i++) from[i] = vectors[i];
        UNROLLED for (unsigned i = 0; i < count / 2; i++)
        {
            vectors[2 * i] = SHUFFLE(from[i], from[count / 2 + i], LOW_PAIR);
            vectors[2 * i + 1] = SHUFFLE(from[i], from[count / 2 + i], HIGH_PAIR);
        }
    }
}

/* `count` words from each of as many offsets as fill a vector. Hosts' gathers are slower. */
ALWAYS_INLINE Words words_collect(const uint8_t *base, const int32_t *offsets, unsigned count)
{
#if defined(PATH_AVX512)
    if (count == 4) {
#define QUAD(n) _mm_loadu_si128((const __m128i *)(base + offsets[n]))
        const __m512i low = _mm512_inserti32x4(_mm512_castsi128_si512(QUAD(0)), QUAD(1), 1);
        return (Words)_mm512_inserti32x4(_mm512_inserti32x4(low, QUAD(2), 2), QUAD(3), 3);
#undef QUAD
    }
#endif
#define WORD(n) word_load(base + offsets[(n) / count] + (n) % count * 4)
    return (Words){LIST_LANES(WORD)};
#undef WORD
}

/* A vector for each of the four words at each lane's offset. AVX2 is slow to move words from one
 * half of a vector to the other, so each lane's are loaded into the half where they stay. */
ALWAYS_INLINE void words_of_quads(G_GNUC_UNUSED const uint8_t *base,
                                  G_GNUC_UNUSED const int32_t *offsets, G_GNUC_UNUSED Words *words)
{
#if defined(PATH_AVX2)
    __m256 quads[4], pairs[4];
    UNROLLED for (unsigned i = 0; i < 4; i++) quads[i] = _mm256_loadu2_m128(
        (const float *)(base + offsets[i + 4]), (const float *)(base + offsets[i]));
    UNROLLED for (size_t i = 0; i < 2; i++)
    {
        pairs[i] = _mm256_unpacklo_ps(quads[2 * i], quads[2 * i + 1]);
        pairs[2 + i] = _mm256_unpackhi_ps(quads[2 * i], quads[2 * i + 1]);
    }
    UNROLLED for (size_t i = 0; i < 2; i++)
    {
        words[2 * i] = (Words)_mm256_shuffle_ps(pairs[2 * i], pairs[2 * i + 1], 0x44);
        words[2 * i + 1] = (Words)_mm256_shuffle_ps(pairs[2 * i], pairs[2 * i + 1], 0xEE);
    }
#endif
}
