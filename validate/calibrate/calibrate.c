#include "validate/calibrate/calibrate.h"

#include "arch/origin.h"
#include "validate/calibrate/capacity.h"
#include "validate/calibrate/host.h"
#include "validate/calibrate/identity.h"
#include "validate/corpus.h"
#include "validate/hardware/measure.h"

#include <math.h>

enum { COLD = 0, WARM = 1 << 0, CAPACITY = 1 << 1 };
/* What a microbenchmark needs: instructions, or so much shared memory for one block. */
enum { AMPERE = 1 << 2, HOPPER = 1 << 3, SHARED_120K = 1 << 4, SHARED_220K = 1 << 5 };
/* It only checks the key that it is named for: other keys decide too much of its time, or the
 * driver gives the value. */
enum { CHECK = 1 << 6 };
/* An orderly sweep of writes. The hardware's hash lets it reach the peak that its key stands for,
 * where ours would make SMs wait for each other in the crossbar. */
enum { UNBLOCKED = 1 << 7 };

/* A lone warp's time is good to this, with a launch's cost that is only guessed. */
#define CLOCK_NOISE 0.03

/* Each depends mostly on the keys above it. Those that name no key come last, as checks. */
static const struct {
    const char *name;
    unsigned traits;
} microbenchmarks[] = {
    {"alu.latency", WARM},
    {"alu.interval", WARM},
    {"fp32.latency", WARM},
    {"fp32.interval", WARM},
    {"imad.latency", WARM},
    {"imad.interval", WARM},
    {"fp16.latency", WARM},
    {"fp16.interval", WARM},
    {"fp64.latency", WARM},
    {"fp64.interval", WARM},
    {"sfu.latency", WARM},
    {"sfu.interval", WARM},
    {"shuffle.latency", WARM},
    {"shuffle.interval", WARM},
    {"shuffle.match_latency", WARM},
    {"imad.wide_interval", WARM},
    {"issue.forwarding", WARM},
    {"branch.predicate_latency", WARM},
    {"branch.taken", WARM},
    {"branch.join", WARM},
    {"branch.divergent", WARM},
    {"branch.indirect", WARM},
    {"special.latency", WARM},
    {"barrier.interval", WARM},
    {"barrier.latency", WARM},
    {"fence.block_latency", WARM},
    {"fence.gpu_latency", WARM},
    {"fetch.size", CAPACITY},
    {"fetch.line_cycles", WARM},
    {"fetch.near_size", WARM | CHECK},
    {"fetch.jump_latency", WARM},
    {"fetch.ahead", WARM},
    {"fetch.group_size", WARM | CHECK},
    {"fetch.group_cycles", WARM},
    {"fetch.far_line_cycles", WARM},
    {"constant.size", CAPACITY},
    {"constant.latency", WARM},
    {"constant.interval", WARM},
    {"constant.replay_latency", WARM},
    {"constant.miss_latency", WARM},
    {"constant.ways", WARM | CHECK},
    {"constant.first_latency", COLD},
    {"shared.latency", WARM},
    {"lsu.operand_cycles", WARM},
    {"lsu.queue", WARM},
    {"lsu.release_latency", WARM},
    {"shared.atomic_cycles", WARM},
    {"shared.retry_cycles", WARM},
    {"l1.size", CAPACITY},
    {"l1.latency", WARM},
    {"l1.tags", WARM},
    {"l2.latency", WARM},
    {"link.sector_latency", WARM | CHECK},
    {"l2.spread", WARM},
    {"l2.far_latency", WARM},
    {"l1.ways", WARM},
    {"shared.copy_cycles", WARM | AMPERE},
    {"dram.latency", COLD},
    {"dram.refresh_time", COLD},
    {"link.read_width", WARM},
    {"link.write_width", WARM},
    {"l1.store_cycles", WARM},
    {"l1.miss_cycles", WARM | CHECK},
    {"l1.request_queue", WARM | CHECK},
    {"link.merge_writes", WARM | CHECK},
    {"l2.clock", WARM},
    {"link.group_requests", WARM},
    {"link.merge_window", WARM},
    {"l2.write_width", WARM | UNBLOCKED},
    {"l2.fabric_bandwidth", WARM | UNBLOCKED},
    {"l2.fabric_mask", WARM | CHECK},
    {"l2.atomic_cycles", WARM},
    {"l2.float_atomic_cycles", WARM},
    {"atomics-spread", WARM | UNBLOCKED},
    {"link.crossbar_words", WARM | CHECK},
    {"l2.interleave", WARM | CHECK},
    {"l2.interleave_turns", WARM | CHECK},
    {"dram.efficiency", COLD},
    {"dram.activate_interval", COLD},
    {"dram.row_time", COLD},
    {"dram.batch_time", COLD},
    {"l2.dirty_lines", COLD},
    {"dram.turnaround", COLD},
    {"dram.write_batch", COLD | CHECK},
    {"l2.fill_cycles", COLD | CHECK},
    {"l2.partial_lines", COLD | CHECK},
    {"l2.waiting_writes", COLD | CHECK},
    {"l2.far_age", WARM | CHECK},
    {"dispatch.interval", WARM},
    {"dispatch.latency", WARM | SHARED_120K},
    {"dispatch.warp_cycles", WARM | SHARED_120K},
    {"dispatch.refill_share", WARM | CHECK},
    {"block-with-store", WARM | SHARED_120K},
    {"launch.flush_time", WARM},
    {"tensor.clock", WARM | HOPPER},
    {"tensor.loaded_clock", WARM | HOPPER},
    {"tensor.async_latency", WARM | HOPPER},
    {"tensor.unthrottled_share", WARM | HOPPER},
    {"tensor.mma_share", WARM | AMPERE},
    {"tensor.mma_latency", WARM | AMPERE},
    {"tensor.tf32_rate", WARM | AMPERE},
    {"tensor.byte_rate", WARM | AMPERE},
    {"tensor.f64_small_share", WARM | AMPERE},
    {"barrier.object_latency", WARM | HOPPER},
    {"barrier.remote_latency", WARM | HOPPER},
    {"tma.latency", WARM | HOPPER},
    {"tma.map_latency", WARM | HOPPER},
    {"l2.size", CAPACITY | CHECK},
    {"sm.cluster_sms", WARM | HOPPER | CHECK},
    {"l1-banks", WARM},
    {"l1-tag-banks", WARM},
    {"l1-tags-and-shared", WARM},
    {"l1-line-fills", WARM},
    {"l1-sector-fills", WARM},
    {"l1.victims", WARM},
    {"copies-and-shared", WARM | AMPERE},
    {"copies-padded", WARM | AMPERE},
    {"match-rate", WARM},
    {"stores-and-shared", WARM},
    {"fences-together", WARM},
    {"l1-misses-in-flight", COLD | SHARED_220K},
    {"l2-capacity", WARM},
    {"l2-whole-lines", WARM},
    {"l2-partial-writes", WARM},
    {"merged-writes", WARM},
    {"dram-slowest-lane", COLD},
    {"dram-write", WARM},
    {"dram-partial-write", WARM},
    {"register-tiles", WARM},
    {"lsu.result_conflicts", WARM},
    {"shared-wide-loads", WARM},
    {"shared-wide-stores", WARM},
    {"local-latency", WARM},
    {"straight-line", WARM},
    {"first-load", COLD},
    {"copy-async-latency", WARM | AMPERE},
    {"copy-async-rate", WARM | AMPERE},
    {"ldmatrix-latency", WARM},
    {"tma-rate", WARM | HOPPER},
    {"tma-store", WARM | HOPPER},
    {"tma-and-wgmma", WARM | HOPPER},
    {"cluster-barrier", WARM | HOPPER},
};

/* Those that solve another key than their name says. Stored measurements know them by that name. */
static const struct {
    const char *name;
    unsigned key;
} other_keys[] = {
    {"link.merge_window", KEY_link_merge_reads},
    {"atomics-spread", KEY_l2_fabric_mask},
    {"block-with-store", KEY_dispatch_drain_latency},
};

GStrv calibration_microbenchmarks(const json_t *device)
{
    const unsigned version = device_version(device);
    const double kib = json_get_figure(device, "shared_per_block") / 1024;
    const unsigned lacks = (version < 80 ? AMPERE : 0) | (version != 90 ? HOPPER : 0) |
                           (kib < 120 ? SHARED_120K : 0) | (kib < 220 ? SHARED_220K : 0);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (unsigned i = 0; i < G_N_ELEMENTS(microbenchmarks); i++)
        if (!(microbenchmarks[i].traits & lacks))
            g_strv_builder_add(names, microbenchmarks[i].name);
    return g_strv_builder_end(names);
}

static bool is_wanted(const char *name, const char *const *patterns)
{
    for (unsigned i = 0; patterns && patterns[i]; i++)
        if (g_pattern_match_simple(patterns[i], name))
            return true;
    return !patterns;
}

static bool measure_one(Gpu *gpu, const char *folder, const char *name, unsigned traits,
                        json_t *cases, GError **error)
{
    g_autofree char *path = g_strdup_printf("%s/%s.yaml", folder, name);
    if (traits & CAPACITY)
        return capacity_measure(gpu, name, path, cases, error);
    json_t *measured = measure_workload(gpu, path, NULL, error);
    if (!measured)
        return false;
    json_object_del(measured, traits & WARM ? "cold_us" : "warm_us");
    json_array_append_new(cases, measured);
    return true;
}

json_t *calibration_measure(Gpu *gpu, const char *const *patterns, GError **error)
{
    g_autofree char *folder = corpus_path("micro", error);
    g_autoptr(json_t) json = folder ? measure_begin(gpu, error) : NULL;
    if (!json || !host_probes_measure(gpu, json_object_get(json, "host"), error))
        return NULL;
    g_auto(GStrv) possible = calibration_microbenchmarks(gpu->identity);
    for (unsigned i = 0; i < G_N_ELEMENTS(microbenchmarks); i++) {
        const char *name = microbenchmarks[i].name;
        unsigned traits = microbenchmarks[i].traits;
        if (is_wanted(name, patterns) && g_strv_contains((const char *const *)possible, name) &&
            !measure_one(gpu, folder, name, traits, json_object_get(json, "cases"), error))
            return NULL;
    }
    return g_steal_pointer(&json);
}

static bool add_stored(const Measurements *measurements, const char *name, unsigned traits,
                       GArray *benchmarks, GError **error)
{
    Benchmark benchmark;
    const MeasuredCase *measured = measurements_find(measurements, name);
    if (traits & CAPACITY ? !benchmark_of_capacity(measurements, name, &benchmark) : !measured)
        return true;
    if (!(traits & CAPACITY) && !benchmark_of_case(measured, traits & WARM, &benchmark, error))
        return false;
    benchmark.unblocked = traits & UNBLOCKED;
    for (unsigned i = 0; i < G_N_ELEMENTS(other_keys); i++)
        if (g_str_equal(name, other_keys[i].name))
            benchmark.key = &arch_keys[other_keys[i].key];
    if (traits & CHECK)
        benchmark.key = NULL;
    g_array_append_val(benchmarks, benchmark);
    return true;
}

static GArray *chosen_benchmarks(const Measurements *measurements,
                                 const CalibrationOptions *options, GError **error)
{
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(Benchmark));
    host_benchmarks(json_object_get(measurements->json, "host"), all);
    for (unsigned i = 0; i < G_N_ELEMENTS(microbenchmarks); i++)
        if (is_wanted(microbenchmarks[i].name, options->patterns) &&
            !add_stored(measurements, microbenchmarks[i].name, microbenchmarks[i].traits, all,
                        error))
            return NULL;
    g_autoptr(GArray) chosen = g_array_new(false, false, sizeof(Benchmark));
    for (unsigned i = 0; i < all->len; i++) {
        Benchmark *benchmark = &g_array_index(all, Benchmark, i);
        benchmark->code = options->code;
        if (is_wanted(benchmark->name, options->patterns) &&
            (benchmark->key || !options->keys_only))
            g_array_append_val(chosen, *benchmark);
    }
    if (chosen->len)
        return g_steal_pointer(&chosen);
    fail_input(error, "%s has no%s microbenchmark", measurements->path,
               options->patterns ? " such" : "");
    return NULL;
}

/* What was measured on the base is only a guess about another device. */
static void adopt(Arch *arch, const json_t *device)
{
    g_autofree char *source = g_strconcat("as on ", arch->name, NULL);
    for (const ArchKey *key = arch_keys; key < arch_keys + ARCH_KEY_COUNT; key++)
        if (arch_basis(arch, key) != BASIS_GIVEN)
            arch_set_origin(arch, key, BASIS_GUESSED, source);
    g_free(arch->title);
    arch->title = g_strdup(json_get_text(device, "name"));
    g_clear_pointer(&arch->base, g_free);
}

/* An FP32 instruction has the same latency on every supported GPU, so its time gives the clock. */
static bool find_clock(Arch *arch, const char *base, const GArray *benchmarks, GError **error)
{
    for (unsigned i = 0; i < benchmarks->len; i++) {
        const Benchmark *chain = &g_array_index(benchmarks, Benchmark, i);
        if (chain->key != &arch_keys[KEY_fp32_latency])
            continue;
        g_autoptr(Arch) usual = arch_copy(arch);
        usual->fp32_latency = arch_of_version(arch->isa_version)->fp32_latency;
        const double ratio = chain->simulate(chain, usual, base, error) / chain->measured;
        if (isnan(ratio))
            return false;
        const ArchKey *key = &arch_keys[KEY_sm_clock];
        if (fabs(ratio - 1) > CLOCK_NOISE)
            arch_take_clock(arch, CLAMP(arch->sm_clock * ratio, key->low, key->high));
    }
    return true;
}

/* Of the cards that share a GeForce's SM, some accumulate in FP32 at the full rate. That, and not
 * the share that mma.sync reaches, is then what its benchmark finds. */
static void aim_at_accumulators(const Arch *arch, GArray *benchmarks)
{
    for (unsigned i = 0; i < benchmarks->len; i++) {
        Benchmark *benchmark = &g_array_index(benchmarks, Benchmark, i);
        if (benchmark->key == &arch_keys[KEY_tensor_mma_share] &&
            arch_of_version(arch->isa_version)->tensor_f32_share < 1)
            benchmark->key = &arch_keys[KEY_tensor_f32_share];
    }
}

static void restate_evidence(Arch *arch, const GArray *fits)
{
    unsigned solved = 0;
    for (unsigned i = 0; i < fits->len; i++)
        solved += g_array_index(fits, Fit, i).solved;
    g_free(arch->rests_on);
    arch->rests_on = g_strdup_printf("Calibrated by %u microbenchmarks, and otherwise as %s; "
                                     "'warpglass validate --fresh' finds the error",
                                     solved, arch->name);
}

Calibration *calibrate(const char *base, const char *const *settings,
                       const Measurements *measurements, const CalibrationOptions *options,
                       GError **error)
{
    g_autoptr(Calibration) calibration = g_new0(Calibration, 1);
    Arch *arch = calibration->arch = arch_load(base, settings, error);
    g_autoptr(GArray) benchmarks = arch ? chosen_benchmarks(measurements, options, error) : NULL;
    if (!benchmarks)
        return NULL;
    const json_t *device = json_object_get(measurements->json, "device");
    bool is_same_device = arch_describes(arch, device);
    if (!is_same_device)
        adopt(arch, device);
    arch_take_identity(arch, device);
    if (!arch_check(arch, error) || (!is_same_device && !find_clock(arch, base, benchmarks, error)))
        return NULL;
    aim_at_accumulators(arch, benchmarks);
    calibration->before = arch_copy(arch);
    calibration->fits = fit_keys(arch, base, benchmarks, &options->fitting, error);
    if (!calibration->fits)
        return NULL;
    if (!is_same_device || (settings && *settings))
        restate_evidence(arch, calibration->fits);
    return g_steal_pointer(&calibration);
}

void calibration_free(Calibration *calibration)
{
    arch_free(calibration->arch);
    arch_free(calibration->before);
    g_clear_pointer(&calibration->fits, g_array_unref);
    g_free(calibration);
}
