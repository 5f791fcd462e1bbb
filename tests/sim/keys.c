/* Every key of a GPU has an effect. A new key needs a place in `scenes`, under a kernel that shows
 * what it does. */
#include "arch/keys.h"
#include "sim/streams/streams.h"
#include "study/experiment.h"
#include "tests/sim/timed.h"
#include "tests/support/command.h"
#include "tests/support/paths.h"
#include "tests/support/tools.h"

#define MICRO(name) SOURCE_FOLDER "/validate/corpus/micro/" name ".yaml"
#define TWICE(statements) statements statements

/* The kernel's statements run `iterations` times, counted in %r62. %rd30 and %rd31 are the thread's
 * own 16 bytes of `in` and `out`, and %r63 its word of `tile`. What is left in %r0 and %f0 is kept.
 */
typedef struct {
    const char *keys; /* patterns, between spaces; the first scene that has a key shows it */
    const char *gpu, *settings;
    const char *statements; /* or NULL for a bundled workload */
    struct {
        unsigned blocks, threads, iterations;
    } shape;
    unsigned cluster; /* blocks in each; 0 for none */
    bool on_host;     /* where the buffers lie */
    bool as_machine_code;
    const char *bundled;
} Scene;

static const Scene scenes[] = {
    {"dispatch.round_robin", "mi300a", "sm.count=4 sm.groups=2 l2.partitions=2 isa.gfx942=false",
     .bundled = "gemm-naive N=128"},
    {"isa.gfx942 registers.scalar", "mi300a", "sm.count=4", .bundled = "gemm-naive N=64",
     .as_machine_code = true},
    {"uniform.write_latency isa.version", "h100", "sm.count=1", .bundled = "gemm-tiled N=32",
     .as_machine_code = true},
    {"alu.* fp32.* imad.* fp16.* fp64.* sfu.* special.* issue.interval "
     "issue.one_pipe issue.forwarding isa.wave_lanes sm.clock sm.schedulers sm.scheduler launch.* "
     "dram.size",
     "h100", "sm.count=1",
     TWICE("mad.lo.u32 %r0, %r0, %r0, %t; xor.b32 %r0, %r0, %r62; mul.wide.u32 %rd1, %r0, %r0;"
           "mov.b64 {%r1, %r2}, %rd1; fma.rn.f16x2 %r0, %r1, %r2, %r1; add.f16x2 %r0, %r0, %r0;"
           "fma.rn.f32 %f0, %f0, %f0, %r0; ex2.approx.ftz.f32 %f0, %f0; cvt.f64.f32 %fd0, %f0;"
           "fma.rn.f64 %fd0, %fd0, %fd0, %fd0; cvt.rn.f32.f64 %f0, %fd0;"),
     .shape = {2, 512, 2}},
    {"constant.ways", "h100", "constant.ways=8", .bundled = MICRO("constant.ways"),
     .as_machine_code = true},
    {"dispatch.refill_share", "h100", "sm.count=24 dispatch.interval=20ns",
     .bundled = MICRO("dispatch.refill_share"), .as_machine_code = true},
    {"lsu.release_latency", "h100", "",
     "st.volatile.shared.u32 [%r63], %r0; mad.lo.u32 %r0, %r0, %r0, %t;", .shape = {1, 32, 4},
     .as_machine_code = true},
    {"lsu.*queue", "h100", "sm.count=1",
     "mov.u32 %r1, tile; mad.lo.u32 %r1, %laneid, 128, %r1; xor.b32 %r2, %r62, %t;" TWICE(
         TWICE("st.volatile.shared.u32 [%r1], %r2;")),
     .shape = {1, 512, 4}},
    {"shuffle.* barrier.latency fence.* constant.* lsu.* shared.banks "
     "shared.bank_width shared.latency shared.atomic_cycles shared.retry_*",
     "h100", "sm.count=1",
     "and.b32 %r1, %t, 15; mov.u64 %rd1, table; mad.wide.u32 %rd1, %r1, 64, %rd1;"
     "ld.const.u32 %r2, [%rd1]; add.u32 %r0, %r0, %r2; shfl.sync.bfly.b32 %r0, %r0, 1, 31, -1;"
     "match.any.sync.b32 %r0, %r1, -1;"
     "st.shared.u32 [%r63], %r0; bar.sync 0; ld.shared.u32 %r0, [%r63+4];"
     "setp.lt.u32 %p0, %r1, 3; @%p0 bra other; atom.shared.add.f32 %f0, [%r63], %f0; membar.cta;"
     "bra both; other: atom.shared.add.u32 %r0, [%r63], %r0; membar.gl; both:",
     .shape = {1, 512, 3}},
    {"shared.phases", "h100", "",
     "st.shared.u32 [%r63], %r0; bar.sync 0; mov.u32 %r1, tile; and.b32 %r2, %t, 4;"
     "mad.lo.u32 %r1, %r2, 32, %r1; ld.shared.v4.u32 {%r1, %r2, %r3, %r4}, [%r1];"
     "mad.lo.u32 %r0, %r1, %r2, %r3; xor.b32 %r0, %r0, %r4;",
     .shape = {1, 32, 2}},
    {"branch.indirect", "h100", "",
     "rem.u64 %rd1, %rd30, %in; cvt.u32.u64 %r1, %rd1; st.global.u32 [%rd30], %r1;",
     .shape = {1, 32, 2}, .as_machine_code = true},
    {"branch.*", "h100", "",
     "setp.lt.u32 %p0, %t, 9; @%p0 bra low; setp.gt.u32 %p0, %t, 20; @%p0 bra high;"
     "barrier.sync 0; bra all; low: barrier.sync 0; membar.cta; bra all;"
     "high: barrier.sync 0; membar.gl; all:",
     .shape = {1, 32, 2}},
    {"host.*", "h100", "host.decompression=10GB/s", "ld.global.u32 %r0, [%rd30];",
     .shape = {1, 32, 1}, .on_host = true},
    {"barrier.interval barrier.deferred", "h100", "",
     "mad.lo.u32 %r1, %r0, %r0, %t; bar.sync 0; mad.lo.u32 %r1, %r1, %r1, %t; "
     "st.volatile.shared.u32 [%r63], %r1; ld.volatile.shared.u32 %r0, [%r63];",
     .shape = {1, 1024, 4}},
    {"shared.copy_cycles", "h100", "",
     "cp.async.ca.shared.global [%r63], [%rd30], 4; cp.async.wait_all;", .shape = {1, 256, 2}},
    {"l1.ways l1.replacement l1.hash", "h100", "sm.count=1",
     "mul.lo.u32 %r1, %t, %t; rem.u32 %r1, %r1, 6007; mad.wide.u32 %rd1, %r1, 128, %in;"
     "ld.global.u32 %r1, [%rd1]; ld.global.u32 %r2, [%in]; mad.lo.u32 %r0, %r1, %r2, %r0; bar.sync "
     "0;",
     .shape = {1, 1024, 3}},
    {"sm.cluster_sms", "h100", "", "", .shape = {4, 32, 1}, .cluster = 4},
    {"sm.count sm.max_* sm.registers registers.per_thread registers.allocation shared.* dispatch.*",
     "h100", "sm.count=2", "st.shared.u32 [%r63], %t; ld.shared.u32 %r0, [%r63+4];",
     .shape = {80, 64, 1}},
    {"l2.*atomic_cycles", "h100", "sm.count=4", "red.global.add.f32 [%in], %r63;",
     .shape = {4, 128, 2}},
    {"link.merge_writes link.write_hold l2.fabric_*", "h100",
     "sm.count=4 l2.fabric_bandwidth=100GB/s",
     "st.global.u32 [%rd31+8], %r0; st.volatile.global.u32 [%rd31+12], %r0;", .shape = {4, 32, 4}},
    {"link.merge_reads link.group_requests", "h100", "sm.count=8 sm.groups=8 l2.slices=2",
     "mad.wide.u32 %rd1, %t, 32, %in; ld.volatile.global.u32 %r1, [%rd1]; add.u32 %r0, %r0, %r1;",
     .shape = {8, 512, 4}},
    {"l1.size", "h100", "sm.count=1 l1.size=240KiB shared.carve_outs=228KiB",
     "ld.global.u32 %r1, [%rd30]; add.u32 %r0, %r0, %r1; bar.sync 0;", .shape = {2, 1024, 2}},
    {"l2.far_age", "h100", "sm.count=2 sm.groups=1 l2.size=64KiB l2.slices=4",
     "ld.global.cg.u32 %r1, [%rd30]; add.u32 %r0, %r0, %r1; bar.sync 0;", .shape = {4, 768, 3}},
    {"llc.* l2.private", "mi300a", "sm.count=4 l2.size=64KiB",
     "ld.global.u32 %r1, [%rd30]; add.u32 %r0, %r0, %r1; bar.sync 0;", .shape = {16, 256, 2}},
    {"sm.groups l1.* link.* l2.* dram.*", "h100",
     "sm.count=4 sm.groups=2 l2.size=64KiB l2.slices=4 dram.channels=4 dram.write_batch=1KiB",
     "mad.wide.u32 %rd1, %t, 160, %in; ld.global.u32 %r1, [%rd1]; ld.global.u32 %r2, [%rd30];"
     "mad.lo.u32 %r0, %r1, %r2, %r0; st.global.u32 [%rd31+4], %r0; bar.sync 0;",
     .shape = {16, 256, 2}},
    {"tensor.tf32_rate tensor.byte_rate tensor.f64_* tensor.mma_*", "h100", "",
     "mma.sync.aligned.m16n8k4.row.col.f32.tf32.tf32.f32 {%f0, %f1, %f2, %f3}, {%t, %t}, {%t},"
     "{%f0, %f0, %f0, %f0}; mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%r0, %r1}, {%t}, {%t},"
     "{%r0, %f0}; cvt.rn.f64.u32 %fd0, %r0; mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64"
     "{%fd0, %fd1}, {%fd0}, {%fd0}, {%fd0, %fd0}; cvt.rn.f32.f64 %f0, %fd0; elect.sync %r1|%p0, -1;"
     "selp.b32 %r0, %r0, %r1, %p0;",
     .shape = {1, 32, 2}},
    {"fetch.far_line_cycles fetch.group_size", "h100",
     "sm.count=1 fetch.near_size=1KiB fetch.size=2KiB fetch.group_size=8KiB",
     .bundled = "gemm-float4 N=128"},
    {"registers.* uniform.* issue.batch issue.scoreboards fetch.*", "h100",
     "sm.count=1 fetch.near_size=2KiB fetch.size=4KiB", .bundled = "gemm-float4 N=128"},
    {"isa.bulk_copy isa.wgmma tma.* barrier.object_latency tensor.f16_rate tensor.f32_share "
     "tensor.async_latency "
     "tensor.*clock tensor.unthrottled_share",
     "h100", "sm.count=1 tensor.f16_rate=1024", .bundled = "gemm-wgmma N=128"},
    {"isa.clusters barrier.remote_latency tensor.pair_latency tensor.memory_*", "b200",
     "sm.count=2", .bundled = "gemm-tcgen05-pair N=256"},
};

static const char *write_workload(Scratch *scratch, const Scene *scene)
{
    g_autofree char *statements = g_strdup_printf(
        ".shared .align 16 .b32 tile[1028]; mov.u32 %%r63, tile; mad.lo.u32 %%r63, %%t, 4, %%r63;"
        "mov.u32 %%r0, %%ctaid.x; mad.lo.u32 %%r0, %%r0, %u, %%t; mov.b32 %%f0, %%t;"
        "mad.wide.u32 %%rd30, %%r0, 16, %%in; mad.wide.u32 %%rd31, %%r0, 16, %%out;"
        "mov.u32 %%r62, 0; loop: .pragma \"nounroll\"; %s"
        "add.u32 %%r62, %%r62, 1; setp.lt.u32 %%p15, %%r62, %u; @%%p15 bra loop;"
        "st.global.v2.b32 [%%rd31], {%%r0, %%f0};",
        scene->shape.threads, scene->statements, scene->shape.iterations);
    g_autofree char *ptx = test_kernel_text(
        ".version 8.0 .target sm_80 .address_size 64 .const .align 4 .b32 table[256];", statements);
    g_autofree char *yaml = g_strdup_printf(
        "source: scene.ptx\n"
        "buffers: {out: {type: u32, count: 200000}, in: {type: u32, count: 200000}}\n"
        "launches: [{kernel: test, grid: %u, block: %u, cluster: %u, registers: 32, args: [out, "
        "in]}]\n",
        scene->shape.blocks, scene->shape.threads, MAX(scene->cluster, 1));
    scratch_write(scratch, "scene.ptx", ptx);
    return scratch_write(scratch, "scene.yaml", yaml);
}

static Experiment *load_scene(Scratch *scratch, const Scene *scene)
{
    g_auto(GStrv) settings = g_strsplit(scene->settings, " ", -1);
    g_auto(GStrv) bundled = scene->bundled ? g_strsplit(scene->bundled, " ", -1) : NULL;
    const ExperimentSpec spec = {.workload = bundled ? bundled[0] : write_workload(scratch, scene),
                                 .arch = scene->gpu,
                                 .settings = (const char *const *)settings,
                                 .parameters = bundled ? (const char *const *)bundled + 1 : NULL};
    g_autoptr(GError) error = NULL;
    Experiment *experiment = experiment_load(&spec, &error);
    cr_assert_not_null(experiment, "%s", error->message);
    return experiment;
}

/* The time of a program that uploads, launches twice, downloads and waits. */
static double program_time(const Arch *arch, const LaunchResult *launch)
{
    enum { BYTES = 16 << 20 };
    g_autoptr(Streams) streams = streams_new(arch);
    streams_copy(streams, 0, (Copy){.kind = WORK_UPLOAD, .bytes = BYTES, .pageable = true});
    streams_copy(streams, 0,
                 (Copy){.kind = WORK_UPLOAD,
                        .bytes = BYTES,
                        .compression = arch->host_decompression ? 2 : 0});
    streams_launch(streams, 0, launch);
    streams_launch(streams, 0, launch);
    streams_wait(streams, streams->end);
    Order node = streams_issue_graph(streams, 0);
    for (unsigned i = 0; i < 3; i++) {
        node.dependent = i == 2;
        node.after = streams_place_launch(streams, node, launch, (Overlap){0});
    }
    streams_finish(streams, 0, node.after);
    streams_copy(streams, 0, (Copy){.kind = WORK_DOWNLOAD, .bytes = BYTES});
    streams_wait(streams, streams_mark(streams, 0));
    return streams->host;
}

static bool run_scene(Experiment *experiment, const Scene *scene, GError **error)
{
    if (!experiment_prepare(experiment, scene->as_machine_code ? CODE_AUTO : CODE_PTX, error))
        return false;
    const GPtrArray *buffers = device_memory_allocations(experiment->prepared->launches->memory);
    for (unsigned i = 0; scene->on_host && i < buffers->len; i++)
        ((Allocation *)buffers->pdata[i])->on_host = true;
    return experiment_run(experiment, &(SimOptions){.mode = MODE_DETAILED}, error);
}

/* What the kernel did, less all that merely repeats a key; or why it was refused. */
static char *outcome_of(Experiment *experiment, const Scene *scene)
{
    g_autoptr(GError) error = NULL;
    if (!run_scene(experiment, scene, &error))
        return g_strconcat("refused: ", error->message, NULL);
    const LaunchResult *result = experiment->result->launches->pdata[0];
    g_autofree char *stalls = g_base64_encode((const void *)result->stalls, sizeof result->stalls);
    return g_strdup_printf("%a %a %u %u %s", result->time_us,
                           program_time(experiment->arch, result), result->occupancy.blocks_per_sm,
                           result->occupancy.carve_out, stalls);
}

enum { ATTEMPTS = 5 };

/* The `attempt`th of some other values. */
static void change(Arch *arch, const ArchKey *key, unsigned attempt)
{
    if (key->kind == KIND_Counts || key->kind == KIND_Sizes) {
        cr_assert(arch_value_parse(arch, key, key->kind == KIND_Sizes ? "48KiB" : "1", NULL));
        return;
    }
    const double value = arch_value_number(arch, key);
    const double others[ATTEMPTS] = {8 * value, value / 2, value / 16, key->low, key->high};
    if (key->kind == KIND_Flag || key->kind == KIND_Choice)
        arch_value_set_number(arch, key, value == 0);
    else
        arch_value_set_number(arch, key, others[attempt]);
}

static bool has_effect(Experiment *experiment, const Scene *scene, const char *usual,
                       const ArchKey *key)
{
    const Arch stock = *experiment->arch;
    bool differs = false;
    for (unsigned attempt = 0; attempt < ATTEMPTS && !differs; attempt++) {
        change(experiment->arch, key, attempt);
        g_autofree char *outcome =
            arch_check(experiment->arch, NULL) ? outcome_of(experiment, scene) : g_strdup(usual);
        differs = !g_str_equal(outcome, usual);
        *experiment->arch = stock;
    }
    return differs;
}

static const Scene *scene_of(const ArchKey *key)
{
    for (const Scene *scene = scenes; scene < scenes + G_N_ELEMENTS(scenes); scene++) {
        g_auto(GStrv) patterns = g_strsplit(scene->keys, " ", -1);
        for (char **pattern = patterns; *pattern; pattern++)
            if (g_pattern_match_simple(*pattern, key->name))
                return scene;
    }
    return NULL;
}

static void expect_effects(bool as_machine_code)
{
    for (const Scene *scene = scenes; scene < scenes + G_N_ELEMENTS(scenes); scene++) {
        if (scene->as_machine_code != as_machine_code)
            continue;
        g_autoptr(Scratch) scratch = scratch_new();
        if (strstr(scene->keys, "gfx942") && !hip_has_tools())
            continue;
        g_autoptr(Experiment) experiment = load_scene(scratch, scene);
        g_autofree char *usual = outcome_of(experiment, scene),
                        *again = outcome_of(experiment, scene);
        cr_expect(!g_str_has_prefix(usual, "refused"), "%s", usual);
        cr_assert_str_eq(usual, again);
        for (const ArchKey *key = arch_keys; key < arch_keys + ARCH_KEY_COUNT; key++)
            if (scene_of(key) == scene)
                cr_expect(has_effect(experiment, scene, usual, key), "%s has no effect", key->name);
    }
}

Test(sim_keys, every_key_changes_a_result_or_a_refusal)
{
    for (const ArchKey *key = arch_keys; key < arch_keys + ARCH_KEY_COUNT; key++)
        cr_expect_not_null(scene_of(key), "no scene shows %s", key->name);
    expect_effects(false);
}

Test(sim_keys, some_keys_show_only_in_machine_code)
{
    need_sass_tools();
    expect_effects(true);
}
