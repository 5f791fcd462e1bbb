/* Arithmetic on one part of a row. */
#pragma once

#include "base/floats.h"
#include "isa/exec/arithmetic/routine.h"

#include <math.h>

#define SIGN 0x80000000U
#define F32_NAN 0x7FFFFFFFU
#define F32_INFINITY 0x7F800000U

/* Half as many lanes in the same width. */
typedef uint64_t Longs __attribute__((vector_size(4 * PART_LANES)));
typedef int64_t SignedLongs __attribute__((vector_size(4 * PART_LANES)));
typedef double Doubles __attribute__((vector_size(4 * PART_LANES)));

/* As many lanes in twice the width: slower, and only for conversions. */
typedef uint64_t WideLongs __attribute__((vector_size(8 * PART_LANES)));
typedef double WideDoubles __attribute__((vector_size(8 * PART_LANES)));

#define CONVERT(Type, value) __builtin_convertvector(value, Type)
#define FOR_EACH_ELEMENT(i) for (unsigned i = 0; i < PART_LANES; i++)

/* The 64-bit values of a part's even lanes, and of its odd ones. */
typedef struct {
    Longs even, odd;
} Split;

ALWAYS_INLINE Split split(Words low, Words high)
{
#if defined(PATH_AVX2)
    return (Split){(Longs)_mm256_blend_epi32((__m256i)low, (__m256i)((Longs)high << 32), 0xAA),
                   (Longs)_mm256_blend_epi32((__m256i)((Longs)low >> 32), (__m256i)high, 0xAA)};
#else
    return (Split){((Longs)low & UINT32_MAX) | (Longs)high << 32,
                   (Longs)low >> 32 | ((Longs)high & ~(uint64_t)UINT32_MAX)};
#endif
}

ALWAYS_INLINE Pair join(Longs even, Longs odd)
{
    Split words = split((Words)even, (Words)odd); /* a transposition is its own inverse */
    return (Pair){(Words)words.even, (Words)words.odd};
}

ALWAYS_INLINE Words sign_fill(Words value)
{
    return (Words)((Ints)value >> 31);
}

ALWAYS_INLINE Words words_min(Words a, Words b)
{
    return words_select(a < b, a, b);
}

/* Of the low words of each. */
ALWAYS_INLINE Longs unsigned_product(Longs a, Longs b)
{
#if defined(PATH_AVX512)
    return (Longs)_mm512_mul_epu32((__m512i)a, (__m512i)b);
#elif defined(PATH_AVX2)
    return (Longs)_mm256_mul_epu32((__m256i)a, (__m256i)b);
#else
    return (a & UINT32_MAX) * (b & UINT32_MAX);
#endif
}

ALWAYS_INLINE Longs signed_product(Longs a, Longs b)
{
#if defined(PATH_AVX512)
    return (Longs)_mm512_mul_epi32((__m512i)a, (__m512i)b);
#elif defined(PATH_AVX2)
    return (Longs)_mm256_mul_epi32((__m256i)a, (__m256i)b);
#else
    return (Longs)(((SignedLongs)(a << 32) >> 32) * ((SignedLongs)(b << 32) >> 32));
#endif
}

ALWAYS_INLINE Pair wide_product(Words a, Words b, bool is_signed)
{
    Longs a_odd = (Longs)a >> 32, b_odd = (Longs)b >> 32;
    if (is_signed)
        return join(signed_product((Longs)a, (Longs)b), signed_product(a_odd, b_odd));
    return join(unsigned_product((Longs)a, (Longs)b), unsigned_product(a_odd, b_odd));
}

ALWAYS_INLINE Pair pair_sum(Pair a, Pair b)
{
    Words low = a.low + b.low;
    return (Pair){low, a.high + b.high - (Words)(low < a.low)};
}

ALWAYS_INLINE Pair pair_negated(Pair a)
{
    return (Pair){-a.low, ~a.high - (Words)(a.low == 0)};
}

ALWAYS_INLINE Pair pair_select(Ints truth, Pair yes, Pair no)
{
    return (Pair){words_select(truth, yes.low, no.low), words_select(truth, yes.high, no.high)};
}

ALWAYS_INLINE Floats floats_of(float value)
{
    return (Floats)words_of(f32_bits(value));
}

ALWAYS_INLINE Floats floats_select(Ints truth, Floats yes, Floats no)
{
    return (Floats)words_select(truth, (Words)yes, (Words)no);
}

ALWAYS_INLINE Floats floats_abs(Floats value)
{
    return (Floats)((Words)value & ~SIGN);
}

ALWAYS_INLINE Ints floats_nan(Floats value)
{
    return value != value; /* NOLINT(misc-redundant-expression) */
}

/* The bits of a result: every NaN is the same one. */
ALWAYS_INLINE Words canonical(Floats value)
{
#if defined(PATH_AVX512)
    return (Words)_mm512_mask_mov_ps(value, _mm512_cmp_ps_mask(value, value, _CMP_UNORD_Q),
                                     (Floats)words_of(F32_NAN));
#else
    return words_select(floats_nan(value), words_of(F32_NAN), (Words)value);
#endif
}

ALWAYS_INLINE Words flushed(Words value)
{
    return words_select((value & F32_INFINITY) == 0, value & SIGN, value);
}

/* Flushes a result that would be subnormal if the exponent had no lower limit. That shows in the
 * same calculation done at twice the size. */
ALWAYS_INLINE Words flushed_result(Floats result, Floats doubled)
{
    return words_select(floats_abs(doubled) < 0x1p-125F, (Words)result & SIGN,
                        flushed(canonical(result)));
}

ALWAYS_INLINE Words saturated(Words value)
{
    return words_min(value, words_of(f32_bits(1))) & (Words)((Floats)value > 0);
}

ALWAYS_INLINE Floats floats_fma(Floats a, Floats b, Floats c)
{
#if defined(PATH_AVX512)
    return _mm512_fmadd_ps(a, b, c);
#elif defined(PATH_AVX2)
    return _mm256_fmadd_ps(a, b, c);
#else
    return (Floats){fmaf(a[0], b[0], c[0]), fmaf(a[1], b[1], c[1]), fmaf(a[2], b[2], c[2]),
                    fmaf(a[3], b[3], c[3])};
#endif
}

ALWAYS_INLINE Doubles doubles_of_bits(uint64_t bits)
{
    return (Doubles)((Longs){0} + bits);
}

ALWAYS_INLINE SignedLongs doubles_nan(Doubles value)
{
    return value != value; /* NOLINT(misc-redundant-expression) */
}

ALWAYS_INLINE Doubles doubles_select(SignedLongs truth, Doubles yes, Doubles no)
{
    return (Doubles)(((SignedLongs)yes & truth) | ((SignedLongs)no & ~truth));
}

ALWAYS_INLINE Doubles doubles_fma(Doubles a, Doubles b, Doubles c)
{
#if defined(PATH_AVX512)
    return _mm512_fmadd_pd(a, b, c);
#elif defined(PATH_AVX2)
    return _mm256_fmadd_pd(a, b, c);
#else
    return (Doubles){fma(a[0], b[0], c[0]), fma(a[1], b[1], c[1])};
#endif
}

ALWAYS_INLINE Floats floats_sqrt(Floats a)
{
#if defined(PATH_AVX512)
    return _mm512_sqrt_ps(a);
#elif defined(PATH_AVX2)
    return _mm256_sqrt_ps(a);
#else
    return (Floats){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
#endif
}

ALWAYS_INLINE Doubles doubles_sqrt(Doubles a)
{
#if defined(PATH_AVX512)
    return _mm512_sqrt_pd(a);
#elif defined(PATH_AVX2)
    return _mm256_sqrt_pd(a);
#else
    return (Doubles){sqrt(a[0]), sqrt(a[1])};
#endif
}

/* Rounds to a whole number. */
ALWAYS_INLINE Floats floats_whole(Floats value, Rounding rounding)
{
    Floats size = floats_abs(value);
    Floats nearest = floats_select(size < 0x1p23F, size + 0x1p23F - 0x1p23F, size);
    Ints negative = (Ints)sign_fill((Words)value);
    if (rounding >= ROUND_RZ) {
        Ints away = rounding == ROUND_RZ ? (Ints){0} : rounding == ROUND_RM ? negative : ~negative;
        nearest += CONVERT(Floats, (~away & (nearest > size)) - (away & (nearest < size)));
    }
    return (Floats)((Words)nearest | ((Words)value & SIGN));
}

/* a * b + c, rounded toward zero, minus infinity or plus infinity. */
ALWAYS_INLINE Floats floats_fma_directed(Floats a, Floats b, Floats c, Rounding rounding)
{
#if defined(PATH_AVX512)
    if (rounding == ROUND_RZ)
        return _mm512_fmadd_round_ps(a, b, c, _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC);
    if (rounding == ROUND_RM)
        return _mm512_fmadd_round_ps(a, b, c, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC);
    return _mm512_fmadd_round_ps(a, b, c, _MM_FROUND_TO_POS_INF | _MM_FROUND_NO_EXC);
#else
    /* Rounds to nearest, finds the error exactly in doubles, and steps if it has the wrong sign.
     * Rounding down is rounding the negation up, which also gives its zeros their sign. */
    uint32_t flip = rounding == ROUND_RM ? SIGN : 0;
    a = (Floats)((Words)a ^ flip);
    c = (Floats)((Words)c ^ flip);
    Floats nearest = floats_fma(a, b, c);
    WideDoubles product = CONVERT(WideDoubles, a) * CONVERT(WideDoubles, b);
    WideDoubles addend = CONVERT(WideDoubles, c), sum = product + addend, taken = sum - product;
    WideDoubles error =
        (sum - CONVERT(WideDoubles, nearest)) + ((product - (sum - taken)) + (addend - taken));
    Floats missing = CONVERT(Floats, error * 0x1p300); /* scaled so that it cannot vanish */
    Ints negative = (Ints)sign_fill((Words)nearest), below = missing > 0, above = missing < 0;
    Ints step =
        (below & negative) + (rounding == ROUND_RZ ? above & ~negative : -(below & ~negative));
    return (Floats)(((Words)nearest + (Words)step) ^ flip);
#endif
}

/* min or max: a number wins over a NaN, and minus zero is below zero. */
ALWAYS_INLINE Floats floats_pick(Floats a, Floats b, bool greater)
{
    Words if_equal = greater ? (Words)a & (Words)b : (Words)a | (Words)b;
    Floats picked = floats_select((greater ? a > b : a < b) | floats_nan(b), a, b);
    return floats_select(a == b, (Floats)if_equal, picked);
}
