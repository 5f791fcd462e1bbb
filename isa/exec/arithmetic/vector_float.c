/* Vector routines for f32 and f64 arithmetic. */
#include "isa/exec/arithmetic/vectors.h"

#define A ((Floats)in.a)
#define B ((Floats)in.b)
#define C ((Floats)in.c)

ROUTINE32(add)
{
    return canonical(A + B);
}

ROUTINE32(sub)
{
    return canonical(A - B);
}

static bool subtracts(const Inst *inst)
{
    return !inst->src[0].modify && inst->src[1].modify == MODIFY_NEG;
}

ROUTINE32(mul)
{
    return canonical(A * B);
}

ROUTINE32(mad)
{
    return canonical(floats_fma(A, B, C));
}

__attribute__((noinline)) static const Action *make_canonical(const Action *action,
                                                              const Action *end, Warp *warp)
{
    for (; action != end; action++) {
        Row *d = register_row(warp, action->dst[0]);
        FOR_EACH_PART (part)
            d->part[part] = canonical((Floats)d->part[part]);
    }
    return end;
}

/* Most of a GEMM. A sum that the next action adds to stays in the host's registers. Any NaN gives a
 * NaN, so their bits are put right only after the whole chain, if a sum of the results' products
 * shows that there may be one. */
ALWAYS_INLINE const Action *chain_of_mads(const Action *action, Warp *warp, bool of_registers)
{
#define SOURCE(i) \
    (of_registers ? register_row(warp, action->src[i]) : source_row(warp, action->src[i]))
    const Action *first = action;
    Floats sum[PARTS] = {0}, witness[2] = {floats_of(1), floats_of(1)};
    OperandRef held = 0;
    do {
        const Row *a = SOURCE(0), *b = SOURCE(1);
        if (action->src[2] != held)
            FOR_EACH_PART (part)
                sum[part] = (Floats)SOURCE(2)->part[part];
        FOR_EACH_PART (part)
            sum[part] = floats_fma((Floats)a->part[part], (Floats)b->part[part], sum[part]);
        UNROLLED for (unsigned pair = 0; pair < PARTS / 2; pair++) witness[pair % 2] =
            floats_fma(sum[2 * pair], sum[2 * pair + 1], witness[pair % 2]);
        held = action->dst[0];
        FOR_EACH_PART (part)
            register_row(warp, held)->part[part] = (Words)sum[part];
    } while (action++->chained);
    if (G_UNLIKELY(truth_to_lanes(floats_nan(witness[0] + witness[1]), 0)))
        return make_canonical(first, action, warp);
    return action;
#undef SOURCE
}

static const Action *mad_of_registers(const Action *action, Warp *warp, uint32_t lanes)
{
    return lanes == ALL_LANES && PART_LANES > 4 ? chain_of_mads(action, warp, true)
                                                : mad_handler(action, warp, lanes);
}

static const Action *mad_of_any(const Action *action, Warp *warp, uint32_t lanes)
{
    return lanes == ALL_LANES && PART_LANES > 4 ? chain_of_mads(action, warp, false)
                                                : mad_handler(action, warp, lanes);
}

static const Routine register_mad = {mad_of_registers, mad_rows}, any_mad = {mad_of_any, mad_rows};

static bool has_plain_registers(const Inst *inst)
{
    for (unsigned i = 0; i < inst->src_count; i++)
        if (inst->src[i].kind != OPERAND_REGISTER || inst->src[i].modify)
            return false;
    return true;
}

/* The routines below serve add and mul too, as a * 1 + b and a * b + 0. Each two bits of `spare`
 * are a source's modifiers. */
static void as_multiply_add(Executable *executable, const Inst *inst, Action *action)
{
    for (unsigned i = 0; i < inst->src_count; i++)
        action->spare |= inst->src[i].modify << 2 * (inst->op == OP_ADD ? 2 * i : i);
    if (inst->op == OP_ADD) {
        action->src[2] = action->src[1];
        action->src[1] = executable_constant(executable, f32_bits(1));
    } else if (inst->op == OP_MUL) { /* the zero that changes no sign */
        action->src[2] = executable_constant(executable, inst->rounding == ROUND_RM ? 0 : SIGN);
    }
    action->words[0] = inst->rounding;
}

ALWAYS_INLINE Floats modified(Part in, Words value, unsigned source, bool flushes)
{
    unsigned modify = in.action->spare >> 2 * source;
    value = (value & ~(modify / MODIFY_ABS << 31)) ^ modify / MODIFY_NEG << 31;
    return (Floats)(flushes ? flushed(value) : value);
}

#define MODIFIED \
    modified(in, in.a, 0, false), modified(in, in.b, 1, false), modified(in, in.c, 2, false)

ROUTINE32(mad_modified)
{
    return canonical(floats_fma(MODIFIED));
}

ROUTINE32(mad_flushing)
{
    Floats a = modified(in, in.a, 0, true), b = modified(in, in.b, 1, true);
    Floats c = modified(in, in.c, 2, true);
    return flushed_result(floats_fma(a, b, c), floats_fma(2 * a, b, 2 * c));
}

ROUTINE32(mad_directed)
{
    return canonical(floats_fma_directed(MODIFIED, in.action->words[0]));
}

static bool has_no_modifiers(const Inst *inst)
{
    for (unsigned i = 0; i < inst->src_count; i++)
        if (inst->src[i].modify)
            return false;
    return true;
}

ROUTINE64(add_two)
{
    return (Pair){canonical(A + B), canonical((Floats)in.a_high + (Floats)in.b_high)};
}

ROUTINE64(mul_two)
{
    return (Pair){canonical(A * B), canonical((Floats)in.a_high * (Floats)in.b_high)};
}

ROUTINE64(mad_two)
{
    return (Pair){mad_part(in),
                  canonical(floats_fma((Floats)in.a_high, (Floats)in.b_high, (Floats)in.c_high))};
}

ROUTINE32(divide)
{
    return canonical(A / B);
}

ROUTINE32(divide_flushing)
{
    Floats a = (Floats)flushed(in.a), b = (Floats)flushed(in.b);
    return flushed_result(a / b, 2 * a / b);
}

ROUTINE32(rcp)
{
    return canonical(1 / A);
}

ROUTINE32(root)
{
    return canonical(floats_sqrt(A));
}

ROUTINE32(absolute)
{
    return canonical(floats_abs(A));
}

ROUTINE32(neg)
{
    return canonical(-A);
}

ROUTINE32(min)
{
    return canonical(floats_pick(A, B, false));
}

ROUTINE32(max)
{
    return canonical(floats_pick(A, B, true));
}

ROUTINE32(min_nan)
{
    return words_select(floats_nan(A) | floats_nan(B), words_of(F32_NAN), min_part(in));
}

ROUTINE32(max_nan)
{
    return words_select(floats_nan(A) | floats_nan(B), words_of(F32_NAN), max_part(in));
}

ROUTINE32(copy_sign)
{
    return (in.a & SIGN) | (in.b & ~SIGN);
}

ROUTINE64(copy_sign64)
{
    return (Pair){in.b, (in.a_high & SIGN) | (in.b_high & ~SIGN)};
}

/* Hosts differ in which NaN they give, so the payload is chosen here as float.c chooses it. */
ALWAYS_INLINE Longs with_payload(Doubles result, Doubles a, Doubles b, Doubles c)
{
    Doubles nan = doubles_of_bits(F64_INVALID);
    nan = doubles_select(doubles_nan(a), a, nan);
    nan = doubles_select(doubles_nan(c), c, nan);
    nan = doubles_select(doubles_nan(b), b, nan);
    return (Longs)doubles_select(doubles_nan(result), (Doubles)((Longs)nan | F64_QUIET), result);
}

/* As split and join, but the lanes lie in whichever order the host is fastest at. */
ALWAYS_INLINE Split apart(Words low, Words high)
{
#if defined(PATH_AVX2)
    return (Split){(Longs)_mm256_unpacklo_epi32((__m256i)low, (__m256i)high),
                   (Longs)_mm256_unpackhi_epi32((__m256i)low, (__m256i)high)};
#else
    return split(low, high);
#endif
}

ALWAYS_INLINE Pair together(Longs even, Longs odd)
{
#if defined(PATH_AVX2)
    return (Pair){(Words)_mm256_shuffle_ps((__m256)even, (__m256)odd, 0x88),
                  (Words)_mm256_shuffle_ps((__m256)even, (__m256)odd, 0xDD)};
#else
    return join(even, odd);
#endif
}

ALWAYS_INLINE bool either_is_nan(Doubles a, Doubles b)
{
#if defined(PATH_AVX2)
    return _mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_UNORD_Q));
#else
    return truth_to_lanes((Ints)(doubles_nan(a) | doubles_nan(b)), 0);
#endif
}

/* Followed by a function of the doubles a, b and c. */
#define ON_DOUBLES(name, sources) \
    ALWAYS_INLINE Doubles name##_of(Doubles a, Doubles b, Doubles c); \
    ALWAYS_INLINE Pair name##_part(Part in) \
    { \
        Split none = {0}, a = apart(in.a, in.a_high); \
        Split b = (sources) > 1 ? apart(in.b, in.b_high) : none; \
        Split c = (sources) > 2 ? apart(in.c, in.c_high) : none; \
        Doubles even = name##_of((Doubles)a.even, (Doubles)b.even, (Doubles)c.even); \
        Doubles odd = name##_of((Doubles)a.odd, (Doubles)b.odd, (Doubles)c.odd); \
        if (G_LIKELY(!either_is_nan(even, odd))) \
            return together((Longs)even, (Longs)odd); \
        return together(with_payload(even, (Doubles)a.even, (Doubles)b.even, (Doubles)c.even), \
                        with_payload(odd, (Doubles)a.odd, (Doubles)b.odd, (Doubles)c.odd)); \
    } \
    ALWAYS_INLINE Doubles name##_of(Doubles a, G_GNUC_UNUSED Doubles b, G_GNUC_UNUSED Doubles c)

#define DOUBLE_ROUTINE(name, sources) \
    ROUTINE64(name); \
    ON_DOUBLES(name, sources)

DOUBLE_ROUTINE(add64, 2)
{
    return a + b;
}

DOUBLE_ROUTINE(sub64, 2)
{
    return a - b;
}

DOUBLE_ROUTINE(mul64, 2)
{
    return a * b;
}

DOUBLE_ROUTINE(mad64, 3)
{
    return doubles_fma(a, b, c);
}

ON_DOUBLES(quotient_by_first, 2)
{
    return b / a;
}

/* A division prefers its first source's NaN. */
ROUTINE64(divide64)
{
    return quotient_by_first_part(
        (Part){.a = in.b, .a_high = in.b_high, .b = in.a, .b_high = in.a_high});
}

DOUBLE_ROUTINE(rcp64, 1)
{
    return 1 / a;
}

DOUBLE_ROUTINE(root64, 1)
{
    return doubles_sqrt(a);
}

DOUBLE_ROUTINE(absolute64, 1)
{
    return (Doubles)((Longs)a & INT64_MAX);
}

DOUBLE_ROUTINE(neg64, 1)
{
    return -a;
}

DOUBLE_ROUTINE(min64, 2)
{
    return doubles_select(a == b, (Doubles)((Longs)a | (Longs)b),
                          doubles_select((a < b) | doubles_nan(b), a, b));
}

DOUBLE_ROUTINE(max64, 2)
{
    return doubles_select(a == b, (Doubles)((Longs)a & (Longs)b),
                          doubles_select((a > b) | doubles_nan(b), a, b));
}

#define AS_MAD(operation, name, ...) \
    { \
        operation, OF(F32), name, .prepare = as_multiply_add, .modifies = true, __VA_ARGS__ \
    }
#define ROUNDED(op, plain) \
    {op, OF(F32), plain, .adjusted = FLAG_SAT, .accepts = has_no_modifiers}, \
        AS_MAD(op, &mad_modified, .adjusted = FLAG_SAT), \
        AS_MAD(op, &mad_flushing, .adjusted = FLAG_SAT, .flags = FLAG_FTZ), \
        AS_MAD(op, &mad_directed, .rounding = ROUND_RZ), \
        AS_MAD(op, &mad_directed, .rounding = ROUND_RM), \
        AS_MAD(op, &mad_directed, .rounding = ROUND_RP)

const Match VECTORIZED(float_matches)[] = {
    {OP_ADD, OF(F32), &sub, .accepts = subtracts, .modifies = true},
    {OP_ADD, OF(F64), &sub64, .accepts = subtracts, .modifies = true},
    ROUNDED(OP_ADD, &add),
    ROUNDED(OP_MUL, &mul),
    {OP_MAD, OF(F32), &register_mad, .accepts = has_plain_registers},
    {OP_MAD, OF(F32), &any_mad, .accepts = has_no_modifiers},
    ROUNDED(OP_MAD, &mad),
    {OP_DIV, OF(F32), .routine = &divide},
    {OP_DIV, OF(F32), &divide_flushing, .flags = FLAG_FTZ},
    {OP_RCP, OF(F32), &rcp, .adjusted = FLAG_FTZ},
    {OP_SQRT, OF(F32), &root, .adjusted = FLAG_FTZ},
    {OP_ABS, OF(F32), &absolute, .adjusted = FLAG_FTZ},
    {OP_NEG, OF(F32), &neg, .adjusted = FLAG_FTZ},
    {OP_MIN, OF(F32), &min, .adjusted = FLAG_FTZ},
    {OP_MAX, OF(F32), &max, .adjusted = FLAG_FTZ},
    {OP_MIN, OF(F32), &min_nan, .flags = FLAG_NAN, .adjusted = FLAG_FTZ},
    {OP_MAX, OF(F32), &max_nan, .flags = FLAG_NAN, .adjusted = FLAG_FTZ},
    {OP_COPYSIGN, OF(F32), .routine = &copy_sign},
    {OP_ADD, OF(F32X2), .routine = &add_two},
    {OP_MUL, OF(F32X2), .routine = &mul_two},
    {OP_MAD, OF(F32X2), .routine = &mad_two},
    {OP_ADD, OF(F64), .routine = &add64},
    {OP_MUL, OF(F64), .routine = &mul64},
    {OP_MAD, OF(F64), .routine = &mad64},
    {OP_DIV, OF(F64), .routine = &divide64},
    {OP_RCP, OF(F64), .routine = &rcp64},
    {OP_SQRT, OF(F64), .routine = &root64},
    {OP_ABS, OF(F64), .routine = &absolute64},
    {OP_NEG, OF(F64), .routine = &neg64},
    {OP_MIN, OF(F64), .routine = &min64},
    {OP_MAX, OF(F64), .routine = &max64},
    {OP_COPYSIGN, OF(F64), .routine = &copy_sign64},
    {0},
};
