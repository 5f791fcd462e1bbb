/* Exact cycles of one SM's mechanisms. Each test sets the values that it depends on. */
#include "tests/sim/timed.h"

#define TILE ".shared .align 16 .b8 tile[8192];"
#define AT_STRIDE(bytes) "mov.u32 %r9, tile; mad.lo.u32 %r9, %t, " #bytes ", %r9;"
#define expect_each(cycles, ...) \
    do { \
        const double found = cycles_each((Timing){__VA_ARGS__}); \
        cr_expect_float_eq(found, cycles, 0.01 * (cycles), "%g cycles each", found); \
    } while (0)

static const char DEPENDENT[] = "fma.rn.f32 %f1, %f1, %f2, %f2;";
static const char INDEPENDENT[] = "fma.rn.f32 %f1, %f2, %f2, %f2;";

Test(sim_sm, a_chain_takes_its_latency_until_warps_hide_it)
{
    const char *const *settings = SETTINGS("fp32.latency=6", "fp32.interval=1", "issue.batch=1");
    expect_each(6, .settings = settings, .repeated = DEPENDENT);
    expect_each(6, .settings = settings, .repeated = DEPENDENT, .threads = 512);
    expect_each(8, .settings = settings, .repeated = DEPENDENT, .threads = 1024);
    expect_each(6, .settings = SETTINGS("fp32.latency=6"), .repeated = DEPENDENT);
}

Test(sim_sm, a_pipe_takes_its_interval_on_each_scheduler)
{
    const char *const *settings = SETTINGS("fp32.interval=3");
    expect_each(3, .settings = settings, .repeated = INDEPENDENT, .threads = 128);
    expect_each(6, .settings = settings, .repeated = INDEPENDENT, .threads = 256);
    expect_each(12, .settings = SETTINGS("fp32.interval=3", "sm.schedulers=2"),
                .repeated = INDEPENDENT, .threads = 256);
}

Test(sim_sm, different_pipes_overlap)
{
    expect_each(8, .settings = SETTINGS("sfu.interval=8", "alu.interval=2", "issue.batch=1"),
                .repeated =
                    "ex2.approx.ftz.f32 %f1, %f2; and.b32 %r1, %r2, 1; or.b32 %r3, %r2, 1;");
}

Test(sim_sm, a_bank_gives_one_operand_a_cycle)
{
    static const char FRESH[] = "fma.rn.f32 %f9, %f1, %f2, %f3; fma.rn.f32 %f9, %f4, %f5, %f6;";
    static const char REUSED[] = "fma.rn.f32 %f9, %f1, %f2, %f3; fma.rn.f32 %f9, %f1, %f5, %f6;";
    expect_each(3, .repeated = FRESH);
    expect_each(2, .repeated = REUSED);
    expect_each(3, .repeated = REUSED, .settings = SETTINGS("registers.reuse=false"));
    expect_each(2, .repeated = FRESH, .settings = SETTINGS("registers.banks=4"));
    expect_each(6, .repeated = FRESH, .settings = SETTINGS("registers.banks=1"));
}

Test(sim_sm, a_guard_waits_longer_for_its_predicate)
{
    expect_each(13 + 4, .settings = SETTINGS("branch.predicate_latency=13", "alu.latency=4"),
                .repeated = "setp.ne.u32 %p1, %r1, 7; @%p1 and.b32 %r1, %r1, 1;");
}

Test(sim_sm, a_conflict_multiplies_the_pipe_s_time)
{
    static const char LOAD[] = "ld.shared.u32 %r1, [%r9];";
    expect_each(32, .declarations = TILE, .before = AT_STRIDE(4), .repeated = LOAD,
                .threads = 1024);
    expect_each(64, .declarations = TILE, .before = AT_STRIDE(32), .repeated = LOAD,
                .threads = 256);
    expect_each(32, .declarations = TILE, .before = AT_STRIDE(32), .repeated = LOAD, .threads = 256,
                .settings = SETTINGS("shared.banks=64"));
}

Test(sim_sm, half_as_many_lanes_slow_every_access_and_half_the_width_every_wavefront)
{
    static const char LOAD[] = "ld.shared.u32 %r1, [%r9];";
    static const struct {
        const char *gpu, *before;
        double cycles;
    } cases[] = {{"rtx4090", AT_STRIDE(4), 2},
                 {"rtx4090", AT_STRIDE(16), 4},
                 {"t4", AT_STRIDE(4), 2},
                 {"t4", AT_STRIDE(16), 8}};
    for (unsigned i = 0; i < G_N_ELEMENTS(cases); i++)
        expect_each(16 * cases[i].cycles, .gpu = cases[i].gpu, .declarations = TILE,
                    .before = cases[i].before, .repeated = LOAD, .threads = 512);
}

Test(sim_sm, a_geforce_accumulates_in_fp32_at_half_the_rate)
{
    const char *const *settings = SETTINGS("tensor.mma_share=1");
    expect_each(2 * 16, .gpu = "rtx4090", .settings = settings, .threads = 256,
                .repeated = "mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {%r1, %r2},"
                            "{%t, %t, %t, %t}, {%t, %t}, {%r3, %r4};");
    expect_each(2 * 32, .gpu = "rtx4090", .settings = settings, .threads = 256,
                .repeated =
                    "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%f1, %f2, %f3, %f4},"
                    "{%t, %t, %t, %t}, {%t, %t}, {%f5, %f6, %f7, %f8};");
}

Test(sim_sm, integer_multiplies_take_the_fp32_pipe_unless_it_has_a_second_half)
{
    static const char BOTH[] = "fma.rn.f32 %f1, %f2, %f2, %f2; mad.lo.u32 %r1, %r3, %r3, %r3;";
    expect_each(2 * 4, .gpu = "t4", .repeated = BOTH, .threads = 256);
    expect_each(2 * 2, .gpu = "rtx4090", .repeated = BOTH, .threads = 256);
}

Test(sim_sm, dependent_loads_take_each_level_s_latency)
{
    const char *const *settings = SETTINGS("shared.latency=20", "l1.latency=40", "l2.latency=300",
                                           "l2.spread=0", "link.spread=0", "alu.latency=4");
    expect_each(20, .settings = settings, .declarations = TILE,
                .before = "mov.u32 %r9, tile; st.shared.u32 [%r9], %r9;",
                .repeated = "ld.shared.u32 %r9, [%r9];");
    expect_each(40 + 2, .settings = settings, .threads = 1, /* two words come back */
                .before = "st.global.u64 [%out], %out; mov.u64 %rd1, %out;",
                .repeated = "ld.global.u64 %rd1, [%rd1];");
    expect_each(300, .settings = settings, .threads = 1,
                .before = "st.global.u64 [%out], %out; mov.u64 %rd1, %out;",
                .repeated = "ld.global.cg.u64 %rd1, [%rd1];");
}

Test(sim_sm, each_distinct_value_of_a_match_takes_a_turn_in_the_whole_sm)
{
    expect_each(32 * 32 * 2, .threads = 1024, .repeated = "match.any.sync.b32 %r1, %t, -1;",
                .after = "add.u32 %r1, %r1, 1;");
    expect_each(32 * 4 * 2, .threads = 1024, .before = "and.b32 %r2, %t, 3;",
                .repeated = "match.any.sync.b32 %r1, %r2, -1;", .after = "add.u32 %r1, %r1, 1;");
}

Test(sim_sm, a_barrier_takes_its_latency_and_a_turn_for_each_further_warp)
{
    const char *const *settings = SETTINGS("barrier.latency=14", "barrier.interval=2");
    expect_each(14, .settings = settings, .repeated = "bar.sync 0;");
    expect_each(14 + 2 * 31, .settings = settings, .repeated = "bar.sync 0;", .threads = 1024);
}

Test(sim_sm, the_clock_that_a_kernel_reads_is_the_model_s)
{
    g_auto(Timed) timed =
        timed_run((Timing){.threads = 1,
                           .before = "mov.u32 %r1, %clock; nanosleep.u32 1000; mov.u32 %r2, %clock;"
                                     "sub.u32 %r2, %r2, %r1; st.global.u32 [%out], %r2;",
                           .settings = SETTINGS("sm.clock=2GHz")},
                  NULL);
    cr_expect(timed.out[0] >= 2000 && timed.out[0] < 2010, "%u", timed.out[0]);
}

Test(sim_sm, an_asynchronous_copy_stalls_only_its_wait)
{
#define COPY AT_STRIDE(16) "cp.async.cg.shared.global [%r9], [%in], 16; cp.async.commit_group;"
    Timing timing = {.declarations = TILE, .before = COPY, .repeated = DEPENDENT, .repeats = 400};
    const uint64_t overlapped = timed_cycles(timing);
    timing.before = COPY "cp.async.wait_group 1;";
    cr_expect_leq(timed_cycles(timing), overlapped + 2);
    timing.before = COPY "cp.async.wait_group 0;";
    cr_expect_gt(timed_cycles(timing), overlapped + 500);
}

Test(sim_sm, both_sides_of_a_divergent_branch_issue)
{
#define SIDES(lanes) \
    "setp.lt.u32 %p1, %t, " #lanes \
    "; @%p1 bra other; add.u32 %r1, %r1, 1; ret; other: add.u32 %r1, %r1, 2;"
    g_auto(Timed) together = timed_run((Timing){.before = SIDES(32)}, NULL);
    g_auto(Timed) apart = timed_run((Timing){.before = SIDES(8)}, NULL);
    const Counters *one = &together.result->counters, *both = &apart.result->counters;
    cr_expect(one->divergent_branches == 0 && both->divergent_branches == 1);
    cr_expect_eq(both->warp_instructions, one->warp_instructions + 2);
    cr_expect_eq(both->thread_instructions, one->thread_instructions);
    cr_expect_gt(apart.result->cycles, together.result->cycles);
}

Test(sim_sm, changing_to_the_other_lanes_costs_its_latency_once)
{
    Timing timing = {.before = SIDES(8), .settings = SETTINGS("branch.divergent=10")};
    const uint64_t quick = timed_cycles(timing);
    timing.settings = SETTINGS("branch.divergent=110");
    cr_expect_eq(timed_cycles(timing), quick + 100);
}

Test(sim_sm, each_divergence_costs_although_the_lanes_that_leave_have_nothing_to_do)
{
    /* One of the eight lanes leaves after each iteration. */
    Timing timing = {.before = "mov.u32 %r1, 0; again: .pragma \"nounroll\"; add.u32 %r1, %r1, 1;"
                               "setp.le.u32 %p1, %r1, %t; @%p1 bra again; bar.sync 0;",
                     .threads = 8,
                     .settings = SETTINGS("branch.divergent=10")};
    const uint64_t quick = timed_cycles(timing);
    timing.settings = SETTINGS("branch.divergent=110");
    cr_expect_eq(timed_cycles(timing), quick + 7 * 100);
}

Test(sim_sm, only_code_that_outgrows_the_cache_is_fetched)
{
    Timing timing = {.repeated = INDEPENDENT,
                     .repeats = 800,
                     .settings = SETTINGS("fetch.size=16KiB", "fetch.line_cycles=40")};
    const uint64_t resident = timed_cycles(timing);
    timing.settings = SETTINGS("fetch.size=16KiB", "fetch.line_cycles=0");
    cr_expect_eq(timed_cycles(timing), resident);
    timing.settings = SETTINGS("fetch.size=8KiB", "fetch.line_cycles=40");
    timing.repeated = "fma.rn.f32 %f1, %f2, %f2, %f2; bar.warp.sync -1;";
    cr_expect_geq(timed_cycles(timing), 1600 / 8 * 40 * 95 / 100);
}

Test(sim_sm, a_loop_that_outgrows_the_scheduler_s_cache_waits_once_for_each_jump)
{
    Timing timing = {.before = "mov.u32 %r1, 0; again:",
                     .repeated = INDEPENDENT,
                     .repeats = 400,
                     .after = "add.u32 %r1, %r1, 1; setp.lt.u32 %p1, %r1, 11; @%p1 bra again;",
                     .settings = SETTINGS("fetch.near_size=8KiB", "fetch.jump_latency=50")};
    const uint64_t fitting = timed_cycles(timing);
    timing.settings = SETTINGS("fetch.near_size=4KiB", "fetch.jump_latency=50");
    cr_expect_eq(timed_cycles(timing), fitting + (uint64_t)10 * 50);
}

Test(sim_sm, the_sms_of_a_group_share_the_rate_at_which_code_comes)
{
    Timing timing = {.repeated = "fma.rn.f32 %f1, %f2, %f2, %f2; bar.warp.sync -1;",
                     .repeats = 800,
                     .settings = SETTINGS("sm.count=8", "sm.groups=8", "fetch.size=8KiB",
                                          "fetch.group_cycles=100")};
    timing.blocks = 4;
    const uint64_t half = timed_cycles(timing);
    timing.blocks = 8;
    cr_expect_float_eq((double)(timed_cycles(timing) - half), 1600.0 / 8 * 4 * 100, 4000);
}

Test(sim_sm, each_further_address_of_a_constant_load_is_replayed)
{
    Timing timing = {.declarations = ".const .align 4 .b32 table[16];",
                     .before = "mov.u64 %rd2, table; mad.wide.u32 %rd2, %t, 4, %rd2;"
                               "mov.u64 %rd1, %rd2;",
                     .repeated = "ld.const.u32 %r1, [%rd1]; mad.wide.u32 %rd1, %r1, 4, %rd2;",
                     .threads = 1};
    const double one = cycles_each(timing);
    timing.threads = 4;
    cr_expect_float_eq(cycles_each(timing), one + 3 * 11, 0.01);
}

Test(sim_sm, constants_come_from_memory_unless_l2_has_them)
{
    Timing timing = {.declarations = ".const .align 4 .b32 table[64];",
                     .before = "mov.u64 %rd1, table; mad.wide.u32 %rd1, %t, 4, %rd1;"
                               "ld.const.u32 %r1, [%rd1]; add.u32 %r1, %r1, 1;",
                     .threads = 1,
                     .settings =
                         SETTINGS("dram.latency=1000", "dram.refresh_time=0s", "l2.partitions=1")};
    const uint64_t cold = timed_cycles(timing);
    timing.options.warm = true;
    cr_expect_float_eq((double)(cold - timed_cycles(timing)), 1000, 10);
}

Test(sim_sm, an_access_takes_a_bank_s_cycle_for_each_register)
{
#define FRESH_PAIR "fma.rn.f32 %f9, %f1, %f2, %f3; fma.rn.f32 %f9, %f4, %f5, %f6;"
#define BUSY_BANKS FRESH_PAIR FRESH_PAIR FRESH_PAIR FRESH_PAIR
    expect_each(4 * 3 + 0.5, .declarations = TILE, .before = AT_STRIDE(4),
                .after = "add.u32 %r1, %r1, 1;",
                .repeated = BUSY_BANKS "ld.shared.u32 %r1, [%r9];");
}

Test(sim_sm, every_second_fp32_instruction_takes_the_half_that_multiplies_integers)
{
#define FP32 "mul.rn.f32 %f1, %f2, %f2;"
#define IMAD "mul.lo.u32 %r1, %r3, %r3;"
    expect_each(2, .repeated = FP32 IMAD);
    expect_each(4, .repeated = FP32 FP32 IMAD);
    expect_each(4, .repeated = FP32 FP32 FP32 IMAD);
    expect_each(4, .repeated = FP32 FP32 IMAD, .settings = SETTINGS("issue.batch=1"));
}

Test(sim_sm, arithmetic_goes_on_while_a_barrier_completes)
{
    static const char STEP[] =
        "bar.sync 0; fma.rn.f32 %f1, %f1, %f2, %f2; fma.rn.f32 %f1, %f1, %f2, %f2;";
    expect_each(30, .settings = SETTINGS("barrier.latency=30"), .repeated = STEP);
    expect_each(30 + 4 + 1, .settings = SETTINGS("barrier.latency=30", "barrier.deferred=false"),
                .repeated = STEP);
}

Test(sim_sm, the_index_of_the_block_takes_a_turn_in_the_one_constant_unit)
{
    expect_each(32 * 3, .settings = SETTINGS("constant.interval=3"), .threads = 1024,
                .repeated = "mov.u32 %r1, %smid;", .after = "add.u32 %r1, %r1, 1;");
}

Test(sim_sm, two_warps_are_one_wavefront_on_amd_until_they_diverge)
{
    Timing timing = {.gpu = "mi300a", .threads = 64, .repeated = INDEPENDENT, .repeats = 100};
    g_auto(Timed) together = timed_run(timing, NULL);
    timing.before = "setp.lt.u32 %p1, %t, 32; @%p1 ret;";
    g_auto(Timed) half = timed_run(timing, NULL);
    cr_expect_lt(together.result->counters.warp_instructions, 110);
    cr_expect_eq(together.result->counters.thread_instructions,
                 64 * together.result->counters.warp_instructions);
    cr_expect_geq(half.result->cycles, together.result->cycles, "idle lanes save nothing");
}

Test(sim_sm, stalls_add_up_to_the_warps_time)
{
    g_auto(Timed) timed = timed_run(
        (Timing){.declarations = TILE,
                 .before = AT_STRIDE(16),
                 .threads = 256,
                 .repeats = 200,
                 .repeated = "ld.shared.f32 %f1, [%r9]; add.f32 %f2, %f1, %f2; bar.sync 0;",
                 .settings = SETTINGS("launch.device_time=0s")},
        NULL);
    uint64_t total = 0;
    for (unsigned stall = 0; stall < STALL_COUNT; stall++)
        total += timed.result->stalls[stall];
    cr_expect_float_eq((double)total / 8, (double)timed.result->cycles,
                       0.01 * timed.result->cycles);
    cr_expect_eq(timed.result->stalls[STALL_SELECTED], timed.result->counters.warp_instructions);
}
