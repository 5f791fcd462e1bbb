/* Where clusters are placed, and what bulk copies take from an SM. */
#include "tests/sim/timed.h"

#define HOPPER ".version 8.0 .target sm_90a .address_size 64"

/* Each block has an SM to itself for a few thousand cycles. */
static double waves_of(unsigned clusters, unsigned size)
{
    Timing timing = {.settings = SETTINGS("sm.max_blocks=1", "launch.device_time=0s"),
                     .declarations = HOPPER,
                     .repeated = "ex2.approx.ftz.f32 %f0, %f0;",
                     .repeats = 400,
                     .blocks = size,
                     .cluster = size};
    const uint64_t one = timed_cycles(timing);
    timing.blocks = clusters * size;
    return (double)timed_cycles(timing) / (double)one;
}

/* The counts are those of cudaOccupancyMaxActiveClusters on an H200. */
Test(sim_clusters, as_many_run_at_once_as_on_hardware)
{
    static const unsigned at_once[][2] = {{2, 66}, {3, 39}, {4, 30}, {6, 17}, {8, 15}};
    for (unsigned i = 0; i < G_N_ELEMENTS(at_once); i++) {
        cr_expect_lt(waves_of(at_once[i][1], at_once[i][0]), 1.1, "of %u", at_once[i][0]);
        cr_expect_gt(waves_of(at_once[i][1] + 1, at_once[i][0]), 1.9, "of %u", at_once[i][0]);
    }
}

/* The cycles of a wgmma that starts just after a bulk load of so many bytes. */
static uint32_t product_after_load(unsigned bytes)
{
    g_autofree char *statements = g_strdup_printf(
        ".shared .align 1024 .b8 tile[36864]; .shared .align 8 .b64 full;"
        "setp.eq.u32 %%p0, %%t, 0; @%%p0 mbarrier.init.shared.b64 [full], 1;"
        "mov.u32 %%r1, tile; shr.u32 %%r1, %%r1, 4; cvt.u64.u32 %%rd1, %%r1; bar.sync 0;"
        "@%%p0 mbarrier.arrive.expect_tx.shared.b64 _, [full], %u;"
        "@%%p0 cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes"
        " [tile+4096], [%%in], %u, [full];"
        "mov.u32 %%r2, %%clock; wgmma.fence.sync.aligned;"
        "wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%%f0, %%f1, %%f2, %%f3}, %%rd1, %%rd1,"
        " 0, 1, 1, 0, 0; wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;"
        "mov.u32 %%r3, %%clock; sub.u32 %%r3, %%r3, %%r2; @%%p0 st.global.u32 [%%out], %%r3;"
        "wait: mbarrier.try_wait.parity.shared.b64 %%p1, [full], 0; @!%%p1 bra wait;",
        bytes, bytes);
    g_auto(Timed) timed =
        timed_run((Timing){.declarations = HOPPER, .before = statements, .threads = 128}, NULL);
    return timed.out[0];
}

Test(sim_bulk_copy, a_load_takes_no_time_from_the_readers_of_shared_memory)
{
    const uint32_t alone = product_after_load(16);
    cr_expect_gt(alone, 50);
    cr_expect_eq(product_after_load(32768), alone);
}
