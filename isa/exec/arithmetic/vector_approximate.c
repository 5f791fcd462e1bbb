/* Vector routines for the approximate instructions. */
#include "isa/exec/arithmetic/approximations.h"
#include "isa/exec/arithmetic/narrow.h"
#include "isa/exec/shuffles.h"
#include "isa/modes.h"

enum { FLUSHES = 1 << 0, FULL_RANGE = 1 << 1, OF_BF16 = 1 << 2 };

static void note_flags(G_GNUC_UNUSED Executable *executable, const Inst *inst, Action *action)
{
    action->spare = (inst->flags & FLAG_FTZ ? FLUSHES : 0) |
                    (inst->flags & FLAG_FULL ? FULL_RANGE : 0) |
                    (inst->type == TYPE_BF16 || inst->type == TYPE_BF16X2 ? OF_BF16 : 0);
}

ALWAYS_INLINE bool parts_are_alike(const Row *row)
{
    Words difference = {0};
    FOR_EACH_PART (part)
        difference |= row->part[part] ^ row->part[0];
    return words_are_zero(difference);
}

/* These are long, and their source is often the same in all lanes, as a divisor is. */
#define FUNCTION(name) \
    ROUTINE(name##_routine) \
    { \
        Row *d = register_row(warp, action->dst[0]); \
        const bool alike = parts_are_alike(a); \
        Words result = {0}; \
        for (unsigned part = 0; part < PARTS; part++) { \
            if (!part || !alike) \
                result = \
                    canonical(approximate_##name((Floats)a->part[part], action->spare & FLUSHES)); \
            row_write_part(d, part, result, lanes); \
        } \
    }

FUNCTION(rcp)
FUNCTION(sqrt)
FUNCTION(rsqrt)
FUNCTION(ex2)
FUNCTION(lg2)
FUNCTION(sin)
FUNCTION(cos)
FUNCTION(tanh)

ROUTINE32(sin_of_turns)
{
    return canonical(mufu_sin((Floats)in.a));
}

ROUTINE32(cos_of_turns)
{
    return canonical(mufu_cos((Floats)in.a));
}

ROUTINE32(div_routine)
{
    unsigned how = in.action->spare;
    return canonical(approximate_div((Floats)in.a, (Floats)in.b, how & FLUSHES, how & FULL_RANGE));
}

/* Runs an f32 routine on each half of a word. Its results are cut short, not rounded. */
static void on_halves(const Action *action, Warp *warp, uint32_t lanes, const Row *a, bool is_bf16,
                      Body *body)
{
    Row *d = register_row(warp, action->dst[0]), halves[2], result = {0};
    for (unsigned half = 0; half < 2; half++)
        FOR_EACH_ROUTINE_PART (part) {
            Words bits = a->part[part] >> 16 * half;
            halves[half].part[part] =
                (Words)(is_bf16 ? floats_from_bf16(bits) : floats_from_f16(bits));
        }
    for (unsigned half = 0; half < 2; half++) {
        body(action, warp, lanes, &halves[half], a, a);
        FOR_EACH_ROUTINE_PART (part) {
            Floats wide = (Floats)d->part[part];
            Floats cut = floats_select(floats_abs(wide) < 0x1p-14F,
                                       floats_whole(wide * 0x1p24F, ROUND_RZ) * 0x1p-24F,
                                       (Floats)((Words)wide & ~0x1FFFU));
            result.part[part] |= words_select((Ints)words_of(-(uint32_t)is_bf16), (Words)wide >> 16,
                                              f16_from_floats(cut))
                                 << 16 * half;
        }
    }
    row_write(d, &result, lanes);
}

ROUTINE(ex2_halves)
{
    on_halves(action, warp, lanes, a, action->spare & OF_BF16, ex2_routine.body);
}

ROUTINE(tanh_halves)
{
    on_halves(action, warp, lanes, a, action->spare & OF_BF16, tanh_routine.body);
}

ROUTINE64(rcp_estimate)
{
    return (Pair){words_of(0), mufu_rcp_upper(in.a_high)};
}

ROUTINE64(rsqrt_estimate)
{
    return (Pair){words_of(0), mufu_rsqrt_upper(in.a_high)};
}

ROUTINE64(rsqrt64)
{
    return approximate_rsqrt64((Pair){in.a, in.a_high});
}

#define MATCHES(op, name, flag) \
    {op, OF(F32), &name##_routine, .flags = (flag), .prepare = note_flags}, \
    { \
        op, OF(F32), &name##_routine, .flags = (flag) | FLAG_FTZ, .prepare = note_flags \
    }

const Match VECTORIZED(approximate_matches)[] = {
    {OP_SIN, OF(F32), &sin_of_turns, .mode = MODE(ANGLE_IN_TURNS), .flags = FLAG_APPROX | FLAG_FTZ},
    {OP_COS, OF(F32), &cos_of_turns, .mode = MODE(ANGLE_IN_TURNS), .flags = FLAG_APPROX | FLAG_FTZ},
    MATCHES(OP_RCP, rcp, FLAG_APPROX),
    MATCHES(OP_SQRT, sqrt, FLAG_APPROX),
    MATCHES(OP_RSQRT, rsqrt, FLAG_APPROX),
    MATCHES(OP_EX2, ex2, FLAG_APPROX),
    MATCHES(OP_LG2, lg2, FLAG_APPROX),
    MATCHES(OP_SIN, sin, FLAG_APPROX),
    MATCHES(OP_COS, cos, FLAG_APPROX),
    MATCHES(OP_TANH, tanh, FLAG_APPROX),
    MATCHES(OP_DIV, div, FLAG_APPROX),
    MATCHES(OP_DIV, div, FLAG_FULL),
    {OP_EX2, F16S, &ex2_halves, .flags = FLAG_APPROX, .prepare = note_flags},
    {OP_EX2, BF16S, &ex2_halves, .flags = FLAG_APPROX | FLAG_FTZ, .prepare = note_flags},
    {OP_TANH, F16S | BF16S, &tanh_halves, .flags = FLAG_APPROX, .prepare = note_flags},
    {OP_RCP, OF(F64), &rcp_estimate, .flags = FLAG_APPROX | FLAG_FTZ},
    {OP_RSQRT, OF(F64), &rsqrt_estimate, .flags = FLAG_APPROX | FLAG_FTZ},
    {OP_RSQRT, OF(F64), &rsqrt64, .flags = FLAG_APPROX},
    {0},
};
