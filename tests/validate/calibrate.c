#include "validate/calibrate/calibrate.h"
#include "arch/origin.h"
#include "arch/retired.h"
#include "study/experiment.h"
#include "tests/support/command.h"
#include "validate/calibrate/capacity.h"
#include "validate/calibrate/fit.h"
#include "validate/calibrate/identity.h"
#include "validate/calibrate/solve.h"

#include <criterion/criterion.h>
#include <math.h>

static double rising(void *root, double value)
{
    return (value + 10) / (*(double *)root + 10) - 1;
}

static double falling(void *root, double value)
{
    return *(double *)root / value - 1;
}

/* Something else is the limit up to three quarters of the root. */
static double hinged(void *root, double value)
{
    return fmax(0.75, value / *(double *)root) - 1;
}

static double flat(void *error, double value)
{
    return *(double *)error + 0 * value;
}

Test(validate_solve, finds_a_root_from_either_side)
{
    double (*const errors[])(void *, double) = {rising, falling, hinged};
    for (unsigned i = 0; i < G_N_ELEMENTS(errors); i++) {
        for (unsigned step = 0; step < 12; step++) {
            double root = 20 + 23 * step;
            Solution solution = solve((Unknown){100, 1, 1000, .whole = true}, errors[i], &root);
            cr_assert(solution.matters);
            cr_assert_float_eq(solution.value, root, 0.01 * root, "%u: %g", i, root);
        }
    }
}

Test(validate_solve, keeps_a_first_guess_that_is_within_the_noise)
{
    cr_assert_eq(solve((Unknown){100, 1, 1000, .noise = 0.01}, falling, &(double){100.8}).value,
                 100);
}

Test(validate_solve, stays_in_range_and_knows_when_the_value_does_not_matter)
{
    cr_assert_eq(solve((Unknown){100, 1, .high = 120}, rising, &(double){500}).value, 120);
    cr_assert_not(solve((Unknown){100, 1, 1000, .whole = true}, flat, &(double){0}).matters);
}

/* A hit costs 1 a byte and a miss 3; the misses grow over the 8 bytes past the capacity. */
static double ramp(void *capacity, uint64_t bytes)
{
    return bytes * (1 + 2 * CLAMP((bytes - *(double *)capacity) / 8, 0, 1));
}

Test(validate_capacity, is_where_the_step_has_risen_by_the_given_share)
{
    for (unsigned bytes = 16; bytes <= 240; bytes += 14) {
        cr_assert_eq(sweep_capacity((Sweep){16, 256, 2, 0.1}, ramp, &(double){bytes}), bytes);
        cr_assert_eq(sweep_capacity((Sweep){16, 256, 2, 0.6}, ramp, &(double){bytes}), bytes + 4);
    }
    cr_assert_eq(sweep_capacity((Sweep){16, 256, 2, 0.1}, ramp, &(double){300}), 0);
}

/* Each of these depends on the other's key. */
static double mostly_l2(const Benchmark *benchmark, const Arch *arch, const char *base,
                        GError **error)
{
    (void)benchmark, (void)base, (void)error;
    return arch->l2_latency + 0.3 * arch->dram_latency;
}

static double mostly_dram(const Benchmark *benchmark, const Arch *arch, const char *base,
                          GError **error)
{
    (void)benchmark, (void)base, (void)error;
    return 0.5 * arch->l2_latency + arch->dram_latency;
}

static Arch *fitted_to(double l2, double dram, const Arch *from, unsigned threads)
{
    const Benchmark rows[] = {
        {"l2", &arch_keys[KEY_l2_latency], l2, .noise = 0.004, .simulate = mostly_l2},
        {"dram", &arch_keys[KEY_dram_latency], dram, .noise = 0.004, .simulate = mostly_dram}};
    g_autoptr(GArray) benchmarks = g_array_new(false, false, sizeof(Benchmark));
    g_array_append_vals(benchmarks, rows, G_N_ELEMENTS(rows));
    Arch *arch = arch_copy(from);
    g_autoptr(GArray) fits =
        fit_keys(arch, "h100", benchmarks, &(FitOptions){.threads = threads}, NULL);
    cr_assert(fits);
    return arch;
}

Test(validate_fit, keys_that_depend_on_each_other_settle_whatever_the_threads)
{
    g_autoptr(Arch) stock = arch_load("h100", NULL, NULL);
    g_autoptr(Arch) once = fitted_to(500 + 0.3 * 900, 0.5 * 500 + 900, stock, 1);
    cr_assert_float_eq((double)once->l2_latency, 500, 8);
    cr_assert_float_eq((double)once->dram_latency, 900, 8);
    g_autoptr(Arch) twice = fitted_to(500 + 0.3 * 900, 0.5 * 500 + 900, once, 1);
    g_autoptr(Arch) threaded = fitted_to(500 + 0.3 * 900, 0.5 * 500 + 900, stock, 3);
    g_autofree char *first = arch_to_yaml(once), *second = arch_to_yaml(twice);
    g_autofree char *third = arch_to_yaml(threaded);
    cr_assert_str_eq(first, second);
    cr_assert_str_eq(first, third);
}

Test(validate_fit, a_value_that_no_longer_gives_its_benchmark_back_becomes_a_guess)
{
    g_autoptr(Arch) stock = arch_load("h100", NULL, NULL);
    g_autoptr(Arch) good = fitted_to(770, 1150, stock, 1);
    cr_assert_eq(arch_basis(good, &arch_keys[KEY_dram_latency]), BASIS_MEASURED);
    g_autoptr(Arch) stale = fitted_to(770, 1e6, good, 1);
    cr_assert_eq(stale->dram_latency, good->dram_latency);
    cr_assert_eq(arch_basis(stale, &arch_keys[KEY_dram_latency]), BASIS_GUESSED);
}

static Arch *calibrated(Scratch *scratch, const char *arguments)
{
    g_autofree char *command = g_strdup_printf("calibrate %s --yaml out.yaml", arguments);
    g_autoptr(Outcome) outcome = run_warpglass(scratch, "%s", command);
    assert_outcome(outcome, 0, "Microbenchmark");
    return arch_load(scratch_path(scratch, "out.yaml"), NULL, NULL);
}

/* Confirms one published value of a bundled GPU, and asserts that its description stays. */
static Arch *calibrated_unchanged(Scratch *scratch, const char *gpu)
{
    g_autofree char *arguments = g_strconcat(gpu, "-micro --only tensor.tf32_rate", NULL);
    g_autoptr(Arch) stock = arch_load(gpu, NULL, NULL);
    Arch *arch = calibrated(scratch, arguments);
    g_autofree char *before = arch_to_yaml(stock), *after = arch_to_yaml(arch);
    cr_assert_str_eq(before, after);
    return arch;
}

Test(validate_calibrate, a_microbenchmark_says_which_key_it_solves_if_it_has_another_name)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Outcome) outcome =
        run_warpglass(scratch, "calibrate h100-micro --only block-with-store");
    assert_outcome(outcome, 0, "dispatch.drain_latency: ");
}

Test(validate_calibrate, the_very_device_of_a_file_keeps_what_is_not_determined_or_is_confirmed)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Arch) arch = calibrated_unchanged(scratch, "h100");
    cr_assert_eq(arch_basis(arch, &arch_keys[KEY_tensor_tf32_rate]), BASIS_PUBLISHED);
}

Test(validate_calibrate, a_file_with_a_base_lists_only_what_differs)
{
    g_autoptr(Scratch) scratch = scratch_new();
    arch_free(calibrated_unchanged(scratch, "h200"));
    const char *text = scratch_read(scratch, "out.yaml", NULL);
    cr_assert(strstr(text, "\nbase: h100\n") && strstr(text, "60 MiB"));
    cr_assert_not(strstr(text, "tf32_rate") || strstr(text, "guide"));
}

Test(validate_calibrate, the_check_passes_what_calibration_wrote_and_nothing_else)
{
    g_autoptr(Scratch) scratch = scratch_new();
    arch_free(calibrated(scratch, "h100-micro --set sfu.latency=60 --only sfu.latency"));
    const char *check = "calibrate h100-micro --only sfu.latency --check out.yaml";
    g_autoptr(Outcome) same = run_warpglass(scratch, "%s", check);
    assert_outcome(same, 0, "17 cycles");

    g_autoptr(GString) text = g_string_new(scratch_read(scratch, "out.yaml", NULL));
    g_string_replace(text, "{value: 17 cycles", "{value: 19 cycles", 1);
    scratch_write(scratch, "out.yaml", text->str);
    g_autoptr(Outcome) edited = run_warpglass(scratch, "%s", check);
    assert_outcome(edited, 1, "calibration writes '  latency: {value: 17 cycles");
    g_autoptr(Outcome) lost = run_warpglass(scratch, "calibrate h100-micro --check lost.yaml");
    assert_outcome(lost, 2, "lost.yaml is none");
}

Test(validate_calibrate, cache_sizes_come_from_the_h100s_sweeps)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Arch) arch = calibrated(
        scratch, "h100-micro --set l1.size=512KiB --set constant.size=256B "
                 "--set fetch.size=64KiB --only l1.size --only 'c*.size' --only 'f*.size'");
    cr_assert_float_eq((double)arch->l1_size, 249 << 10, 1 << 10);
    cr_assert_eq(arch->constant_size, 2 << 10);
    cr_assert_eq(arch->fetch_size, 34 << 10);
}

Test(validate_calibrate, wrong_values_are_put_right_from_the_h100s_measurements)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Outcome) outcome =
        run_warpglass(scratch, "calibrate h100-micro --set sfu.latency=60 --set shared.latency=5 "
                               "--set sm.count=3 --only 's*.latency' --yaml mine.yaml");
    assert_outcome(outcome, 0, "17 cycles, from 60 cycles");
    g_autoptr(Arch) arch = arch_load(scratch_path(scratch, "mine.yaml"), NULL, NULL);
    cr_assert_eq(arch->shared_latency, 23);
    cr_assert_eq(arch->sm_count, 132);
    cr_assert_eq(arch_basis(arch, &arch_keys[KEY_sfu_latency]), BASIS_MEASURED);
    cr_assert_eq(arch_basis(arch, &arch_keys[KEY_l2_latency]), BASIS_GUESSED);
}

Test(validate_calibrate, each_microbenchmark_that_is_named_for_a_key_has_one)
{
    g_autofree char *folder = source_path("validate/corpus/micro");
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    unsigned keyed = 0;
    for (const char *file; (file = g_dir_read_name(listing));) {
        g_autofree char *name = g_strndup(file, strrchr(file, '.') - file);
        if (g_str_has_suffix(file, ".yaml") && strchr(name, '.')) {
            cr_assert(arch_key_find(name, NULL) || arch_key_is_retired(name), "%s", file);
            keyed++;
        }
    }
    cr_assert_gt(keyed, 50);
}

static json_t *device_of(unsigned version, unsigned shared_kib, unsigned block_kib)
{
    return json_pack("{si si si si si}", "major", version / 10, "minor", version % 10, "sms", 7,
                     "shared_per_sm", shared_kib << 10, "shared_per_block", block_kib << 10);
}

Test(validate_calibrate, starts_from_the_nearest_gpu_with_the_same_kind_of_sm)
{
    static const struct {
        unsigned version, shared_kib;
        const char *gpu;
    } cases[] = {{75, 64, "t4"},     {80, 164, "a100"},    {86, 100, "rtx4090"},
                 {87, 164, "a100"},  {90, 228, "h100"},    {89, 100, "rtx4090"},
                 {110, 228, "b200"}, {121, 100, "rtx5090"}};
    for (unsigned i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(json_t) device = device_of(cases[i].version, cases[i].shared_kib, 48);
        g_autofree char *nearest = nearest_bundled_gpu(device);
        cr_assert_str_eq(nearest, cases[i].gpu);
    }
}

Test(validate_calibrate, a_t4_can_run_each_microbenchmark_that_it_is_given)
{
    g_autoptr(json_t) device = device_of(75, 64, 64);
    g_auto(GStrv) names = calibration_microbenchmarks(device);
    cr_assert_gt(g_strv_length(names), 80);
    g_autofree char *folder = source_path("validate/corpus/micro");
    for (char **name = names; *name; name++) {
        g_autofree char *path = g_strdup_printf("%s/%s.yaml", folder, *name);
        g_autoptr(GError) error = NULL;
        g_autoptr(Experiment) experiment =
            experiment_load(&(ExperimentSpec){.workload = path, .arch = "t4"}, &error);
        cr_assert(experiment, "%s", error->message);
        const Workload *workload = experiment->workload;
        for (unsigned i = 0; i < workload->launches->len; i++)
            cr_assert_leq(workload_launch(workload, i)->dynamic_shared, 64 << 10, "%s", *name);
        cr_assert_not(strstr(workload->ptx, "cp.async") || strstr(workload->ptx, "m16n8k16"), "%s",
                      *name);
    }
}

/* The chain takes 53.3 us at 1.98 GHz, and so 55.5 us at 1.9 GHz. */
Test(validate_calibrate, a_card_that_outruns_its_drivers_clock_gets_its_own)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autofree char *chain = source_path("validate/corpus/micro/fp32.latency.yaml");
    g_autoptr(json_t) card =
        json_pack("{si so s[{ss ss s{sf}}]}", "format", 1, "device", device_of(86, 100, 99),
                  "cases", "name", "fp32.latency", "workload", chain, "warm_us", "median", 55.5);
    json_object_set_new(json_object_get(card, "device"), "clock_khz", json_integer(1695000));
    cr_assert_eq(json_dump_file(card, scratch_path(scratch, "card.json"), 0), 0);
    g_autoptr(Arch) arch = calibrated(scratch, "card.json");
    cr_assert_eq(arch->isa_version, 86);
    cr_assert_eq(arch->fp32_latency, 4);
    cr_assert_float_eq(arch->sm_clock, 1.9e9, 0.03e9);
    cr_assert_float_eq(arch->tensor_clock, arch->sm_clock, 0.01e9);
    cr_assert_eq(arch->tensor_f32_share, 0.5);
}
