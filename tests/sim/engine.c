#include "base/error.h"
#include "tests/sim/timed.h"
#include "tests/support/command.h"
#include "tests/support/paths.h"

#include <math.h>

#define GLOBAL_INDEX \
    "mov.u32 %r1, %ctaid.x; mov.u32 %r2, %ntid.x; mad.lo.u32 %r1, %r1, %r2, %t;" \
    "mul.wide.u32 %rd1, %r1, 4; add.u64 %rd2, %out, %rd1; add.u64 %rd3, %in, %rd1;"

/* What each thread reads and writes depends on the order of all the others. */
static const char RACY[] =
    "atom.global.add.u32 %r3, [%in], 1; and.b32 %r4, %r3, 1023; mul.wide.u32 %rd4, %r4, 4;"
    "add.u64 %rd4, %in, %rd4; ld.global.u32 %r5, [%rd4+4]; st.global.u32 [%rd4+4], %r1;"
    "mad.lo.u32 %r6, %r6, 31, %r5; add.u32 %r6, %r6, %r3; st.global.u32 [%rd2], %r6;";

Test(sim_engine, a_racy_kernel_gives_one_result_on_any_number_of_threads)
{
    Timing timing = {.before = GLOBAL_INDEX,
                     .repeated = RACY,
                     .repeats = 3,
                     .blocks = 300,
                     .threads = 64,
                     .settings = SETTINGS("sm.count=12")};
    g_auto(Timed) alone = timed_run(timing, NULL);
    for (timing.options.threads = 2; timing.options.threads <= 5; timing.options.threads += 3) {
        timing.options.vectors = timing.options.threads == 5 ? VECTORS_PORTABLE : VECTORS_BEST;
        g_auto(Timed) shared = timed_run(timing, NULL);
        cr_expect_eq(shared.result->cycles, alone.result->cycles);
        cr_expect_arr_eq(shared.out, alone.out, TIMED_BUFFER_BYTES);
        cr_expect_arr_eq(&shared.result->counters, &alone.result->counters, sizeof(Counters));
        cr_expect_arr_eq(shared.result->stalls, alone.result->stalls, sizeof alone.result->stalls);
    }
}

Test(sim_engine, a_block_sees_another_sm_s_flag)
{
    g_auto(Timed) timed = timed_run(
        (Timing){
            .blocks = 2,
            .threads = 1,
            .before =
                "mov.u32 %r1, %ctaid.x; setp.eq.u32 %p1, %r1, 0; @%p1 bra wait;"
                "st.global.u32 [%in+128], 42; membar.gl; st.volatile.global.u32 [%in], 1; ret;"
                "wait: ld.volatile.global.u32 %r2, [%in]; setp.eq.u32 %p1, %r2, 0; @%p1 bra wait;"
                "ld.global.u32 %r2, [%in+128]; st.global.u32 [%out], %r2;"},
        NULL);
    cr_expect_eq(timed.out[0], 42);
}

Test(sim_engine, short_blocks_go_at_the_dispatch_rate)
{
    Timing timing = {.blocks = 1000,
                     .settings = SETTINGS("sm.clock=1GHz", "dispatch.interval=3ns")};
    const uint64_t fewer = timed_cycles(timing);
    timing.blocks += 500;
    cr_expect_eq(timed_cycles(timing), fewer + 1500);
}

Test(sim_engine, one_block_more_than_a_wave_takes_a_second)
{
    Timing timing = {.before = "nanosleep.u32 10000;",
                     .blocks = 8,
                     .threads = 1024,
                     .settings = SETTINGS("sm.count=4", "sm.clock=1GHz", "launch.device_time=0s")};
    cr_expect_float_eq((double)timed_cycles(timing), 10000, 300);
    timing.blocks++;
    cr_expect_float_eq((double)timed_cycles(timing), 20000, 800);
}

Test(sim_engine, a_warm_run_finds_its_data_in_l2_and_has_one_run_s_outputs)
{
    Timing timing = {.blocks = 64,
                     .threads = 256,
                     .before = GLOBAL_INDEX
                     "ld.global.u32 %r3, [%rd2]; add.u32 %r3, %r3, 1; st.global.u32 [%rd2], %r3;"};
    g_auto(Timed) cold = timed_run(timing, NULL);
    timing.options.warm = true;
    g_auto(Timed) warm = timed_run(timing, NULL);
    cr_expect_eq(cold.result->counters.dram_read_bytes, 64 * 256 * 4);
    cr_expect_eq(warm.result->counters.dram_read_bytes, 0);
    cr_expect_lt(warm.result->cycles, cold.result->cycles);
    cr_expect_eq(warm.out[100], 1);
}

Test(sim_engine, a_stream_is_bound_by_memory_and_says_so)
{
    g_auto(Timed) timed =
        timed_run((Timing){.blocks = 2048,
                           .threads = 256,
                           .before = GLOBAL_INDEX "ld.global.u32 %r3, [%rd3];",
                           .settings = SETTINGS("dram.bandwidth=20GB/s", "dram.efficiency=1",
                                                "dram.channels=8")},
                  NULL);
    cr_expect_float_eq(timed.result->time_us, 2048 * 256 * 4 / 20e3, 3, "%g us",
                       timed.result->time_us);
    cr_expect_str_eq(timed.result->bottleneck.kind, "dram");
}

Test(sim_engine, every_policy_does_the_same_work_in_its_own_order)
{
    static const char *const policies[] = {"sm.scheduler=oldest_block",
                                           "sm.scheduler=greedy_oldest", "sm.scheduler=oldest",
                                           "sm.scheduler=round_robin"};
    uint64_t waits[G_N_ELEMENTS(policies)];
    for (size_t i = 0; i < G_N_ELEMENTS(policies); i++) {
        g_auto(Timed) timed = timed_run(
            (Timing){
                .blocks = 4,
                .threads = 512,
                .repeats = 200,
                .repeated =
                    "add.f32 %f1, %f1, %f2; add.f32 %f3, %f3, %f2; add.f32 %f4, %f4, %f2; add.f32 "
                    "%f5, %f5, %f2; add.f32 %f6, %f6, %f2; ex2.approx.ftz.f32 %f2, %f2;",
                .settings = SETTINGS("sm.count=1", "issue.batch=1", policies[i])},
            NULL);
        cr_expect_eq(timed.result->counters.flops, 4 * 512 * 200 * 5);
        waits[i] = timed.result->stalls[STALL_NOT_SELECTED];
        for (size_t j = 0; j < i; j++)
            cr_expect_neq(waits[i], waits[j], "%s and %s", policies[i], policies[j]);
    }
}

Test(sim_engine, a_deadlock_and_a_stray_access_are_faults)
{
    static const char *const kernels[] = {
        "setp.lt.u32 %p1, %t, 32; @%p1 bar.sync 1, 64; @!%p1 bar.sync 2, 64;",
        (".shared .align 8 .b64 never; mbarrier.init.shared.b64 [never], 1; bar.sync 0;"
         "try: mbarrier.try_wait.parity.shared.b64 %p1, [never], 0; @!%p1 bra try;"),
        "st.global.u32 [%out+-4], 1;"};
    for (size_t i = 0; i < G_N_ELEMENTS(kernels); i++) {
        g_autoptr(GError) error = NULL;
        g_auto(Timed) timed = timed_run((Timing){.before = kernels[i], .threads = 64}, &error);
        cr_expect(g_error_matches(error, WG_ERROR, WG_ERROR_FAULT), "%s", kernels[i]);
    }
}

Test(sim_engine, blocks_may_start_beside_one_that_has_faulted)
{
    g_autoptr(GError) error = NULL;
    g_auto(Timed) timed = timed_run((Timing){.settings = SETTINGS("sm.count=1"),
                                             .before = "trap;",
                                             .blocks = 8,
                                             .options.mode = MODE_DETAILED},
                                    &error);
    cr_expect(g_error_matches(error, WG_ERROR, WG_ERROR_FAULT));
}

static bool keep_share(void *shares, G_GNUC_UNUSED const Launch *launch, double done)
{
    g_array_append_val(shares, done);
    return true;
}

Test(sim_engine, progress_moves_before_any_block_ends_and_changes_nothing)
{
    g_autoptr(GArray) shares = g_array_new(false, false, sizeof(double));
    Timing timing = {.blocks = 2,
                     .before = GLOBAL_INDEX "again: ld.global.u32 %r3, [%rd2]; add.u32 %r3, %r3, 1;"
                                            "st.global.u32 [%rd2], %r3;"
                                            "setp.lt.u32 %p1, %r3, 2000; @%p1 bra again;",
                     .options.mode = MODE_DETAILED};
    const uint64_t unwatched = timed_cycles(timing);
    timing.options.progress = keep_share;
    timing.options.context = shares;
    cr_expect_eq(timed_cycles(timing), unwatched);
    cr_assert_geq(shares->len, 10);
    const double halfway = g_array_index(shares, double, shares->len / 2);
    cr_expect_float_eq(halfway, 0.5, 0.15, "%g", halfway);
}

Test(sim_engine, idle_sms_are_blamed_only_when_there_are_some)
{
    Timing timing = {.blocks = 12,
                     .threads = 1024,
                     .repeats = 560,
                     .repeated = "add.f32 %f1, %f2, %f2;",
                     .settings = SETTINGS("sm.count=12")};
    g_auto(Timed) even = timed_run(timing, NULL);
    timing.blocks = 13;
    g_auto(Timed) uneven = timed_run(timing, NULL);
    cr_expect_str_neq(even.result->bottleneck.kind, "parallelism");
    cr_expect_str_eq(uneven.result->bottleneck.kind, "parallelism");
}

static double gemm_time(Scratch *scratch, const char *gemm, unsigned batch)
{
    g_autoptr(Outcome) outcome = run_warpglass(
        scratch, "run %s --param N=256 --set sm.count=2 --set issue.batch=%u --json -", gemm,
        batch);
    g_autoptr(json_t) json = outcome_json(outcome);
    return json_get_figure(json, "time_us");
}

Test(sim_engine, batches_of_issue_give_the_times_of_exact_issue)
{
    static const char *const gemms[] = {"gemm-tiled", "gemm-float4", "gemm-mma"};
    g_autoptr(Scratch) scratch = scratch_new();
    double sum = 0;
    for (unsigned i = 0; i < G_N_ELEMENTS(gemms); i++) {
        const double error =
            fabs(gemm_time(scratch, gemms[i], 16) / gemm_time(scratch, gemms[i], 1) - 1);
        cr_expect_lt(error, 0.03, "%s", gemms[i]);
        sum += error;
    }
    cr_expect_lt(sum, 0.01 * G_N_ELEMENTS(gemms));
}

#define TRANSPOSE SOURCE_FOLDER "/validate/corpus/basics/transpose_padded-1024.yaml"

/* A ladder is a key and its rising values. */
static void expect_no_slower(const char *workload, const char *const *ladder, double slack)
{
    g_autoptr(Scratch) scratch = scratch_new();
    double least = INFINITY;
    for (const char *const *value = ladder + 1; *value; value++) {
        g_autoptr(Outcome) outcome =
            run_warpglass(scratch, "run %s --mode detailed --threads 1 --set %s=%s --json -",
                          workload, *ladder, *value);
        g_autoptr(json_t) json = outcome_json(outcome);
        const double time = json_get_figure(json, "time_us");
        cr_expect_lt(time, (1 + slack) * least, "%s with %s=%s: %g us after %g", workload, *ladder,
                     *value, time, least);
        least = fmin(least, time);
    }
}

/* Warps that are served sooner meet in another order, which may cost a little. */
Test(sim_engine, more_of_a_resource_costs_no_time)
{
    static const char *const ladders[][5] = {
        {"sm.count", "8", "32", "132"},
        {"l2.size", "256KiB", "1MiB", "8MiB"},
        {"l2.slices", "2", "8", "80"},
        {"l2.fabric_bandwidth", "50GB/s", "200GB/s", "2TB/s"},
        {"dram.bandwidth", "100GB/s", "400GB/s", "3TB/s"},
        {"link.crossbar_words", "4", "64", "1024"},
        {"link.read_width", "16", "64", "256"},
        {"lsu.queue", "1", "4", "16"},
    };
    for (unsigned i = 0; i < G_N_ELEMENTS(ladders); i++) {
        expect_no_slower(TRANSPOSE, ladders[i], 0.03);
        expect_no_slower("gemm-tiled --param N=128", ladders[i], 0.03);
    }
}

/* A larger L2 keeps more of the last run's writes. They then leave among this run's first reads,
 * and not behind its last, which also makes the H100's streams slower warm than cold. */
Test(sim_engine, a_larger_l2_costs_a_warm_run_only_its_earlier_write_backs)
{
    expect_no_slower(TRANSPOSE " --cache warm", SETTINGS("l2.size", "1MiB", "8MiB", "16MiB"), 0.1);
}
