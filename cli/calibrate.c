#include "validate/calibrate/calibrate.h"
#include "base/output.h"
#include "base/path.h"
#include "cli/command.h"
#include "cli/flags.h"
#include "cli/progress.h"
#include "validate/calibrate/identity.h"

typedef struct {
    char *base, *yaml_path, *json_path, *check_path;
    GStrv settings, patterns;
} CalibrateFlags;

static void calibrate_flags_clear(CalibrateFlags *flags)
{
    g_free(flags->base);
    g_free(flags->yaml_path);
    g_free(flags->json_path);
    g_free(flags->check_path);
    g_strfreev(flags->settings);
    g_strfreev(flags->patterns);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CalibrateFlags, calibrate_flags_clear)

static void print_fit(const Calibration *calibration, const Fit *fit, FILE *screen)
{
    const Benchmark *benchmark = &fit->benchmark;
    fprintf(screen, "%-26s %12s %+7.1f%%  ", benchmark->name,
            units_format(benchmark->measured, benchmark->quantity).text, 100 * fit->error);
    const ArchKey *named = arch_key_find(benchmark->name, NULL), *key = benchmark->key ?: named;
    if (key != named)
        fprintf(screen, "%s: ", key->name);
    g_autofree char *before = key ? arch_value_text(calibration->before, key) : NULL;
    g_autofree char *after = key ? arch_value_text(calibration->arch, key) : NULL;
    if (!benchmark->key && key != &arch_keys[KEY_l2_size])
        fputs("(a check)\n", screen);
    else if (!benchmark->key)
        fprintf(screen, "(a check) %.0f%% of the driver's %s\n",
                100 * benchmark->measured / arch_value_number(calibration->arch, key), after);
    else if (!fit->solved)
        fprintf(screen, "not determined; stays %s\n", after);
    else if (g_str_equal(before, after))
        fprintf(screen, "%s\n", after);
    else
        fprintf(screen, "%s, from %s\n", after, before);
}

static void show_progress(void *progress, double done)
{
    progress_show(progress, "Solving", done);
}

/* Names the first line that the file lacks. */
static bool check_file(const char *path, const char *yaml, GError **error)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return fail_input(error, "%s cannot be read", path);
    if (g_str_equal(text, yaml))
        return true;
    unsigned number = 1;
    const char *line = yaml;
    for (size_t i = 0; text[i] == yaml[i]; i++) {
        if (yaml[i] == '\n') {
            number++;
            line = yaml + i + 1;
        }
    }
    return fail_fault(error, "%s:%u: calibration writes '%.*s' here; write the file with --yaml",
                      path, number, (int)strcspn(line, "\n"), line);
}

/* Stored before any solving, so that they outlast whatever goes wrong there. */
static Measurements *measure_here(const CalibrateFlags *flags, GError **error)
{
    g_autoptr(Gpu) gpu = gpu_open(error);
    g_autoptr(json_t) json =
        gpu ? calibration_measure(gpu, (const char *const *)flags->patterns, error) : NULL;
    if (!json || (flags->json_path && !measurements_write(json, flags->json_path, error)))
        return NULL;
    return measurements_new(json, "this GPU", error);
}

static bool check_flags(const CalibrateFlags *flags, const char *stored, GError **error)
{
    if (stored && flags->json_path)
        return fail_input(error, "--json stores new measurements, but %s is stored already",
                          stored);
    if (flags->json_path && g_strcmp0(flags->json_path, flags->yaml_path) == 0)
        return fail_input(error, "--json and --yaml cannot write to the same place");
    if (flags->check_path && (!stored || flags->yaml_path))
        return fail_input(error, "--check needs stored measurements, and goes without --yaml");
    if (flags->check_path && !g_file_test(flags->check_path, G_FILE_TEST_IS_REGULAR))
        return fail_input(error, "--check needs a GPU file, and %s is none", flags->check_path);
    return output_check_spares(flags->yaml_path, stored, error) &&
           output_check_spares(flags->yaml_path, flags->base, error) &&
           (!flags->yaml_path || output_check_gpu_file(flags->yaml_path, error)) &&
           (!flags->json_path || output_check(flags->json_path, error));
}

static char *choose_base(const CalibrateFlags *flags, const Measurements *measurements)
{
    /* A file's name must not be taken for a bundled GPU's. */
    if (!flags->base && flags->check_path)
        return path_absolute(flags->check_path);
    const char *base = flags->base ? flags->base : json_get_text(measurements->json, "arch");
    return *base ? g_strdup(base)
                 : nearest_bundled_gpu(json_object_get(measurements->json, "device"));
}

static bool solve_and_write(const CalibrateFlags *flags, const Measurements *measurements,
                            const SimOptions *sim, GError **error)
{
    g_autofree char *base = choose_base(flags, measurements);
    g_auto(Progress) progress = progress_start();
    bool checks = flags->check_path != NULL;
    CalibrationOptions options = {.patterns = (const char *const *)flags->patterns,
                                  .keys_only = checks,
                                  .code = sim->code,
                                  .fitting = {sim->threads, checks, show_progress, &progress}};
    g_autoptr(Calibration) calibration =
        calibrate(base, (const char *const *)flags->settings, measurements, &options, error);
    progress_clear(&progress);
    if (!calibration)
        return false;

    bool piped = g_strcmp0(flags->yaml_path, "-") == 0 || g_strcmp0(flags->json_path, "-") == 0;
    FILE *screen = piped ? stderr : stdout;
    fprintf(screen, "%-26s %12s %8s  %s\n", "Microbenchmark", "Measured", "Error", "Value");
    for (unsigned i = 0; i < calibration->fits->len; i++)
        print_fit(calibration, &g_array_index(calibration->fits, Fit, i), screen);
    fflush(screen);
    g_autofree char *yaml = arch_to_short_yaml(calibration->arch);
    if (checks)
        return check_file(flags->check_path, yaml, error);
    return !flags->yaml_path || output_write(flags->yaml_path, yaml, strlen(yaml), error);
}

static bool run(int argc, char **argv, GError **error)
{
    g_autoptr(SimFlags) common = sim_flags_new();
    g_auto(CalibrateFlags) flags = {0};
    const GOptionEntry entries[] = {
        {"yaml", 0, 0, G_OPTION_ARG_FILENAME, &flags.yaml_path, "Write the GPU file", "FILE|-"},
        {"json", 0, 0, G_OPTION_ARG_FILENAME, &flags.json_path,
         "Store the microbenchmarks' measurements", "FILE|-"},
        {"check", 0, 0, G_OPTION_ARG_FILENAME, &flags.check_path,
         "Fail if calibrating would change this GPU file", "FILE"},
        {"arch", 0, 0, G_OPTION_ARG_FILENAME, &flags.base,
         "The GPU to start from (default: the nearest bundled one)", "NAME|FILE"},
        {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags.settings,
         "Change one of its values first", "KEY=VALUE"},
        {"only", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags.patterns,
         "Measure and solve only these keys, like 'l2.*'", "PATTERN"},
        common->model_entries[MODEL_CODE],
        common->model_entries[MODEL_THREADS],
        {0}};
    g_auto(GStrv) names = command_parse(&calibrate_command, (const GOptionEntry *[]){entries, NULL},
                                        argc, argv, 0, 1, error);
    SimOptions options;
    if (!names || !sim_flags_options(common, &options, error) ||
        !check_flags(&flags, names[0], error))
        return false;
    g_autoptr(Measurements) measurements =
        names[0] ? measurements_load(names[0], error) : measure_here(&flags, error);
    return measurements && solve_and_write(&flags, measurements, &options, error);
}

const Command calibrate_command = {
    .name = "calibrate",
    .arguments = "[MEASUREMENTS]",
    .summary = "Describe this computer's NVIDIA GPU, from microbenchmarks",
    .example = "warpglass calibrate --yaml mine.yaml --json mine-micro.json\n"
               "warpglass calibrate h100-micro --only 'l2.*'",
    .run = run,
};
