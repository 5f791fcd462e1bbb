#include "validate/calibrate/benchmark.h"

#include "report/figures.h"
#include "study/experiment.h"

#include <math.h>

#define TRUSTED_SHARE 0.015
#define TRUSTED_US 0.5

double duration_noise(const json_t *duration)
{
    /* A few slow runs on one side do not move the median. */
    double median = json_get_figure(duration, "median");
    double spread =
        fmin(json_get_figure(duration, "high") - median, median - json_get_figure(duration, "low"));
    return fmax(TRUSTED_SHARE, fmax(TRUSTED_US, spread) / median);
}

double simulate_case(const Benchmark *benchmark, const char *const *parameters, bool warm,
                     const Arch *arch, const char *base, GError **error)
{
    const MeasuredCase *measured = benchmark->source;
    ExperimentSpec spec = {.workload = measured->workload, .arch = base, .parameters = parameters};
    g_autoptr(Experiment) experiment = experiment_load(&spec, error);
    if (!experiment || !measured_case_is_current(measured, experiment->workload, error))
        return NAN;
    arch_free(experiment->arch);
    experiment->arch = arch_copy(arch);
    if (benchmark->unblocked)
        experiment->arch->link_crossbar_words = (uint32_t)arch_keys[KEY_link_crossbar_words].high;
    SimOptions options = {
        .mode = MODE_DETAILED, .warm = warm, .code = benchmark->code, .threads = 1};
    return experiment_run(experiment, &options, error) ? 1e-6 * run_time_us(experiment->result)
                                                       : NAN;
}

static double simulate_time(const Benchmark *benchmark, const Arch *arch, const char *base,
                            GError **error)
{
    return simulate_case(benchmark, (const char *const *)benchmark->source->parameters,
                         benchmark->warm, arch, base, error);
}

bool benchmark_of_case(const MeasuredCase *measured, bool warm, Benchmark *benchmark,
                       GError **error)
{
    *benchmark = (Benchmark){
        .name = measured->name,
        .key = arch_key_find(measured->name, NULL),
        .measured = 1e-6 * measured_us(measured->json, warm),
        .quantity = QUANTITY_SECONDS,
        .noise = duration_noise(json_object_get(measured->json, warm ? "warm_us" : "cold_us")),
        .simulate = simulate_time,
        .source = measured,
        .warm = warm,
    };
    return !isnan(benchmark->measured) ||
           fail_input(error, "%s: it was not measured %s", measured->name, warm ? "warm" : "cold");
}
