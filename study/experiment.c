#include "study/experiment.h"

#include "base/output.h"
#include "base/units.h"
#include "report/json.h"
#include "sim/analysis/advice.h"
#include "study/require.h"
#include "study/steps.h"

enum { MOST_KEPT_BYTES = 256 << 20 }; /* of buffers, whose copy doubles what they take */

static char *bundled_gpus_with(unsigned version, unsigned families)
{
    g_auto(GStrv) names = arch_bundled_names();
    GString *list = g_string_new(NULL);
    for (char **name = names; *name; name++) {
        g_autoptr(Arch) arch = arch_load(*name, NULL, NULL);
        const DecodeTarget target = decode_target_of(arch);
        if (target.version >= version && !(families & ~target.families))
            g_string_append_printf(list, "%s%s", list->len ? ", " : "", *name);
    }
    return g_string_free(list, false);
}

DecodeTarget decode_target_of(const Arch *arch)
{
    return (DecodeTarget){
        .gpus_with = bundled_gpus_with,
        .version = arch->isa_version,
        .families = (arch->isa_clusters ? FAMILY_CLUSTERS : 0) |
                    (arch->isa_bulk_copy ? FAMILY_BULK_COPY : 0) |
                    (arch->isa_wgmma ? FAMILY_WGMMA : 0) |
                    (arch->tensor_memory_columns ? FAMILY_TENSOR_MEMORY : 0),
        .is_foreign = arch->isa_wave_lanes != WARP_LANES,
        .name = g_intern_string(arch->name), /* the code may outlive `arch` */
    };
}

bool mode_computes_outputs(Mode mode)
{
    return mode == MODE_DETAILED || mode == MODE_FUNCTIONAL;
}

json_t *workload_parameters_json(const Workload *workload)
{
    json_t *json = json_object();
    for (unsigned i = 0; i < workload->parameters->len; i++) {
        const Parameter *parameter = &g_array_index(workload->parameters, Parameter, i);
        Number value = parameter->value;
        bool integer = value.whole && !value.has_point && value.integer == (int64_t)value.integer;
        json_object_set_new(json, parameter->name,
                            integer ? json_integer((int64_t)value.integer)
                                    : json_figure(value.real));
    }
    return json;
}

static char *source_text(const void *workload, const char *path)
{
    return workload_source_text(workload, path);
}

static void list_inputs(const Workload *workload, json_t *inputs)
{
    json_array_clear(inputs);
    for (unsigned i = 0; i < workload->inputs->len; i++) {
        const WorkloadInput *input = workload->inputs->pdata[i];
        json_array_append_new(
            inputs, json_pack("{so ss}", "path", json_text(input->path), "sha256", input->sha256));
    }
}

static void list_settings(const char *const *settings, json_t *list)
{
    json_array_clear(list);
    for (; settings && *settings; settings++)
        json_array_append_new(list, json_text(*settings));
}

static Subject subject_of(const Workload *workload, const char *const *settings)
{
    Subject subject = {.name = workload->name,
                       .parameters = workload_parameters_json(workload),
                       .settings = json_array(),
                       .inputs = json_array(),
                       .source_text = source_text,
                       .context = workload,
                       .failures = json_array()};
    list_settings(settings, subject.settings);
    list_inputs(workload, subject.inputs);
    return subject;
}

static bool runs_gfx942(const Arch *arch)
{
    return arch->isa_gfx942 && arch->isa_wave_lanes == 2 * WARP_LANES;
}

Experiment *experiment_load(const ExperimentSpec *spec, GError **error)
{
    g_autoptr(Experiment) experiment = g_new0(Experiment, 1);
    experiment->arch_name = g_strdup(spec->arch);
    experiment->arch = arch_load(spec->arch, spec->settings, error);
    if (!experiment->arch)
        return NULL;
    experiment->workload_name = g_strdup(spec->workload);
    experiment->parameters = g_strdupv((char **)spec->parameters);
    experiment->options = (WorkloadOptions){(const char *const *)experiment->parameters,
                                            spec->ignore_unknown,
                                            experiment->arch->isa_version,
                                            g_strdup(spec->text),
                                            g_strdup(spec->source),
                                            runs_gfx942(experiment->arch) && spec->code != CODE_PTX,
                                            spec->trusts_ptx};
    experiment->workload = workload_load(spec->workload, &experiment->options, error);
    if (!experiment->workload)
        return NULL;
    experiment->subject = subject_of(experiment->workload, spec->settings);
    return g_steal_pointer(&experiment);
}

void experiment_free(Experiment *experiment)
{
    if (!experiment)
        return;
    g_clear_pointer(&experiment->result, sim_result_free);
    g_clear_pointer(&experiment->start, memory_snapshot_free);
    prepared_free(experiment->prepared);
    json_decref(experiment->subject.parameters);
    json_decref(experiment->subject.settings);
    json_decref(experiment->subject.inputs);
    json_decref(experiment->subject.failures);
    workload_free(experiment->workload);
    g_clear_pointer(&experiment->arch, arch_free);
    g_free(experiment->arch_name);
    g_free(experiment->workload_name);
    g_strfreev(experiment->parameters);
    g_free((char *)experiment->options.text);
    g_free((char *)experiment->options.source);
    g_free(experiment);
}

bool experiment_check_requirements(Experiment *experiment, const char *const *more, GError **error)
{
    const char *const *own = (const char *const *)experiment->workload->requirements;
    Subject *subject = &experiment->subject;
    if (!experiment->result)
        return requirements_check_form(own, subject->parameters, error) &&
               requirements_check_form(more, subject->parameters, error);
    if (experiment->result->mode == MODE_FUNCTIONAL || (!own && !more))
        return true;
    g_autoptr(json_t) result = result_json(experiment->result, subject);
    requirements_check(own, result, subject->failures);
    requirements_check(more, result, subject->failures);
    return true;
}

bool experiment_check_output(const Experiment *experiment, const char *path, GError **error)
{
    const Workload *workload = experiment->workload;
    for (unsigned i = 0; i < workload->inputs->len; i++)
        if (!output_check_spares(path, ((WorkloadInput *)workload->inputs->pdata[i])->path, error))
            return false;
    return output_check_spares(path, experiment->arch_name, error);
}

/* Callers may hold pointers to the workload and to the subject's inputs, so those stay in place. */
bool experiment_choose_code(Experiment *experiment, CodeChoice code, GError **error)
{
    WorkloadOptions options = experiment->options;
    options.gfx942 = runs_gfx942(experiment->arch) && code != CODE_PTX;
    if (options.gfx942 == experiment->options.gfx942)
        return true;
    g_autoptr(Workload) other = workload_load(experiment->workload_name, &options, error);
    if (!other)
        return false;
    const Workload before = *experiment->workload;
    *experiment->workload = *other;
    *other = before;
    experiment->options = options;
    experiment->subject.name = experiment->workload->name;
    list_inputs(experiment->workload, experiment->subject.inputs);
    return true;
}

bool experiment_prepare(Experiment *experiment, CodeChoice code, GError **error)
{
    const Arch *arch = experiment->arch;
    uint64_t bytes = workload_buffer_bytes(experiment->workload);
    g_clear_pointer(&experiment->result, sim_result_free);
    g_clear_pointer(&experiment->start, memory_snapshot_free);
    g_clear_pointer(&experiment->prepared, prepared_free);
    if (!experiment_choose_code(experiment, code, error))
        return false;
    if (bytes > arch->dram_size)
        return fail_input(error, "%s: the buffers take %s, but %s has %s (dram.size)",
                          experiment->workload->path, units_format(bytes, QUANTITY_BYTES).text,
                          arch->name, units_format(arch->dram_size, QUANTITY_BYTES).text);
    const ModuleOptions options = {decode_target_of(arch), .code = code};
    experiment->prepared = workload_prepare(experiment->workload, &options, error);
    if (experiment->prepared && experiment->repeats && bytes <= MOST_KEPT_BYTES)
        experiment->start = device_memory_snapshot(experiment->prepared->memory);
    return experiment->prepared != NULL;
}

static bool takes_same_code(const Arch *one, const Arch *other)
{
    const DecodeTarget a = decode_target_of(one), b = decode_target_of(other);
    return a.version == b.version && a.families == b.families && a.is_foreign == b.is_foreign &&
           a.name == b.name && runs_gfx942(one) == runs_gfx942(other);
}

bool experiment_change_settings(Experiment *experiment, const char *const *settings)
{
    g_autoptr(Arch) arch = arch_load(experiment->arch_name, settings, NULL);
    if (!arch || !experiment->start || !takes_same_code(arch, experiment->arch) ||
        workload_buffer_bytes(experiment->workload) > arch->dram_size ||
        device_memory_has_heap(experiment->prepared->memory))
        return false;
    g_clear_pointer(&experiment->result, sim_result_free);
    device_memory_restore(experiment->prepared->memory, experiment->start);
    experiment->start = device_memory_snapshot(experiment->prepared->memory);
    arch_free(experiment->arch);
    experiment->arch = g_steal_pointer(&arch);
    list_settings(settings, experiment->subject.settings);
    json_array_clear(experiment->subject.failures);
    return true;
}

/* Before any launch runs, and with the place in the workload file. */
static bool check_launches_fit(const Experiment *experiment, GError **error)
{
    for (unsigned i = 0; i < experiment->prepared->launch_count; i++) {
        const Launch *launch = &experiment->prepared->launches[i];
        Occupancy occupancy;
        if (!occupancy_compute(experiment->arch, launch_needs(launch), &occupancy, error)) {
            g_prefix_error(error, "%s: %s: ", workload_launch(experiment->workload, i)->place,
                           launch->name);
            return false;
        }
    }
    return true;
}

bool experiment_run(Experiment *experiment, const SimOptions *options, GError **error)
{
    if ((!experiment->prepared || experiment->result) &&
        !experiment_prepare(experiment, options->code, error))
        return false;
    if (!check_launches_fit(experiment, error) ||
        !steps_check(experiment->workload, experiment->arch, error))
        return false;
    experiment->result = (experiment->advises ? simulate_and_advise : simulate)(
        experiment->arch, experiment->prepared->launches, experiment->prepared->launch_count,
        options, error);
    if (experiment->result)
        experiment->result->streams = steps_play(experiment->workload, experiment->result);
    return experiment->result != NULL;
}
