/* L1 and the way out of an SM. Figures that are not set by the test were measured on an H100. */
#include "sim/program/lines.h"
#include "tests/sim/timed.h"
#include "tests/support/command.h"
#include "tests/support/paths.h"
#include "tests/support/tools.h"

#define LOAD(address) "ld.global.u32 %r1, [" address "];"
#define WAIT "mad.wide.u32 %rd1, %r1, 0, %rd1;"

static char *lanes_apart(unsigned bytes)
{
    return g_strdup_printf("mad.wide.u32 %%rd1, %%laneid, %u, %%in;", bytes);
}

static Counters counters_of(Timing timing)
{
    g_auto(Timed) timed = timed_run(timing, NULL);
    return timed.result->counters;
}

Test(sim_l1, a_hit_takes_its_busiest_tag_bank_or_its_data_banks)
{
    enum { WARPS = 16 };
    static const struct {
        unsigned bytes, stride, cycles;
    } cases[] = {{4, 20, 2},   {4, 36, 3},  {4, 68, 5},   {4, 132, 8},
                 {4, 128, 32}, {16, 80, 5}, {16, 144, 9}, {16, 48, 4}};
    for (unsigned i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *before = lanes_apart(cases[i].stride);
        const double each = cycles_each((Timing){
            .before = before,
            .repeated = cases[i].bytes == 4 ? LOAD("%rd1")
                                            : "ld.global.v4.u32 {%r4, %r5, %r6, %r7}, [%rd1];",
            .threads = WARPS * WARP_LANES,
            .settings = SETTINGS("lsu.operand_cycles=1"),
            .options.warm = true});
        cr_expect_float_eq(each / WARPS, cases[i].cycles, 0.1 * cases[i].cycles, "stride %u: %g",
                           cases[i].stride, each / WARPS);
    }
}

static double latency_at_stride(unsigned bytes)
{
    g_autofree char *before = lanes_apart(bytes);
    return cycles_each((Timing){.before = before, .repeated = LOAD("%rd1") WAIT});
}

Test(sim_l1, a_tag_conflict_adds_a_cycle_of_latency_and_a_data_conflict_two)
{
    const double least = latency_at_stride(4);
    cr_expect_eq(latency_at_stride(132) - least, 7);
    cr_expect_eq(latency_at_stride(16) - least, 6);
    cr_expect_eq(latency_at_stride(128) - least, 69);
}

#define ONE_SET \
    LOAD("%rd1+875520") \
    WAIT LOAD("%rd1+780928") WAIT LOAD("%rd1+82816") WAIT LOAD("%rd1+581504") \
        WAIT LOAD("%rd1+1003904") WAIT

Test(sim_l1, five_lines_of_one_set_push_each_other_out)
{
    enum { LAPS = 20 };
    Timing timing = {.before = "mov.u64 %rd1, %out;", .repeated = ONE_SET, .repeats = LAPS};
    cr_expect_eq(counters_of(timing).l1_hit_sectors, 0);
    timing.settings = SETTINGS("l1.replacement=random");
    cr_expect_gt(counters_of(timing).l1_hit_sectors, LAPS);
    timing.settings = SETTINGS("l1.ways=8");
    cr_expect_eq(counters_of(timing).l1_hit_sectors, 5 * (LAPS - 1));
}

/* A warp reads 4 KiB a step, and goes round `steps` of them three times. */
static double hit_share_of_loop(unsigned steps, const char *between)
{
    g_autofree char *loop = g_strdup_printf(
        "mov.u32 %%r2, 0; mad.wide.u32 %%rd2, %%t, 128, %%out; again: rem.u32 %%r3, %%r2, %u;"
        "mad.wide.u32 %%rd1, %%r3, 4096, %%rd2; ld.global.u32 %%r1, [%%rd1];"
        "mad.wide.u32 %%rd1, %%r2, 4096, %%rd2; %s add.u32 %%r2, %%r2, %%r1; add.u32 %%r2, %%r2, 1;"
        "setp.lt.u32 %%p1, %%r2, %u; @%%p1 bra again;",
        steps, between, 3 * steps);
    const Timing timing = {.before = loop,
                           .settings = SETTINGS("l1.size=256KiB", "shared.carve_outs=228KiB")};
    return (double)counters_of(timing).l1_hit_sectors / (2 * steps * WARP_LANES);
}

Test(sim_l1, it_holds_only_the_lines_that_shared_memory_leaves)
{
    cr_expect_eq(hit_share_of_loop(7, ""), 1);
    cr_expect_lt(hit_share_of_loop(20, ""), 0.1);
}

Test(sim_l1, a_fence_empties_it)
{
    cr_expect_eq(hit_share_of_loop(2, "membar.cta;"), 1);
    cr_expect_eq(hit_share_of_loop(2, "membar.gl;"), 0);
}

Test(sim_l1, tags_are_looked_up_beside_shared_memory_but_misses_take_the_pipe)
{
#define BESIDE(load) \
    load "ld.shared.v4.u32 {%r4, %r5, %r6, %r7}, [%r9]; ld.shared.v4.u32 {%r4, %r5, %r6, %r7}, " \
         "[%r9];"
    enum { WARPS = 32 };
    Timing timing = {.declarations = ".shared .align 16 .b8 tile[512];",
                     .before = "mov.u32 %r9, tile; mad.lo.u32 %r9, %laneid, 16, %r9;"
                               "mad.wide.u32 %rd1, %laneid, 132, %in;",
                     .repeated = BESIDE(LOAD("%rd1")),
                     .threads = WARPS * WARP_LANES,
                     .settings = SETTINGS("link.request_cycles=0.1", "link.read_width=1024",
                                          "link.merge_reads=256"),
                     .options.warm = true};
    cr_expect_float_eq(cycles_each(timing) / WARPS, 8 + 1, 0.9);
    timing.repeated = BESIDE("ld.global.cg.u32 %r1, [%rd1];");
    cr_expect_float_eq(cycles_each(timing) / WARPS, WARP_LANES - 4, 1.6, "requests leave singly");
    timing.settings = SETTINGS("link.request_cycles=0.1", "link.read_width=1024",
                               "link.merge_reads=256", "l1.request_queue=32");
    cr_expect_float_eq(cycles_each(timing) / WARPS, 8 + 8, 1.6);
}

Test(sim_l1, a_load_that_waits_takes_a_turn_of_the_pipe_unless_it_follows_another)
{
#define MISS "ld.global.cg.u32 %r1, [%rd1];"
    Timing timing = {
        .declarations = ".shared .u32 word;",
        .before = "mad.wide.u32 %rd1, %laneid, 4, %in;",
        .repeated = MISS "ld.shared.u32 %r2, [word];",
        .settings = SETTINGS("l1.miss_cycles=64", "l2.latency=48", "l2.spread=0", "link.spread=0"),
        .options.warm = true};
    cr_expect_float_eq(cycles_each(timing), 64 + 2, 1);
    timing.repeated = MISS;
    cr_expect_lt(cycles_each(timing), 60);
}

Test(sim_l1, a_store_s_data_holds_up_loads_that_hit)
{
    enum { WARPS = 32, WAVEFRONTS = 3 * 8 + 4 };
    const Timing timing = {
        .before = "mad.wide.u32 %rd1, %laneid, 32, %in; mad.wide.u32 %rd2, %t, 16, %out;",
        .repeated =
            LOAD("%rd1") LOAD("%rd1") LOAD("%rd1") "st.global.v4.u32 [%rd2], {%t, %t, %t, %t};",
        .threads = WARPS * WARP_LANES,
        .settings = SETTINGS("l1.store_cycles=2"),
        .options.warm = true};
    cr_expect_float_eq(cycles_each(timing) / WARPS, WAVEFRONTS + 4 * 2, 1);
}

/* Each store takes as many lines as the stride has words. */
#define FIELDS(stride, between) \
    "mad.wide.u32 %rd1, %t, " #stride ", %out; st.global.u32 [%rd1], %t;" between \
    "st.global.u32 [%rd1+4], %t;"

Test(sim_write_queue, stores_to_a_line_merge_unless_they_are_wide_or_far_apart)
{
    cr_expect_eq(counters_of((Timing){.before = FIELDS(64, "")}).l2_write_sectors, 32);
    cr_expect_eq(counters_of((Timing){.before = FIELDS(128, "")}).l2_write_sectors, 64);
    cr_expect_eq(counters_of((Timing){.before = FIELDS(16, "nanosleep.u32 100;")}).l2_write_sectors,
                 32);
}

Test(sim_l1, a_store_outdates_what_is_on_its_way_to_its_sector)
{
#define REREAD(between) \
    "ld.global.u32 %r1, [%in];" between "st.global.u32 [%in+4], %t; ld.global.u32 %r2, [%in];" \
    "add.u32 %r2, %r2, %r1;"
    cr_expect_eq(counters_of((Timing){.before = REREAD("")}).l2_read_sectors, 2);
    cr_expect_eq(counters_of((Timing){.before = REREAD("add.u32 %r1, %r1, 1;")}).l2_read_sectors,
                 1);
}

/* The cycles of a load that follows 128 slow atomics. Its line is in another slice. */
static uint32_t load_behind_atomics(const char *room)
{
#define SAME_ADDRESS "red.global.add.f32 [%in], %f1;"
    g_auto(Timed) timed = timed_run(
        (Timing){.settings = SETTINGS("l2.atomic_cycles=32", "l2.partitions=1", room),
                 .before = SAME_ADDRESS SAME_ADDRESS SAME_ADDRESS SAME_ADDRESS
                 "mov.u32 %r1, %clock; ld.global.u32 %r3, [%in+8192]; add.u32 %r1, %r1, %r3;"
                 "mov.u32 %r2, %clock; sub.u32 %r2, %r2, %r1; st.global.u32 [%out], %r2;"},
        NULL);
    return timed.out[0];
}

Test(sim_crossbar, an_atomic_is_a_packet_for_each_lane_that_shares_an_address)
{
    const LineUse eights = {.bytes = {SEVERAL_ADDRESSES + 8}}, lone = {.bytes = {32}};
    const LineUse doubles = {.bytes = {SEVERAL_ADDRESSES + 16}}, mixed = {.bytes = {3, 0, 1}};
    Request request = {.kind = REQUEST_REDUCE, .atomic = atomic_packets(&eights, false)};
    cr_expect_eq(request_words(&request), 8 * 2);
    request.atomic = atomic_packets(&lone, false);
    cr_expect_eq(request_words(&request), 32);
    request.atomic = atomic_packets(&mixed, false);
    cr_expect_eq(request_words(&request), 3 + 1 + 1);
    request.atomic = atomic_packets(&doubles, true);
    cr_expect_eq(request_words(&request), 8 * 2);
    cr_expect_eq(request.atomic.turns, 16);
}

Test(sim_crossbar, what_waits_for_a_busy_slice_holds_up_all_behind_it_once_it_is_full)
{
    cr_expect_lt(load_behind_atomics("link.crossbar_words=256"), 1000);
    cr_expect_gt(load_behind_atomics("link.crossbar_words=64"), 64 * 32);
}

Test(sim_write_queue, the_stores_of_other_warps_push_lines_out)
{
    Timing timing = {.before = FIELDS(32, ""),
                     .threads = 64,
                     .settings = SETTINGS("issue.batch=1", "l1.store_cycles=0")};
    cr_expect_eq(counters_of(timing).l2_write_sectors, 2 * 32);
    timing.threads = 512;
    cr_expect_gt(counters_of(timing).l2_write_sectors, 16 * 32 * 5 / 4);
}

Test(sim_write_queue, narrow_structures_merge_even_while_the_link_is_full)
{
    enum { SECTORS = 6291456 / 8 };
    need_sass_tools();
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Outcome) outcome = run_warpglass(
        scratch,
        "run %s/validate/corpus/micro/merged-writes.yaml --mode detailed --cache warm --json -",
        SOURCE_FOLDER);
    g_autoptr(json_t) json = outcome_json(outcome);
    cr_expect_lt(json_number_value(json_at(json, "launches/0/counters/l2_write_sectors")),
                 1.3 * SECTORS);
}

Test(sim_fences, those_of_one_sm_go_out_in_rounds)
{
    const double alone = cycles_each((Timing){.repeated = "membar.gl;"});
    const double many = cycles_each((Timing){.repeated = "membar.gl;", .threads = 512});
    cr_expect_float_eq(many / alone, 933.0 / 702, 0.1, "%g and %g", alone, many);
}
