#include "study/point.h"

#include "base/folder.h"
#include "base/version.h"
#include "report/json.h"
#include "report/sweep.h"
#include "study/require.h"
#include "workloads/compile/assembler.h"

#include <stdlib.h>
#include <sys/stat.h>

/* Nobody watches a sweep, so one endless kernel must not hold up the rest. A GPU takes a tenth of a
 * second or so to run a warp this far. */
enum { PATIENCE = 1 << 25 };

char *program_path(void)
{
    char *path = realpath("/proc/self/exe", NULL);
    return path ? path : g_find_program_in_path("warpglass");
}

/* Two builds of one version may model differently. */
static json_t *program_identity(void)
{
    g_autofree char *path = program_path();
    struct stat status = {0};
    if (path)
        stat(path, &status);
    return json_pack("[s I I]", WARPGLASS_VERSION, (json_int_t)status.st_size,
                     (json_int_t)status.st_mtime);
}

static json_t *reference_inputs(const Experiment *experiment)
{
    const GPtrArray *expectations = experiment->workload->expectations;
    json_t *inputs = json_array();
    for (unsigned i = 0; i < expectations->len; i++) {
        const Expectation *expectation = expectations->pdata[i];
        g_autoptr(Experiment) other =
            expectation->workload ? expect_load_reference(experiment, expectation, NULL) : NULL;
        if (other)
            json_array_extend(inputs, other->subject.inputs);
    }
    return inputs;
}

static char *journal_path(const PointContext *context, const Experiment *experiment)
{
    g_autofree char *claims =
        context->requirements ? g_strjoinv("\n", (char **)context->requirements) : NULL;
    g_autofree char *tools = assembler_versions(true, NULL);
    g_autoptr(json_t) causes = json_pack(
        "[o o o i i b b I o O O o]", json_text(claims), program_identity(), json_text(tools),
        context->options.code, context->options.mode, context->options.warm, context->options.check,
        (json_int_t)context->options.max_instructions, arch_json(experiment->arch),
        experiment->subject.parameters, experiment->subject.inputs,
        context->skip_expect ? json_null() : reference_inputs(experiment));
    g_autofree char *sha256 = json_sha256(causes);
    return g_strconcat(context->journal, "/", sha256, ".json", NULL);
}

static json_t *failed_row(const char *status, const GError *failure)
{
    return json_pack("{ss so}", "status", status, "reason", json_text(failure->message));
}

static const char *status_of(const GError *failure, const char *if_fault)
{
    return g_error_matches(failure, WG_ERROR, WG_ERROR_FAULT) ? if_fault : POINT_REFUSED;
}

static void copy_fields(json_t *row, const json_t *source, const char *const *keys)
{
    for (; *keys; keys++)
        json_object_set(row, *keys, json_object_get(source, *keys));
}

/* Points solve the same problem if their inputs have the same names and sizes. Where all buffers
 * start as zeros, the largest stands for them. */
static json_t *problem_of(const Workload *workload)
{
    g_autoptr(GString) text = g_string_new(NULL);
    uint64_t largest = 0;
    for (unsigned i = 0; i < workload->buffers->len; i++) {
        const Buffer *buffer = workload_buffer(workload, i);
        largest = MAX(largest, buffer->count);
        if (buffer->init != INIT_ZERO)
            g_string_append_printf(text, "%s%s[%" G_GUINT64_FORMAT "]", text->len ? " " : "",
                                   buffer->name, buffer->count);
    }
    if (!text->len)
        g_string_printf(text, "[%" G_GUINT64_FORMAT "]", largest);
    return json_text(text->str);
}

static json_t *measured_row(const Experiment *experiment)
{
    g_autoptr(json_t) result = result_json(experiment->result, &experiment->subject);
    g_autoptr(json_t) totals = result_totals(result);
    json_t *row = json_pack("{ss}", "status", POINT_OK);
    copy_fields(row, result, (const char *[]){"mode", "time_us", "uncertainty", NULL});
    json_object_update(row, totals);
    json_object_set_new(row, "problem", problem_of(experiment->workload));
    copy_fields(row, result, (const char *[]){"params", "inputs", "gpu", NULL});
    return row;
}

static json_t *simulate_point(const PointContext *context, Experiment *experiment)
{
    g_autoptr(GError) failure = NULL;
    SimOptions options = context->options;
    if (options.max_instructions)
        options.threads = 1; /* each would count alone */
    else
        options.patience = PATIENCE;
    if (!experiment_check_requirements(experiment, context->requirements, &failure) ||
        !experiment_run(experiment, &options, &failure))
        return failed_row(status_of(failure, POINT_FAULT), failure);
    json_t *row = measured_row(experiment);
    if (!context->skip_expect && !expect_check(experiment, context->references, &options, &failure))
        json_object_update_new(row, failed_row(status_of(failure, POINT_WRONG), failure));
    else if (experiment_check_requirements(experiment, context->requirements, NULL) &&
             !failures_raise(experiment->subject.failures, &failure))
        json_object_update_new(row, failed_row(POINT_UNMET, failure));
    return row;
}

json_t *point_read(const char *path)
{
    g_autoptr(json_t) row = json_read(path, NULL);
    return *json_get_text(row, "status") ? g_steal_pointer(&row) : NULL;
}

json_t *point_find(const PointContext *context, unsigned point, char **path)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(Experiment) experiment = space_load(context->space, point, &failure);
    if (!experiment)
        return failed_row(POINT_REFUSED, failure);
    *path = journal_path(context, experiment);
    return point_read(*path);
}

json_t *point_run(const PointContext *context, unsigned point, LastPoint *last, bool *found,
                  GError **error)
{
    g_autoptr(GError) failure = NULL;
    Experiment *experiment = space_load_after(context->space, point, last, &failure);
    *found = false;
    if (!experiment)
        return failed_row(POINT_REFUSED, failure);
    g_autofree char *path = journal_path(context, experiment);
    g_autoptr(FileLock) lock = file_lock(path);
    json_t *kept = point_read(path);
    *found = kept != NULL;
    if (kept)
        return kept;
    /* Read back, so that a resumed sweep has the same digits as one that was never stopped. */
    g_autoptr(json_t) row = simulate_point(context, experiment);
    return json_write(row, path, error) ? json_read(path, error) : NULL;
}
