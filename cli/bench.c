#include "base/output.h"
#include "base/version.h"
#include "cli/command.h"
#include "cli/flags.h"
#include "cli/progress.h"
#include "report/figures.h"
#include "report/table.h"

#include <math.h>
#include <sys/resource.h>

typedef struct {
    const char *workload, *size;
    unsigned least_version; /* of the GPU's instruction set */
    bool wgmma;
} Case;

/* Fixed, so that figures compare from one version to the next. */
static const Case usual_cases[] = {
    {"gemm-naive", "N=512", 0, false},
    {"gemm-uncoalesced", "N=512", 0, false},
    {"gemm-tiled", "N=512", 0, false},
    {"gemm-transposed", "N=512", 0, false},
    {"gemm-padded", "N=512", 0, false},
    {"gemm-coarse2x2", "N=512", 0, false},
    {"gemm-coarse4x4", "N=512", 0, false},
    {"gemm-float4", "N=512", 0, false},
    {"gemm-double-buffered", "N=512", 80, false},
    {"gemm-mma", "N=1024", 80, false},
    {"gemm-wgmma-pipelined", "N=1024", 90, true},
    {"copy-float4", "N=8388608", 0, false},
    {"transpose-tiled", "N=2048", 0, false},
};

typedef struct {
    double cpu_s, wall_s, peak_bytes;
} Usage;

static Usage usage_now(void)
{
#ifdef __APPLE__
    const double rss_unit = 1;
#else
    const double rss_unit = 1024;
#endif
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (Usage){usage.ru_utime.tv_sec + usage.ru_stime.tv_sec +
                       1e-6 * (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec),
                   1e-6 * g_get_monotonic_time(), rss_unit * usage.ru_maxrss};
}

/* Everything counts, from reading the files to the result. */
static json_t *measure(const ExperimentSpec *spec, SimOptions options, GError **error)
{
    g_auto(Progress) progress = progress_start();
    progress_attach(&progress, &options);
    HostTimes times = {0};
    options.times = options.threads == 1 ? &times : NULL;
    Usage before = usage_now();
    g_autoptr(Experiment) experiment = experiment_load(spec, error);
    if (!experiment || !experiment_run(experiment, &options, error))
        return NULL;
    Usage after = usage_now();
    uint64_t instructions = 0;
    for (unsigned i = 0; i < experiment->result->launches->len; i++)
        instructions += run_launch(experiment->result, i)->counters.warp_instructions;
    double cpu_s = after.cpu_s - before.cpu_s;
    return json_pack("{so sO sI sf sf so so}", "workload", json_text(spec->workload), "params",
                     experiment->subject.parameters, "warp_instructions", (json_int_t)instructions,
                     "cpu_s", cpu_s, "wall_s", after.wall_s - before.wall_s,
                     "instructions_per_cpu_s", json_figure(ratio(instructions, cpu_s)),
                     "serial_share",
                     times.all_s > 0 ? json_figure(1 - times.shared_s / times.all_s) : json_null());
}

static void print_bench(const json_t *bench)
{
    static const char *const headings[] = {
        "Workload",  "Warp instructions",         "CPU time",
        "Wall time", "Instructions a CPU second", "Serial share"};
    const json_t *runs = json_object_get(bench, "runs");
    g_autoptr(Table) table = table_new("lrrrrr");
    for (unsigned i = 0; i < G_N_ELEMENTS(headings); i++)
        table_add(table, "%s", headings[i]);
    for (size_t i = 0; i < json_array_size(runs); i++) {
        const json_t *one = json_array_get(runs, i);
        table_add(table, "%s", json_get_text(one, "workload"));
        table_add(table, "%.1f M", json_get_figure(one, "warp_instructions") / 1e6);
        table_add(table, "%.2f s", json_get_figure(one, "cpu_s"));
        table_add(table, "%.2f s", json_get_figure(one, "wall_s"));
        table_add(table, "%.1f M", json_get_figure(one, "instructions_per_cpu_s") / 1e6);
        if (json_is_null(json_object_get(one, "serial_share")))
            table_add(table, "-");
        else
            table_add(table, "%.0f%%", 100 * json_get_figure(one, "serial_share"));
    }
    table_print(table, 0, 0, stdout);
    printf("\n%.1f million warp instructions a CPU second (geometric mean; %s mode), in %s\n",
           json_get_figure(bench, "instructions_per_cpu_s") / 1e6, json_get_text(bench, "mode"),
           units_format(json_get_figure(bench, "peak_memory_bytes"), QUANTITY_BYTES).text);
}

/* The usual cases are to run on any GPU that has their instructions. */
static bool suits_gpu(const Case *one, const ExperimentSpec *spec)
{
    g_autoptr(Arch) arch = arch_load(spec->arch, spec->settings, NULL);
    return !arch || (arch->isa_version >= one->least_version && (arch->isa_wgmma || !one->wgmma));
}

static json_t *measure_all(GStrv names, const SimFlags *flags, const SimOptions *options,
                           GError **error)
{
    g_autoptr(json_t) runs = json_array();
    double log_sum = 0;
    const size_t count = g_strv_length(names) ?: G_N_ELEMENTS(usual_cases);
    for (size_t i = 0; i < count; i++) {
        ExperimentSpec spec = sim_flags_spec(flags, *names ? names[i] : usual_cases[i].workload);
        const char *const size[] = {*names ? NULL : usual_cases[i].size, NULL};
        if (!*names && !spec.parameters)
            spec.parameters = size;
        if (!*names && !suits_gpu(&usual_cases[i], &spec))
            continue;
        json_t *one = measure(&spec, *options, error);
        if (!one)
            return NULL;
        log_sum += log(json_get_figure(one, "instructions_per_cpu_s"));
        json_array_append_new(runs, one);
    }
    return json_pack("{si ss ss si so sI sO}", "format", 1, "version", WARPGLASS_VERSION, "mode",
                     mode_name(options->mode), "threads", options->threads,
                     "instructions_per_cpu_s", json_figure(exp(log_sum / json_array_size(runs))),
                     "peak_memory_bytes", (json_int_t)usage_now().peak_bytes, "runs", runs);
}

static bool run(int argc, char **argv, GError **error)
{
    g_autoptr(SimFlags) common = sim_flags_new();
    g_autofree char *json_path = NULL;
    const GOptionEntry own[] = {
        {"mode", 0, 0, G_OPTION_ARG_FILENAME, &common->mode, "detailed (default), fast or analytic",
         "MODE"},
        common->model_entries[MODEL_CODE],
        {"threads", 0, 0, G_OPTION_ARG_INT, &common->threads, "Host threads (default: 1)", "N"},
        {"json", 0, 0, G_OPTION_ARG_FILENAME, &json_path, "Write the figures as JSON", "FILE|-"},
        {0}};
    common->threads = 1;
    const GOptionEntry *tables[] = {common->target_entries, own, NULL};
    g_auto(GStrv) names = command_parse(&bench_command, tables, argc, argv, 0, G_MAXUINT, error);
    SimOptions options;
    if (!names || !sim_flags_timed_options(common, &options, error) ||
        (json_path && !output_check(json_path, error)))
        return false;
    if (options.mode == MODE_AUTO)
        options.mode = MODE_DETAILED;
    g_autoptr(json_t) bench = measure_all(names, common, &options, error);
    if (bench && g_strcmp0(json_path, "-") != 0)
        print_bench(bench);
    return bench && (!json_path || json_write(bench, json_path, error));
}

const Command bench_command = {
    .name = "bench",
    .arguments = "[WORKLOAD...]",
    .summary = "Measure the simulator's own speed, by default on GEMMs, a copy and a transpose",
    .example = "warpglass bench\nwarpglass bench gemm-tiled --param N=1024 --threads 2",
    .run = run,
};
