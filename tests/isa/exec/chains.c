/* Actions are reordered and run many in a row, which must change no value. */
#include "tests/isa/exec/harness.h"

enum { REGISTERS = 4, STATEMENTS = 60, TRIALS = 40, TILE_WORDS = 256 };

static uint32_t expected[WARP_LANES];

static uint32_t expected_word(uint32_t thread)
{
    return expected[thread];
}

/* Appends a random statement, and does the same to each thread's registers and words of `tile`. */
static void add_statement(GRand *random, GString *text, uint32_t r[][REGISTERS], uint32_t *tile)
{
    static const char *const operations[] = {"add.u32", "xor.b32", "mul.lo.u32"};
    const int kind = g_rand_int_range(random, 0, 5), d = g_rand_int_range(random, 0, REGISTERS);
    const int a = g_rand_int_range(random, 0, REGISTERS),
              b = g_rand_int_range(random, 0, REGISTERS);
    if (kind < 3)
        g_string_append_printf(text, "%s %%r%d, %%r%d, %%r%d;", operations[kind], d, a, b);
    else if (kind == 3)
        g_string_append_printf(text, "ld.shared.u32 %%r%d, [%%r63+%d];", d, 4 * WARP_LANES * a);
    else
        g_string_append_printf(text, "st.shared.u32 [%%r63+%d], %%r%d;", 4 * WARP_LANES * a, b);
    for (int lane = 0; lane < WARP_LANES; lane++) {
        uint32_t *own = r[lane], *word = &tile[a * WARP_LANES + lane];
        const uint32_t results[] = {own[a] + own[b], own[a] ^ own[b], own[a] * own[b], *word,
                                    own[b]};
        *(kind == 4 ? word : &own[d]) = results[kind];
    }
}

Test(exec_chains, reordering_keeps_every_dependence)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (unsigned trial = 0; trial < TRIALS; trial++) {
        g_autoptr(GString) text = g_string_new(TILE);
        uint32_t r[WARP_LANES][REGISTERS], tile[TILE_WORDS];
        for (int i = 0; i < REGISTERS; i++) {
            g_string_append_printf(
                text, "mad.lo.u32 %%r%d, %%t, 14, %d; st.shared.u32 [%%r63+%d], %%r%d;", i,
                2 * i + 1, 4 * WARP_LANES * i, i);
            for (int lane = 0; lane < WARP_LANES; lane++)
                tile[i * WARP_LANES + lane] = r[lane][i] = 14 * lane + 2 * i + 1;
        }
        for (unsigned i = 0; i < STATEMENTS; i++)
            add_statement(random, text, r, tile);
        for (int i = 1; i < REGISTERS; i++)
            g_string_append_printf(text, "mad.lo.u32 %%r0, %%r0, 31, %%r%d;", i);
        for (int lane = 0; lane < WARP_LANES; lane++)
            expected[lane] = ((r[lane][0] * 31 + r[lane][1]) * 31 + r[lane][2]) * 31 + r[lane][3];
        expect_words(NULL, g_string_append(text, STORE_R0)->str, WARP_LANES, expected_word);
    }
}

static uint32_t nan_in_lane_9(uint32_t thread)
{
    return thread == 9 ? 0x7FFFFFFF : 0x40000000;
}

Test(exec_chains, a_nan_amid_a_chain_of_fmas_has_the_gpu_s_bits)
{
    expect_words(NULL,
                 "setp.eq.u32 %p0, %t, 9; selp.b32 %r1, 0xFFC00123, 0x3F800000, %p0;"
                 "mov.b32 %r2, 0x3F800000; fma.rn.f32 %r0, %r1, %r2, %r2;"
                 "fma.rn.f32 %r3, %r2, %r2, %r2; fma.rn.f32 %r1, %r3, %r2, %r3;" STORE_R0,
                 WARP_LANES, nan_in_lane_9);
}

Test(exec_chains, a_load_past_the_end_faults_though_those_before_it_do_not)
{
    g_auto(Rig) rig = rig_new(AS_DECODED, NULL,
                              TILE "mov.u32 %r9, 0; AGAIN: ld.shared.u32 %r0, [%r63];"
                                   "ld.shared.u32 %r1, [%r63+512]; add.u32 %r63, %r63, 128;"
                                   "add.u32 %r9, %r9, 1; setp.lt.u32 %p0, %r9, 5; @%p0 bra AGAIN;");
    rig_expect_fault(&rig, WARP_LANES, TEXTS("shared"));
}
