/* Routines that give predicates. A predicate is a mask with a bit for each lane. */
#include "isa/exec/arithmetic/narrow.h"
#include "isa/modes.h"

ALWAYS_INLINE uint32_t all_if(unsigned table, unsigned bit)
{
    return -(uint32_t)((table & bit) != 0);
}

ALWAYS_INLINE uint32_t choose(uint32_t selector, uint32_t yes, uint32_t no)
{
    return no ^ (selector & (yes ^ no));
}

/* A truth table of four rows. */
ALWAYS_INLINE uint32_t look_up(unsigned table, uint32_t a, uint32_t b)
{
    return choose(a, choose(b, all_if(table, 8), all_if(table, 4)),
                  choose(b, all_if(table, 2), all_if(table, 1)));
}

ROUTINE(mov)
{
    predicate_write(warp, action->dst[0], action_predicate(action, warp, 0), lanes);
}

ROUTINE(both)
{
    predicate_write(warp, action->dst[0],
                    action_predicate(action, warp, 0) & action_predicate(action, warp, 1), lanes);
}

ROUTINE(either)
{
    predicate_write(warp, action->dst[0],
                    action_predicate(action, warp, 0) | action_predicate(action, warp, 1), lanes);
}

ROUTINE(lop)
{
    uint32_t q = action_predicate(action, warp, 1), r = action_predicate(action, warp, 2);
    uint32_t result = choose(action_predicate(action, warp, 0), look_up(action->mode >> 4, q, r),
                             look_up(action->mode, q, r));
    predicate_write(warp, action->dst[0], result, lanes);
}

typedef struct {
    Ints less, equal, greater;
} Order;

/* And, xor and or are one or both of these terms, xored together. */
enum { TERM_AND = 1, TERM_XOR = 2 };

ALWAYS_INLINE uint32_t combined(unsigned terms, uint32_t a, uint32_t b)
{
    return (a & b & all_if(terms, TERM_AND)) ^ ((a ^ b) & all_if(terms, TERM_XOR));
}

/* `spare` has the terms that combine the comparison with c, or is 0 if p alone is written. */
ALWAYS_INLINE void write_comparison(const Action *action, Warp *warp, uint32_t lanes,
                                    uint32_t holds)
{
    if (action->spare) {
        uint32_t c = action_predicate(action, warp, 2);
        predicate_write(warp, action->dst[1], combined(action->spare, ~holds, c), lanes);
        holds = combined(action->spare, holds, c);
    }
    predicate_write(warp, action->dst[0], holds, lanes);
}

static void note_comparison(G_GNUC_UNUSED Executable *executable, const Inst *inst, Action *action)
{
    static const uint8_t terms[] = {
        [COMBINE_AND] = TERM_AND, [COMBINE_OR] = TERM_AND | TERM_XOR, [COMBINE_XOR] = TERM_XOR};
    if (inst->src_count > 2)
        action->spare = terms[inst->combine];
    else if (inst->dst_count > 1 && inst->dst[1].kind == OPERAND_PREDICATE)
        action->spare = TERM_XOR; /* with an absent c, which is zero */
    action->words[1] = 0;
    action->words[0] = type_kind(inst->type) == 's' ? 0 : SIGN; /* makes the order a signed one */
}

/* Followed by a function that gives a part's Order. Integers need not say which are greater. */
#define COMPARISON(name, is_float) \
    ALWAYS_INLINE Order name##_part(Part in); \
    ROUTINE(name) \
    { \
        uint32_t less = 0, equal = 0, greater = 0; \
        c = b; /* the third source is a predicate, and no row */ \
        FOR_EACH_ROUTINE_PART (part) { \
            Order order = name##_part(PART_OF_SOURCES(part)); \
            less |= truth_to_lanes(order.less, part); \
            equal |= truth_to_lanes(order.equal, part); \
            greater |= truth_to_lanes(order.greater, part); \
        } \
        uint32_t rest = ~(less | equal); \
        if (is_float) \
            rest &= choose(greater, all_if(action->mode, COMPARE_GREATER), \
                           all_if(action->mode, COMPARE_UNORDERED)); \
        else \
            rest &= all_if(action->mode, COMPARE_GREATER); \
        write_comparison(action, warp, lanes, \
                         (less & all_if(action->mode, COMPARE_LESS)) | \
                             (equal & all_if(action->mode, COMPARE_EQUAL)) | rest); \
    } \
    ALWAYS_INLINE Order name##_part(Part in)

COMPARISON(words, false)
{
    uint32_t bias = in.action->words[0];
    return (Order){.less = (Ints)(in.a ^ bias) < (Ints)(in.b ^ bias), .equal = in.a == in.b};
}

/* Nearly all comparisons of integers are one of three, or its opposite: words[1] then flips it. */
#define SIMPLE_COMPARISON(name, truth) \
    ROUTINE(name) \
    { \
        const uint32_t bias = action->words[0]; \
        uint32_t holds = 0; \
        FOR_EACH_ROUTINE_PART (part) \
            holds |= truth_to_lanes( \
                (Ints)(a->part[part] ^ bias) truth(Ints)(b->part[part] ^ bias), part); \
        write_comparison(action, warp, lanes, holds ^ action->words[1]); \
    }

SIMPLE_COMPARISON(less_words, <)
SIMPLE_COMPARISON(equal_words, ==)
SIMPLE_COMPARISON(greater_words, >)

static void note_opposite(Executable *executable, const Inst *inst, Action *action)
{
    note_comparison(executable, inst, action);
    action->words[1] = ALL_LANES;
}

/* The high words of a long comparison. Where they are equal, src[3] has the low words' answer. */
ROUTINE(high_words)
{
    uint32_t less = 0, equal = 0;
    c = b;
    FOR_EACH_ROUTINE_PART (part) {
        const Order order = words_part(PART_OF_SOURCES(part));
        less |= truth_to_lanes(order.less, part);
        equal |= truth_to_lanes(order.equal, part);
    }
    const uint32_t unequal =
        choose(less, all_if(action->mode, COMPARE_LESS), all_if(action->mode, COMPARE_GREATER));
    write_comparison(action, warp, lanes,
                     choose(equal, action_predicate(action, warp, 3), unequal));
}

ROUTINE(fchk)
{
    uint32_t slow = 0;
    FOR_EACH_ROUTINE_PART (part) {
        const Ints x = (Ints)(a->part[part] >> 23 & 0xFF), y = (Ints)(b->part[part] >> 23 & 0xFF);
        const Ints quotient = x - y + 127;
        slow |= truth_to_lanes((x < FCHK_LEAST_DIVIDEND) | (x == 0xFF) | (y < FCHK_LEAST) |
                                   (y > FCHK_MOST_DIVISOR) | (quotient < FCHK_LEAST) |
                                   (quotient > FCHK_MOST_QUOTIENT),
                               part);
    }
    predicate_write(warp, action->dst[0], slow, lanes);
}

COMPARISON(longs, false)
{
    uint32_t bias = in.action->words[0];
    Ints tie = in.a_high == in.b_high;
    return (Order){.less = ((Ints)(in.a_high ^ bias) < (Ints)(in.b_high ^ bias)) |
                           (tie & (in.a < in.b)),
                   .equal = tie & (in.a == in.b)};
}

ALWAYS_INLINE Order float_order(Floats a, Floats b)
{
    return (Order){.less = (a < b), .equal = a == b, .greater = (a > b)};
}

COMPARISON(floats, true)
{
    return float_order((Floats)in.a, (Floats)in.b);
}

COMPARISON(halves, true)
{
    return float_order(floats_from_f16(in.a), floats_from_f16(in.b));
}

COMPARISON(brain_floats, true)
{
    return float_order(floats_from_bf16(in.a), floats_from_bf16(in.b));
}

ALWAYS_INLINE Ints joined_truth(SignedLongs even, SignedLongs odd)
{
    return (Ints)join((Longs)even, (Longs)odd).low;
}

COMPARISON(doubles, true)
{
    Split a = split(in.a, in.a_high), b = split(in.b, in.b_high);
    Doubles a0 = (Doubles)a.even, a1 = (Doubles)a.odd, b0 = (Doubles)b.even, b1 = (Doubles)b.odd;
    return (Order){joined_truth(a0 < b0, a1 < b1), joined_truth(a0 == b0, a1 == b1),
                   joined_truth(a0 > b0, a1 > b1)};
}

#define SIMPLE_MATCHES(name, comparison) \
    {OP_SETP, INTEGERS32, &name, .mode = MODE(comparison), .prepare = note_comparison}, \
    { \
        OP_SETP, INTEGERS32, &name, \
            .prepare = note_opposite, \
            .mode = MODE((COMPARE_LESS | COMPARE_EQUAL | COMPARE_GREATER) ^ (comparison)) \
    }

const Match VECTORIZED(predicate_matches)[] = {
    {OP_MOV, OF(PRED), .routine = &mov},
    {OP_LOP, OF(PRED), &both, .mode = MODE(LOP_A & LOP_B)},
    {OP_LOP, OF(PRED), &either, .mode = MODE(LOP_A | LOP_B)},
    {OP_LOP, OF(PRED), .routine = &lop},
    {OP_FCHK, OF(F32), &fchk, .modifies = true},
    {OP_SETP, INTEGERS32, &high_words, .sources = 4, .prepare = note_comparison},
    SIMPLE_MATCHES(less_words, COMPARE_LESS),
    SIMPLE_MATCHES(equal_words, COMPARE_EQUAL),
    SIMPLE_MATCHES(greater_words, COMPARE_GREATER),
    {OP_SETP, INTEGER_WORDS, &words, .extends = true, .prepare = note_comparison},
    {OP_SETP, INTEGERS64, &longs, .prepare = note_comparison},
    {OP_SETP, OF(F32), &floats, .adjusted = FLAG_FTZ, .prepare = note_comparison},
    {OP_SETP, OF(F16), &halves, .prepare = note_comparison},
    {OP_SETP, OF(BF16), &brain_floats, .prepare = note_comparison},
    {OP_SETP, OF(F64), &doubles, .prepare = note_comparison},
    {0},
};
