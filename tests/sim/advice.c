#include "sim/analysis/advice.h"

#include <criterion/criterion.h>
#include <math.h>

#include "sim/analysis/padding.h"
#include "sim/program/what_if.h"
#include "tests/support/kernel.h"

static const SimOptions detailed = {.mode = MODE_DETAILED, .threads = 1};

static Arch *small_gpu(void)
{
    return arch_load("h100", (const char *[]){"sm.count=4", NULL}, NULL);
}

static TestKernel *kernel_of(const char *statements)
{
    g_autofree char *text = test_kernel_text(".shared .align 16 .b8 tile[8192];", statements);
    TestKernel *kernel = test_kernel_new(text);
    test_kernel_buffer(kernel, NULL, 1 << 20);
    test_kernel_buffer(kernel, NULL, 1 << 20);
    return kernel;
}

static double time_of(const SimResult *run)
{
    return ((const LaunchResult *)run->launches->pdata[0])->time_us;
}

static const Advice *advice_of(const SimResult *run, const char *kind)
{
    for (unsigned i = 0; i < run->advice->len; i++)
        if (g_str_equal(((Advice *)run->advice->pdata[i])->kind, kind))
            return run->advice->pdata[i];
    return NULL;
}

/* The advice for `before` must foresee the time of `after`, which gets no such advice. */
static void assert_foresees(const char *kind, const char *words, const Launch *before,
                            const Launch *after)
{
    g_autoptr(Arch) arch = small_gpu();
    g_autoptr(SimResult) slow = simulate_and_advise(arch, before, 1, &detailed, NULL);
    g_autoptr(SimResult) quick = simulate_and_advise(arch, after, 1, &detailed, NULL);
    const Advice *advice = advice_of(slow, kind);
    cr_assert_not_null(advice, "%s", kind);
    cr_assert_null(advice_of(quick, kind), "%s", kind);
    cr_assert_gt(time_of(slow), 1.2 * time_of(quick), "%s", kind);
    cr_assert_lt(fabs(advice->time_us / time_of(quick) - 1), 0.1, "%s: %g us for %g", kind,
                 advice->time_us, time_of(quick));
    cr_assert(strstr(advice->remedy, words) || strstr(advice->change, words), "%s. %s",
              advice->change, advice->remedy);
}

static void assert_foresees_edit(const char *kind, const char *words, const char *before,
                                 const char *after)
{
    g_autoptr(TestKernel) slow = kernel_of(before);
    g_autoptr(TestKernel) quick = kernel_of(after);
    assert_foresees(kind, words, test_kernel_launch(slow, 8, 512),
                    test_kernel_launch(quick, 8, 512));
}

#define REPEAT(times, body) \
    "mov.u32 %r9, 0; again" #times ": " body "add.u32 %r9, %r9, 1; setp.lt.u32 %p9, %r9, " #times \
    "; @%p9 bra again" #times ";"
#define SHARED_LOADS(pitch) \
    "mov.u32 %r1, %laneid; mov.u32 %r2, tile; mad.lo.u32 %r1, %r1, " #pitch \
    ", %r2;" REPEAT(40, "ld.shared.u32 %r3, [%r1];")
#define GLOBAL_LOADS(stride) \
    "mul.wide.u32 %rd1, %t, " #stride \
    "; add.u64 %rd1, %rd1, %in;" REPEAT(40, "ld.global.u32 %r3, [%rd1];")
#define WORK "mad.lo.u32 %r3, %r3, %r3, %t; mad.lo.u32 %r3, %r3, %r3, %t;"
#define FORK(bit) \
    "and.b32 %r1, %t, " #bit "; setp.eq.u32 %p1, %r1, 0; @%p1 bra other;" REPEAT( \
        100, WORK) "bra done; other:" REPEAT(101, WORK) "done:"
#define GLOBAL_INDEX "mov.u32 %r4, %ctaid.x; mov.u32 %r5, %ntid.x; mad.lo.u32 %r4, %r4, %r5, %t;"
#define STORE "mul.wide.u32 %rd1, %r4, 4; add.u64 %rd1, %rd1, %out; st.global.u32 [%rd1], %r3;"

Test(advice, foresees_padding)
{
    assert_foresees_edit("bank_conflicts", "rows of 128 bytes to 132", SHARED_LOADS(128),
                         SHARED_LOADS(132));
}

#define GUARDED(bits) \
    "and.b32 %r1, %t, " #bits "; setp.eq.u32 %p1, %r1, 0;" REPEAT( \
        100, "@%p1 sin.approx.f32 %f1, %f1; @%p1 sin.approx.f32 %f2, %f2;")

Test(advice, sees_divergence_that_takes_no_branch)
{
    g_autoptr(Arch) arch = small_gpu();
    g_autoptr(TestKernel) kernel = kernel_of(GUARDED(7));
    g_autoptr(SimResult) run =
        simulate_and_advise(arch, test_kernel_launch(kernel, 8, 512), 1, &detailed, NULL);
    cr_assert_not_null(advice_of(run, "divergence"));
}

Test(advice, foresees_coalescing)
{
    assert_foresees_edit("coalescing", "8 times the sectors", GLOBAL_LOADS(128), GLOBAL_LOADS(4));
}

Test(advice, foresees_regrouping)
{
    assert_foresees_edit("divergence", "of 32 lanes", FORK(1), FORK(128));
}

Test(advice, foresees_occupancy)
{
    g_autoptr(TestKernel) kernel = kernel_of(REPEAT(100, WORK));
    Launch heavy = *test_kernel_launch(kernel, 32, 32), light = heavy;
    heavy.dynamic_shared = 120 << 10;
    assert_foresees("occupancy", "of shared memory a block", &heavy, &light);
}

Test(advice, foresees_whole_waves_and_tiles)
{
    g_autoptr(TestKernel) kernel =
        kernel_of(GLOBAL_INDEX REPEAT(100, WORK) "setp.le.u32 %p1, %r4, 4096; @!%p1 ret;" STORE);
    const Launch five = *test_kernel_launch(kernel, 5, 1024),
                 four = *test_kernel_launch(kernel, 4, 1024);
    assert_foresees("wave_quantisation", "grid of 4 blocks", &five, &four);
    assert_foresees("tile_quantisation", "grid of 4 blocks", &five, &four);
}

Test(advice, a_larger_grid_is_advised_only_where_it_shares_the_work)
{
    g_autoptr(TestKernel) strided = kernel_of(
        GLOBAL_INDEX "mov.u32 %r6, %nctaid.x; again:" WORK STORE
                     "mad.lo.u32 %r4, %r5, %r6, %r4; setp.lt.u32 %p1, %r4, 32768; @%p1 bra again;");
    const Launch few = *test_kernel_launch(strided, 1, 128),
                 many = *test_kernel_launch(strided, 64, 128);
    assert_foresees("small_grid", "grid of 64 blocks", &few, &many);

    g_autoptr(TestKernel) whole = kernel_of(
        GLOBAL_INDEX "mov.u32 %r6, %nctaid.x; setp.gt.u32 %p1, %r6, 1; @%p1 bra done;" REPEAT(
            100, WORK) "done:" STORE);
    g_autoptr(Arch) arch = small_gpu();
    g_autoptr(SimResult) run =
        simulate_and_advise(arch, test_kernel_launch(whole, 1, 128), 1, &detailed, NULL);
    cr_assert_null(advice_of(run, "small_grid"));
}

Test(advice, fusing_saves_all_launches_but_one)
{
    g_autoptr(TestKernel) kernel = kernel_of(WORK);
    g_autoptr(Arch) arch = small_gpu();
    const Launch one = *test_kernel_launch(kernel, 1, 32), launches[] = {one, one, one};
    g_autoptr(SimResult) run = simulate_and_advise(arch, launches, 3, &detailed, NULL);
    cr_assert_float_eq(advice_of(run, "launch_overhead")->time_us,
                       3 * time_of(run) - 2e6 * arch->launch_device_time, 0.01);
}

Test(advice, changes_neither_the_time_nor_the_outputs)
{
    g_autofree char *text = test_kernel_text(".shared .align 16 .b8 tile[8192];",
                                             SHARED_LOADS(128) "red.global.add.u32 [%out], 1;");
    g_autoptr(TestKernel) kernel = test_kernel_new(text);
    const uint32_t *total = test_kernel_buffer(kernel, NULL, 4);
    test_kernel_buffer(kernel, NULL, 4);
    g_autoptr(Arch) arch = small_gpu();
    const Launch *launch = test_kernel_launch(kernel, 8, 128);
    g_autoptr(SimResult) advised = simulate_and_advise(arch, launch, 1, &detailed, NULL);
    cr_assert_not_null(advice_of(advised, "bank_conflicts"));
    cr_assert_eq(*total, 8 * 128);
    g_autoptr(SimResult) plain = simulate(arch, launch, 1, &detailed, NULL);
    cr_assert_eq(time_of(advised), time_of(plain));
}

Test(advice, a_recording_adds_up_to_the_stalls_counted)
{
    g_autoptr(TestKernel) kernel = kernel_of(GLOBAL_LOADS(4) "bar.sync 0;" REPEAT(9, WORK));
    g_autoptr(Arch) arch = small_gpu();
    g_autoptr(SimResult) run =
        simulate_and_advise(arch, test_kernel_launch(kernel, 1, 256), 1, &detailed, NULL);
    const LaunchResult *launch = run->launches->pdata[0];
    const GPtrArray *warps = launch->inspection->warps;
    uint64_t cycles[STALL_COUNT] = {0};
    for (unsigned i = 0; i < warps->len; i++) {
        const GArray *spans = ((const WarpLife *)warps->pdata[i])->spans;
        for (unsigned j = 0; j < spans->len; j++) {
            const WarpSpan *span = &g_array_index(spans, WarpSpan, j);
            cr_assert(j == 0 || span[-1].end == span->start);
            cycles[span->stall] += span->end - span->start;
        }
    }
    cr_assert_eq(warps->len, 8);
    cr_assert_gt(cycles[STALL_BARRIER], 0);
    cr_assert_eq(cycles[STALL_BARRIER], launch->stalls[STALL_BARRIER]);
    cr_assert_eq(cycles[STALL_LONG_SCOREBOARD], launch->stalls[STALL_LONG_SCOREBOARD]);
    cr_assert_eq(cycles[STALL_SELECTED] + cycles[STALL_DISPATCH],
                 launch->stalls[STALL_SELECTED] + launch->stalls[STALL_DISPATCH]);
}

Test(advice, padding_keeps_accesses_aligned)
{
    static const struct {
        uint32_t bytes, stride, ideal, pad;
    } cases[] = {{4, 128, 1, 4}, {4, 32, 1, 4}, {8, 256, 2, 8}, {16, 64, 4, 16}, {16, 128, 4, 16}};
    const Banks banks = {32, 4, PHASES_PAIRED};
    for (unsigned i = 0; i < G_N_ELEMENTS(cases); i++) {
        AccessSample sample = {.lanes = UINT32_MAX,
                               .bytes = cases[i].bytes,
                               .banked = BANKED_STORE,
                               .ideal = cases[i].ideal};
        for (uint64_t lane = 0; lane < WARP_LANES; lane++)
            sample.address[lane] = SHARED_START + lane * cases[i].stride;
        const Padding padding = find_padding(&banks, &sample, 1);
        cr_assert(padding.pitch == cases[i].stride && padding.pad == cases[i].pad, "case %u", i);
    }
}

Test(advice, coalescing_keeps_the_footprint_of_records)
{
    for (int64_t fields = 2; fields <= WARP_LANES; fields++) {
        AccessPattern pattern = {.lanes = UINT32_MAX};
        for (int64_t lane = 0; lane < WARP_LANES; lane++)
            pattern.offset[lane] = 4 * fields * lane;
        uint64_t touched = 0;
        for (int64_t field = 0; field < fields; field++) {
            const TraceAccess access = {&pattern, 4 * field, SPACE_GLOBAL, 4};
            LineUse lines[WARP_LANES];
            cr_assert_eq(coalesced_lines(&access, lines), 1);
            touched |= (uint64_t)1 << lines[0].line;
        }
        cr_assert_eq(__builtin_popcountll(touched), fields);
    }
}
