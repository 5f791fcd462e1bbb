#include "study/space.h"

#include "arch/keys.h"
#include "base/input.h"
#include "base/suggest.h"
#include "report/sweep.h"
#include "workloads/read/load.h"

static const char *const kind_names[] = {"workload", "arch", "param", "set", "source"};

static void axis_free(Axis *axis)
{
    g_free(axis->key);
    g_free(axis->name);
    g_strfreev(axis->values);
    g_free(axis);
}

static StudySpace *space_empty(void)
{
    StudySpace *space = g_new(StudySpace, 1);
    *space = (StudySpace){g_ptr_array_new_with_free_func((GDestroyNotify)axis_free), 1};
    return space;
}

void space_free(StudySpace *space)
{
    g_ptr_array_unref(space->axes);
    g_free(space);
}

/* Takes the values. */
static bool add_axis(StudySpace *space, AxisKind kind, const char *key, GStrv values,
                     GError **error)
{
    Axis *axis = g_new(Axis, 1);
    bool clashes = kind == AXIS_PARAM && sweep_has_column(key);
    *axis = (Axis){kind, g_strdup(key), g_strconcat(clashes ? "param." : "", key, NULL), values,
                   g_strv_length(values)};
    g_ptr_array_add(space->axes, axis);
    for (unsigned i = 0; i + 1 < space->axes->len; i++)
        if (g_str_equal(space_axis(space, i)->name, axis->name))
            return fail_input(error, "%s is given twice; list its values once, with commas", key);
    if ((uint64_t)space->points * axis->count > SPACE_MAX_POINTS)
        return fail_input(error, "there are more than %d points", SPACE_MAX_POINTS);
    space->points *= axis->count;
    return true;
}

/* The key's own spelling, if every value is one that it can have. */
static const char *check_setting(const char *name, GStrv values, GError **error)
{
    const ArchKey *key = arch_key_find(name, error);
    Arch scratch = {0};
    for (; key && *values; values++)
        if (!arch_value_parse(&scratch, key, *values, error))
            return NULL;
    return key ? key->name : NULL;
}

static bool add_assignment(StudySpace *space, AxisKind kind, const char *text, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, "=", 2);
    if (g_strv_length(parts) < 2)
        return fail_input(error, "write it as NAME=VALUE,VALUE,...");
    g_auto(GStrv) values = values_expand(parts[1], error);
    if (!values)
        return false;
    const char *key = kind == AXIS_SET ? check_setting(parts[0], values, error) : parts[0];
    return key && add_axis(space, kind, key, g_steal_pointer(&values), error);
}

static bool add_assignments(StudySpace *space, AxisKind kind, const char *const *texts,
                            GError **error)
{
    for (; texts && *texts; texts++) {
        if (!add_assignment(space, kind, *texts, error)) {
            g_prefix_error(error, "--%s %s: ", kind_names[kind], *texts);
            return false;
        }
    }
    return true;
}

static bool check_parameter(const Axis *axis, const GArray *known, GError **error)
{
    if (!parameter_find(known, axis->key)) {
        g_autofree const char **names = g_new0(const char *, known->len + 1);
        for (unsigned i = 0; i < known->len; i++)
            names[i] = g_array_index(known, Parameter, i).name;
        g_autofree char *hint = suggest_hint(axis->key, names);
        return fail_input(error, "--param: no workload has a parameter '%s'%s", axis->key, hint);
    }
    Number value;
    for (char **text = axis->values; *text; text++) {
        if (!expression_evaluate(*text, known, &value, error)) {
            g_prefix_error(error, "--param %s: ", axis->key);
            return false;
        }
    }
    return true;
}

static bool check_names(const StudySpace *space, GError **error)
{
    for (char **name = space_axis(space, AXIS_ARCH)->values; *name; name++) {
        g_autoptr(Arch) arch = arch_load(*name, NULL, error);
        if (!arch)
            return false;
    }
    g_autoptr(GPtrArray) workloads = g_ptr_array_new_with_free_func((GDestroyNotify)workload_free);
    g_autoptr(GArray) known = g_array_new(FALSE, FALSE, sizeof(Parameter));
    for (char **name = space_axis(space, AXIS_WORKLOAD)->values; *name; name++) {
        Workload *workload = workload_load_summary(*name, error);
        if (!workload)
            return false;
        g_ptr_array_add(workloads, workload);
        for (unsigned i = 0; i < workload->parameters->len; i++) {
            const Parameter *parameter = &g_array_index(workload->parameters, Parameter, i);
            if (!parameter_find(known, parameter->name))
                g_array_append_vals(known, parameter, 1);
        }
    }
    for (unsigned i = 0; i < space->axes->len; i++)
        if (space_axis(space, i)->kind == AXIS_PARAM &&
            !check_parameter(space_axis(space, i), known, error))
            return false;
    return true;
}

StudySpace *space_new(const char *const *workloads, const char *arch, const char *const *parameters,
                      const char *const *settings, GError **error)
{
    g_autoptr(StudySpace) space = space_empty();
    if (!add_axis(space, AXIS_WORKLOAD, "workload", g_strdupv((char **)workloads), error))
        return NULL;
    GStrv gpus = values_expand(arch, error);
    bool made = gpus && add_axis(space, AXIS_ARCH, "arch", gpus, error) &&
                add_assignments(space, AXIS_PARAM, parameters, error) &&
                add_assignments(space, AXIS_SET, settings, error) && check_names(space, error);
    return made ? g_steal_pointer(&space) : NULL;
}

static int by_path(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

/* A folder of submissions may have a folder for each. Hidden files are editors' and archivers'. */
static void find_sources(const char *path, unsigned depth, GPtrArray *found)
{
    g_autoptr(GDir) folder = depth ? g_dir_open(path, 0, NULL) : NULL;
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *inner = g_build_filename(path, name, NULL);
        if (*name != '.' && g_file_test(inner, G_FILE_TEST_IS_DIR))
            find_sources(inner, depth - 1, found);
        else if (*name != '.' && is_kernel_source(name))
            g_ptr_array_add(found, g_steal_pointer(&inner));
    }
}

static bool add_source(GPtrArray *sources, const char *path, GError **error)
{
    enum { DEEPEST = 3 };
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        g_ptr_array_add(found, g_strdup(path));
    find_sources(path, DEEPEST, found);
    if (!found->len)
        return fail_input(error, "--source: %s is no file, nor a folder that holds a source", path);
    g_ptr_array_sort(found, by_path);
    g_ptr_array_extend_and_steal(sources, g_steal_pointer(&found));
    return true;
}

bool space_add_sources(StudySpace *space, const char *const *texts, GError **error)
{
    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func(g_free);
    for (; *texts; texts++) {
        g_auto(GStrv) paths =
            g_strsplit(*texts, ",", g_file_test(*texts, G_FILE_TEST_EXISTS) ? 1 : -1);
        for (char **path = paths; *path; path++)
            if (!add_source(sources, *path, error))
                return false;
    }
    if (!sources->len)
        return fail_input(error, "--source needs a file or a folder");
    g_ptr_array_add(sources, NULL);
    return add_axis(space, AXIS_SOURCE, "source", g_strdupv((char **)sources->pdata), error);
}

static unsigned stride_of(const StudySpace *space, unsigned axis)
{
    unsigned stride = 1;
    while (++axis < space->axes->len)
        stride *= space_axis(space, axis)->count;
    return stride;
}

unsigned space_choice(const StudySpace *space, unsigned point, unsigned axis)
{
    return point / stride_of(space, axis) % space_axis(space, axis)->count;
}

unsigned space_move(const StudySpace *space, unsigned point, unsigned axis, unsigned choice)
{
    return point + (choice - space_choice(space, point, axis)) * stride_of(space, axis);
}

static const char *value_at(const StudySpace *space, unsigned point, unsigned axis)
{
    return space_axis(space, axis)->values[space_choice(space, point, axis)];
}

static GStrv assignments_at(const StudySpace *space, unsigned point, AxisKind kind)
{
    GStrv texts = g_new0(char *, space->axes->len + 1);
    for (unsigned i = 0, count = 0; i < space->axes->len; i++)
        if (space_axis(space, i)->kind == kind)
            texts[count++] =
                g_strconcat(space_axis(space, i)->key, "=", value_at(space, point, i), NULL);
    return texts;
}

Experiment *space_load(const StudySpace *space, unsigned point, GError **error)
{
    g_auto(GStrv) parameters = assignments_at(space, point, AXIS_PARAM);
    g_auto(GStrv) settings = assignments_at(space, point, AXIS_SET);
    ExperimentSpec spec = {.workload = value_at(space, point, AXIS_WORKLOAD),
                           .arch = value_at(space, point, AXIS_ARCH),
                           .settings = (const char *const *)settings,
                           .parameters = (const char *const *)parameters,
                           .ignore_unknown = true};
    if (space_axis(space, space->axes->len - 1)->kind == AXIS_SOURCE)
        spec.source = value_at(space, point, space->axes->len - 1);
    return experiment_load(&spec, error);
}

static bool differ_in_settings_alone(const StudySpace *space, unsigned one, unsigned other)
{
    for (unsigned axis = 0; axis < space->axes->len; axis++)
        if (space_axis(space, axis)->kind != AXIS_SET &&
            space_choice(space, one, axis) != space_choice(space, other, axis))
            return false;
    return true;
}

Experiment *space_load_after(const StudySpace *space, unsigned point, LastPoint *last,
                             GError **error)
{
    g_auto(GStrv) settings = assignments_at(space, point, AXIS_SET);
    if (!last->experiment || !differ_in_settings_alone(space, point, last->point) ||
        !experiment_change_settings(last->experiment, (const char *const *)settings)) {
        last_point_clear(last);
        last->experiment = space_load(space, point, error);
    }
    last->point = point;
    if (last->experiment)
        last->experiment->repeats = true;
    return last->experiment;
}

json_t *space_values_json(const StudySpace *space, unsigned point)
{
    json_t *json = json_object();
    for (unsigned i = 0; i < space->axes->len; i++)
        json_object_set_new(json, space_axis(space, i)->name, json_text(value_at(space, point, i)));
    return json;
}

json_t *space_to_json(const StudySpace *space)
{
    json_t *json = json_array();
    for (unsigned i = 0; i < space->axes->len; i++) {
        const Axis *axis = space_axis(space, i);
        json_t *values = json_array();
        for (char **value = axis->values; *value; value++)
            json_array_append_new(values, json_text(*value));
        json_array_append_new(json, json_pack("{ss ss ss so}", "name", axis->name, "kind",
                                              kind_names[axis->kind], "key", axis->key, "values",
                                              values));
    }
    return json;
}

StudySpace *space_from_json(const json_t *json)
{
    g_autoptr(StudySpace) space = space_empty();
    for (size_t i = 0; i < json_array_size(json); i++) {
        const json_t *axis = json_array_get(json, i), *list = json_object_get(axis, "values");
        AxisKind kind = MIN(i, AXIS_PARAM);
        for (AxisKind other = AXIS_SET; i > AXIS_ARCH && other <= AXIS_SOURCE; other++)
            if (g_str_equal(json_get_text(axis, "kind"), kind_names[other]))
                kind = other;
        GStrv values = g_new0(char *, json_array_size(list) + 1);
        for (size_t v = 0; v < json_array_size(list); v++)
            values[v] = g_strdup(json_string_value(json_array_get(list, v)));
        if (!add_axis(space, kind, json_get_text(axis, "key"), values, NULL))
            return NULL;
    }
    return space->axes->len > AXIS_ARCH && space->points ? g_steal_pointer(&space) : NULL;
}
