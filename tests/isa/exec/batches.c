/* The interface that timing uses: traces, steps and write logs. */
#include "tests/isa/exec/harness.h"

enum { SMS = 2 };

typedef struct {
    Rig rig;
    Executor *executor;
    Block *blocks[SMS];
    WriteLog *logs[SMS];
    Trace *trace;
} Bench;

static Bench bench_new(const char *statements, uint32_t threads)
{
    Bench bench = {.rig = rig_new(AS_DECODED, NULL, statements), .trace = g_new(Trace, 1)};
    const Launch *launch = test_kernel_launch(bench.rig.kernel, SMS, threads);
    bench.executor = executor_new(launch, &bench.rig.kernel->options);
    for (unsigned sm = 0; sm < SMS; sm++) {
        bench.blocks[sm] = block_new(bench.executor);
        bench.logs[sm] = write_log_new(launch->memory);
        block_start(bench.executor, bench.blocks[sm], &(BlockPlace){sm, sm, bench.logs[sm], NULL});
    }
    return bench;
}

static void bench_clear(Bench *bench)
{
    for (unsigned sm = 0; sm < SMS; sm++) {
        block_free(bench->blocks[sm]);
        write_log_free(bench->logs[sm]);
    }
    executor_free(bench->executor);
    rig_clear(&bench->rig);
    g_free(bench->trace);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Bench, bench_clear)

static Stop run(Bench *bench, unsigned sm, unsigned warp)
{
    warp_run(bench->executor, bench->blocks[sm], warp, bench->trace);
    return bench->trace->stop;
}

static Stop step(Bench *bench, unsigned sm, unsigned warp, uint64_t clock)
{
    warp_step(bench->executor, bench->blocks[sm], warp, clock, bench->trace);
    return bench->trace->stop;
}

Test(exec_batches, equal_shapes_share_a_pattern_and_idle_accesses_are_traced)
{
    g_auto(Bench) bench = bench_new("mad.wide.u32 %rd0, %t, 8, %in; mad.wide.u32 %rd1, %t, 8, %out;"
                                    "ld.global.u32 %r0, [%rd0+4]; st.global.u32 [%rd1], %r0;"
                                    "setp.gt.u32 %p0, %t, 99; @%p0 ld.global.u64 %rd2, [%rd0];",
                                    64);
    run(&bench, 0, 0);
    cr_assert_eq(run(&bench, 0, 1), STOP_EXITED);
    const TraceAccess *accesses = bench.trace->accesses;
    cr_assert_eq(bench.trace->access_count, 3);
    cr_assert_eq(accesses[0].pattern, accesses[1].pattern);
    cr_assert_eq(accesses[0].pattern->offset[31], 31 * 8);
    cr_assert_eq(accesses[1].base, FIRST_ALLOCATION + 32 * UINT64_C(8));
    cr_assert_eq(accesses[2].pattern->lanes, 0);
    cr_assert_eq(accesses[2].bytes, 8);
}

Test(exec_batches, an_endless_loop_pauses)
{
    g_auto(Bench) bench = bench_new("L: bra L;", 32);
    cr_assert_eq(run(&bench, 0, 0), STOP_PAUSED);
    cr_assert_eq(bench.trace->run_count, TRACE_RUNS);
}

Test(exec_batches, a_barrier_opens_when_the_missing_warp_leaves)
{
    g_auto(Bench) bench = bench_new(
        "setp.ge.u32 %p0, %t, 32; @%p0 ret; bar.sync 0; mov.u32 %r0, %clock;" STORE_R0, 64);
    cr_assert_eq(run(&bench, 0, 1), STOP_EXITED);
    cr_assert_eq(run(&bench, 0, 0), STOP_ORDERED);
    cr_assert_eq(step(&bench, 0, 0, 0), STOP_BLOCKED);
    cr_assert_eq(block_take_woken(bench.blocks[0]), 0);
    warp_leave(bench.blocks[0], 1);
    cr_assert_eq(block_take_woken(bench.blocks[0]), 1);
    cr_assert_eq(run(&bench, 0, 0), STOP_ORDERED);
    step(&bench, 0, 0, 1234);
    cr_assert_eq(run(&bench, 0, 0), STOP_EXITED);
    write_log_commit(bench.logs[0]);
    cr_assert_eq(bench.rig.out[0], 1234);
}

Test(exec_batches, an_sm_sees_its_own_logged_writes_and_no_others)
{
    g_auto(Bench) bench = bench_new(
        "mad.wide.u32 %rd0, %t, 4, %in; ld.global.u32 %r1, [%rd0]; add.u32 %r1, %r1, 1000;"
        "st.global.u32 [%rd0], %r1; red.global.add.u32 [%in+8], 1; st.global.u8 [%in+13], 1;"
        "ld.global.u32 %r0, [%rd0+4];" STORE_R0,
        32);
    run(&bench, 0, 0);
    run(&bench, 1, 0);
    cr_assert_eq(bench.rig.in[2], 2);
    write_log_commit(bench.logs[1]);
    cr_assert_eq(bench.rig.out[0], 1001);
    cr_assert_eq(bench.rig.out[1], 1002 + 32);
    cr_assert_eq(bench.rig.out[2], 0x100 | (1003 & 0xFF));
    cr_assert_eq(bench.rig.out[31], 32);
    cr_assert_eq(bench.rig.in[2], 1002 + 32);
}

Test(exec_batches, atomics_get_their_results_in_the_order_of_commits)
{
    g_auto(Bench) bench = bench_new("atom.global.add.u32 %r0, [%in], 1; mov.u32 %r1, %ctaid.x; "
                                    "mad.lo.u32 %t, %r1, 32, %t;" STORE_R0,
                                    32);
    for (unsigned sm = 0; sm < SMS; sm++) {
        cr_assert_eq(run(&bench, sm, 0), STOP_ORDERED);
        cr_assert_eq(step(&bench, sm, 0, 0), STOP_COMMIT);
    }
    write_log_commit(bench.logs[1]);
    write_log_commit(bench.logs[0]);
    for (unsigned sm = 0; sm < SMS; sm++) {
        cr_assert_eq(run(&bench, sm, 0), STOP_EXITED);
        write_log_commit(bench.logs[sm]);
    }
    for (unsigned i = 0; i < 64; i++)
        cr_assert_eq(bench.rig.out[i], i ^ 32);
}

Test(exec_batches, a_block_is_spent_only_once_its_warps_have_left)
{
    g_auto(Bench) bench = bench_new("bar.sync 0;", 64);
    cr_assert(warp_run_through(bench.executor, bench.blocks[0], 0, bench.trace));
    cr_assert_eq(bench.trace->stop, STOP_BLOCKED);
    cr_assert(warp_run_through(bench.executor, bench.blocks[0], 1, bench.trace));
    cr_assert_eq(block_take_woken(bench.blocks[0]), 1);
    for (unsigned warp = 0; warp < 2; warp++) {
        cr_assert_not(warp_run_through(bench.executor, bench.blocks[0], warp, bench.trace));
        cr_assert_eq(bench.trace->stop, STOP_EXITED);
        cr_assert_not(block_is_spent(bench.blocks[0]));
        warp_leave(bench.blocks[0], warp);
    }
    cr_assert(block_is_spent(bench.blocks[0]));
}
