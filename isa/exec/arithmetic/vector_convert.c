/* Vector routines for conversions. */
#include "isa/exec/arithmetic/narrow.h"
#include "isa/exec/arithmetic/semantics.h"

/* words[] has the mask of the bits that are kept, and their sign bit or zero. */
ROUTINE32(resize)
{
    return ((in.a & in.action->words[0]) ^ in.action->words[1]) - in.action->words[1];
}

ROUTINE64(widen)
{
    Words low = resize_part(in);
    return (Pair){low, in.action->words[1] ? sign_fill(low) : words_of(0)};
}

static void note_width(G_GNUC_UNUSED Executable *executable, const Inst *inst, Action *action)
{
    Type kept =
        type_bits(inst->source_type) < type_bits(inst->type) ? inst->source_type : inst->type;
    action->words[0] = UINT32_MAX >> (32 - type_bits(kept));
    action->words[1] = type_kind(kept) == 's' ? action->words[0] / 2 + 1 : 0;
}

/* That one is extended with its sign, and then with zeros. */
static bool extends_once(const Inst *inst)
{
    return !(inst->type == TYPE_U16 && inst->source_type == TYPE_S8);
}

ROUTINE32(f32_from_signed)
{
    return (Words)CONVERT(Floats, (Ints)in.a);
}

ROUTINE32(f32_from_unsigned)
{
    return (Words)CONVERT(Floats, in.a);
}

static void note_rounding(G_GNUC_UNUSED Executable *executable, const Inst *inst, Action *action)
{
    action->spare = inst->rounding;
}

/* Each half of the word is exact as a float, so their sum is rounded once. */
ALWAYS_INLINE Words directed_from_halves(Part in, Ints high)
{
    return (Words)floats_fma_directed(CONVERT(Floats, high), floats_of(0x1p16F),
                                      CONVERT(Floats, (Ints)(in.a & UINT16_MAX)), in.action->spare);
}

ROUTINE32(directed_from_signed)
{
    return directed_from_halves(in, (Ints)in.a >> 16);
}

ROUTINE32(directed_from_unsigned)
{
    return directed_from_halves(in, (Ints)(in.a >> 16));
}

ROUTINE32(whole)
{
    return canonical(floats_whole((Floats)in.a, in.action->spare));
}

ROUTINE32(signed_from_f32)
{
    Floats value = floats_whole((Floats)in.a, in.action->spare);
    Ints fits = floats_abs(value) < 0x1p31F;
    Words limit = (INT32_MAX ^ sign_fill(in.a)) & ~(Words)floats_nan(value);
    return words_select(fits, (Words)CONVERT(Ints, (Floats)((Ints)value & fits)), limit);
}

ROUTINE32(unsigned_from_f32)
{
    Floats value = floats_whole((Floats)in.a, in.action->spare);
    Ints fits = (value > 0) & (value < 0x1p32F);
    return CONVERT(Words, (Floats)((Ints)value & fits)) | (Words)(value >= 0x1p32F);
}

ROUTINE32(same_f32)
{
    return in.a;
}

static bool saturates(const Inst *inst)
{
    return inst->flags & FLAG_SAT;
}

#define PAIR_OF(doubles) \
    ((Pair){CONVERT(Words, (WideLongs)(doubles)), CONVERT(Words, (WideLongs)(doubles) >> 32)})
#define DOUBLES_OF(low, high) \
    ((WideDoubles)(CONVERT(WideLongs, low) | CONVERT(WideLongs, high) << 32))

/* The host keeps a NaN's payload here, as the GPU does. */
ROUTINE64(f64_from_f32)
{
    return PAIR_OF(CONVERT(WideDoubles, (Floats)in.a));
}

ROUTINE32(f32_from_f64)
{
    return (Words)CONVERT(Floats, DOUBLES_OF(in.a, in.a_high));
}

ROUTINE64(f64_from_signed)
{
    return PAIR_OF(CONVERT(WideDoubles, (Ints)in.a));
}

ROUTINE64(f64_from_unsigned)
{
    return PAIR_OF(CONVERT(WideDoubles, in.a));
}

LANE_ROUTINE(f32_from_signed64, 1)
{
    return f32_bits((float)(int64_t)a);
}

LANE_ROUTINE(f32_from_unsigned64, 1)
{
    return f32_bits((float)a);
}

LANE_ROUTINE(f64_from_signed64, 2)
{
    return f64_bits((double)(int64_t)a);
}

LANE_ROUTINE(f64_from_unsigned64, 2)
{
    return f64_bits((double)a);
}

LANE_ROUTINE(whole64, 2)
{
    double value = f64_from_bits(a);
    return isnan(value) ? a | F64_QUIET : f64_bits(whole_number(value, action->spare));
}

LANE_ROUTINE(signed_from_f64, 1)
{
    double value = whole_number(f64_from_bits(a), action->spare);
    return isnan(value) ? SIGN : (uint32_t)(int32_t)CLAMP(value, INT32_MIN, INT32_MAX);
}

LANE_ROUTINE(signed64_from_f64, 2)
{
    double value = whole_number(f64_from_bits(a), action->spare);
    return (uint64_t)(fabs(value) < 0x1p63 ? (int64_t)value : value > 0 ? INT64_MAX : INT64_MIN);
}

ALWAYS_INLINE Words fp8_pair(Part in, FloatFormat format)
{
    uint32_t largest = (uint32_t)float_largest(format);
    return narrowed((Floats)in.a, format, largest) << 8 | narrowed((Floats)in.b, format, largest);
}

ROUTINE32(e4m3x2_from_f32)
{
    return fp8_pair(in, FORMAT_E4M3);
}

ROUTINE32(e5m2x2_from_f32)
{
    return fp8_pair(in, FORMAT_E5M2);
}

ALWAYS_INLINE Words f16_from_e4m3(Words bits)
{
    Floats value = floats_from_f16((bits & 0x80) << 8 | (bits & 0x7F) << 7) * 0x1p8F;
    return words_select((bits & 0x7F) == 0x7F, words_of(0x7FFF), f16_from_floats(value));
}

ROUTINE32(f16x2_from_e4m3x2)
{
    return f16_from_e4m3(in.a) | f16_from_e4m3(in.a >> 8) << 16;
}

ROUTINE32(f32_from_f16)
{
    return canonical(floats_from_f16(in.a));
}

ROUTINE32(f32_from_bf16)
{
    return in.a << 16;
}

ROUTINE32(f16_from_f32)
{
    return f16_from_floats((Floats)in.a);
}

ROUTINE32(bf16_from_f32)
{
    return bf16_from_floats((Floats)in.a);
}

ROUTINE32(f16x2_from_f32)
{
    return f16_from_floats((Floats)in.a) << 16 | f16_from_floats((Floats)in.b);
}

ROUTINE32(bf16x2_from_f32)
{
    return bf16_from_floats((Floats)in.a) << 16 | bf16_from_floats((Floats)in.b);
}

ROUTINE32(tf32_from_f32)
{
    return (in.a + ((Words)((in.a & ~SIGN) < F32_INFINITY) & 0x1000)) & ~0x1FFFU;
}

#define SIGNED_NARROW (OF(S8) | SIGNED_WORDS)
#define UNSIGNED_NARROW (OF(U8) | UNSIGNED_WORDS)
#define NARROW (SIGNED_NARROW | UNSIGNED_NARROW)
#define CVT(to, from, name, ...) \
    { \
        OP_CVT, to, name, .source_types = from, __VA_ARGS__ \
    }
#define TO_WHOLE(to, from, name, direction) \
    CVT(to, from, name, .rounding = direction, .flags = FLAG_INTEGRAL, .adjusted = FLAG_FTZ, \
        .prepare = note_rounding)
#define WHOLE_NUMBERS(direction) \
    TO_WHOLE(OF(F64), OF(F64), &whole64, direction), \
        TO_WHOLE(OF(S32), OF(F64), &signed_from_f64, direction), \
        TO_WHOLE(OF(S64), OF(F64), &signed64_from_f64, direction), \
        TO_WHOLE(OF(F32), OF(F32), &whole, direction), \
        TO_WHOLE(OF(S32), OF(F32), &signed_from_f32, direction), \
        TO_WHOLE(OF(U32), OF(F32), &unsigned_from_f32, direction)
/* Every integer division starts with one. */
#define DIRECTED(direction) \
    CVT(OF(F32), OF(S32), &directed_from_signed, .rounding = direction, .prepare = note_rounding), \
        CVT(OF(F32), OF(U32), &directed_from_unsigned, .rounding = direction, \
            .prepare = note_rounding)

const Match VECTORIZED(convert_matches)[] = {
    CVT(NARROW, NARROW | INTEGERS64, &resize, .accepts = extends_once, .prepare = note_width),
    CVT(INTEGERS64, NARROW, &widen, .prepare = note_width),
    CVT(OF(F32), SIGNED_NARROW, &f32_from_signed, .extends = true),
    CVT(OF(F32), UNSIGNED_NARROW, &f32_from_unsigned, .extends = true),
    CVT(OF(F64), SIGNED_NARROW, &f64_from_signed, .extends = true),
    CVT(OF(F64), UNSIGNED_NARROW, &f64_from_unsigned, .extends = true),
    DIRECTED(ROUND_RZ),
    DIRECTED(ROUND_RM),
    DIRECTED(ROUND_RP),
    WHOLE_NUMBERS(ROUND_DEFAULT),
    WHOLE_NUMBERS(ROUND_RZ),
    WHOLE_NUMBERS(ROUND_RM),
    WHOLE_NUMBERS(ROUND_RP),
    CVT(OF(F32), OF(S64), &f32_from_signed64, .flags = 0),
    CVT(OF(F32), OF(U64), &f32_from_unsigned64, .flags = 0),
    CVT(OF(F64), OF(S64), &f64_from_signed64, .flags = 0),
    CVT(OF(F64), OF(U64), &f64_from_unsigned64, .flags = 0),
    CVT(OF(E4M3X2), OF(F32), &e4m3x2_from_f32, .flags = FLAG_FINITE),
    CVT(OF(E5M2X2), OF(F32), &e5m2x2_from_f32, .flags = FLAG_FINITE),
    CVT(OF(F16X2), OF(E4M3X2), &f16x2_from_e4m3x2, .flags = 0),
    CVT(OF(F32), OF(F32), &same_f32, .adjusted = FLAG_FTZ | FLAG_SAT, .accepts = saturates),
    CVT(OF(F64), OF(F32), &f64_from_f32, .flags = 0),
    CVT(OF(F32), OF(F64), &f32_from_f64, .flags = 0),
    CVT(OF(F32), OF(F16), &f32_from_f16, .flags = 0),
    CVT(OF(F32), OF(BF16), &f32_from_bf16, .flags = 0),
    CVT(OF(F16), OF(F32), &f16_from_f32, .flags = 0),
    CVT(OF(BF16), OF(F32), &bf16_from_f32, .flags = 0),
    CVT(OF(F16X2), OF(F32), &f16x2_from_f32, .flags = 0),
    CVT(OF(BF16X2), OF(F32), &bf16x2_from_f32, .flags = 0),
    CVT(OF(TF32), OF(F32), &tf32_from_f32, .rounding = ROUND_RNA),
    {0},
};
