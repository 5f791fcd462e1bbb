#include "workloads/read/load.h"

#include "base/embedded.h"
#include "base/input.h"
#include "base/suggest.h"
#include "workloads/read/reader.h"
#include "workloads/read/shipped.h"

GStrv workload_bundled_names(void)
{
    return embedded_names(BUNDLED_FOLDER, ".yaml");
}

static char *read_text(Workload *workload, const char *name, size_t *length, GError **error)
{
    if (has_extension(name, ".cu") || has_extension(name, ".ptx") ||
        has_extension(name, ".cubin") || is_amd_source(name)) {
        fail_input(error,
                   "%s is a source; name it under 'source:' in a workload file, with its "
                   "buffers and launches ('warpglass new' writes one)",
                   name);
        return NULL;
    }
    bool exists = g_file_test(name, G_FILE_TEST_EXISTS);
    bool is_word = !strpbrk(name, "/.");
    g_autofree char *lower = g_ascii_strdown(name, -1);
    g_autofree char *path = g_strconcat(BUNDLED_FOLDER, lower, ".yaml", NULL);
    /* A program or a folder that happens to have a bundled workload's name does not hide it. */
    const EmbeddedFile *file = embedded_find(path);
    workload->bundled = file != NULL;
    workload->path = g_strdup(file ? path : name);
    if (file) {
        *length = file->length;
        return g_strdup(file->text);
    }
    if (exists || !is_word)
        return input_read(name, YAML_MAX_BYTES, length, error);
    g_auto(GStrv) names = workload_bundled_names();
    const char *nearest = suggest_nearest(name, (const char *const *)names);
    fail_input(error, "'%s' is neither a file nor a bundled workload; %s '%s'%s", name,
               nearest ? "did you mean" : "see", nearest ? nearest : "warpglass list",
               nearest ? "?" : "");
    return NULL;
}

static char *take_text(Workload *workload, const char *name, const char *text, size_t *length)
{
    workload->bundled = true;
    workload->path = g_strdup(name);
    *length = strlen(text);
    return g_strdup(text);
}

static YamlTree *read_tree(Workload *workload, const char *name, const char *given, GError **error)
{
    size_t length = 0;
    g_autofree char *text = given ? take_text(workload, name, given, &length)
                                  : read_text(workload, name, &length, error);
    if (!text)
        return NULL;
    g_autofree char *sha256 =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, (guchar *)text, length);
    add_input(workload, workload->path, sha256);
    return yaml_tree_parse(workload->path, text, length, error);
}

/* The value in the last NAME=VALUE for this name, or NULL. */
static const char *find_override(const char *const *overrides, const char *name)
{
    const char *value = NULL;
    for (; overrides && *overrides; overrides++)
        if (g_str_has_prefix(*overrides, name) && (*overrides)[strlen(name)] == '=')
            value = *overrides + strlen(name) + 1;
    return value;
}

static bool check_overrides(Reader *reader, const YamlNode *section)
{
    unsigned count = section ? section->count : 0;
    g_autofree const char **names = g_new0(const char *, count + 1);
    for (unsigned i = 0; i < count; i++)
        names[i] = section->keys[i]->text;
    for (const char *const *text = reader->options->parameters; text && *text; text++) {
        g_autofree char *name = g_strndup(*text, strcspn(*text, "="));
        if (!strchr(*text, '='))
            return fail_input(reader->error, "--param %s: write it as NAME=VALUE", *text);
        if (reader->options->ignore_unknown || g_strv_contains(names, name))
            continue;
        g_autofree char *hint = suggest_hint(name, names);
        return fail_input(reader->error, "--param %s: %s has no parameter '%s'%s", *text,
                          reader->workload->name, name, hint);
    }
    return true;
}

/* Each parameter may use those before it, and so follows when they are overridden. */
static bool read_parameters(Reader *reader, const YamlNode *section)
{
    if ((section && !check_section(reader, section, "params")) || !check_overrides(reader, section))
        return false;
    GArray *parameters = reader->workload->parameters;
    for (unsigned i = 0; section && i < section->count; i++) {
        const char *name = section->keys[i]->text;
        const char *override = find_override(reader->options->parameters, name);
        Parameter parameter;
        if (override &&
            !expression_evaluate(override, parameters, &parameter.value, reader->error)) {
            g_prefix_error(reader->error, "--param %s: ", name);
            return false;
        }
        if (!override && !read_number(reader, section->items[i], name, &parameter.value))
            return false;
        parameter.name = g_strdup(name);
        g_array_append_val(parameters, parameter);
    }
    return true;
}

static char *name_from_path(const char *path)
{
    char *name = g_filename_display_basename(path);
    char *dot = strrchr(name, '.');
    if (dot && dot != name)
        *dot = '\0';
    return name;
}

/* A section with nothing under it is as good as absent. */
static const YamlNode *section_of(const YamlNode *root, const char *key)
{
    const YamlNode *node = yaml_get(root, key);
    return node && g_strcmp0(node->text, "") != 0 ? node : NULL;
}

static bool read_summary(Reader *reader, const YamlNode *root)
{
    static const char *const keys[] = {
        "format",          "name",    "description", "source",    "params",
        "defines",         "include", "std",         "fast_math", "relaxed_constexpr",
        "extended_lambda", "buffers", "tensor_maps", "launches",  "expect",
        "require",         NULL};
    const YamlNode *name = section_of(root, "name"), *about = section_of(root, "description");
    if (!yaml_check_format(root, WORKLOAD_FORMAT, reader->error) ||
        !yaml_check_keys(root, keys, "a workload", reader->error) ||
        (name && !yaml_expect(name, YAML_SCALAR, "name", reader->error)) ||
        (about && !yaml_expect(about, YAML_SCALAR, "description", reader->error)))
        return false;
    Workload *workload = reader->workload;
    workload->name = name ? g_strdup(name->text) : name_from_path(workload->path);
    workload->description = g_strchomp(g_strdup(about ? about->text : ""));
    return read_parameters(reader, section_of(root, "params"));
}

static bool read_requirements(Reader *reader, const YamlNode *list)
{
    const bool is_list = list->kind == YAML_LIST;
    const unsigned count = is_list ? list->count : 1;
    GStrv claims = reader->workload->requirements = g_new0(char *, count + 1);
    for (unsigned i = 0; i < count; i++) {
        const YamlNode *claim = is_list ? list->items[i] : list;
        if (!yaml_expect(claim, YAML_SCALAR, "a requirement", reader->error))
            return false;
        claims[i] = g_strdup(claim->text);
    }
    return true;
}

static bool read_work(Reader *reader, const YamlNode *root)
{
    const YamlNode *launches = yaml_require(root, "launches", "a workload", reader->error);
    const YamlNode *buffers = section_of(root, "buffers"), *maps = section_of(root, "tensor_maps");
    const YamlNode *expect = section_of(root, "expect");
    const YamlNode *require = section_of(root, "require");
    if (!launches || (require && !read_requirements(reader, require)))
        return false;
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    const YamlNode kernels = kernel_entries(launches, items);
    if (!read_launch_names(reader, &kernels) || !read_source(reader, root, &kernels))
        return false;
    shipped_retarget(reader->workload, reader->options->target);
    return (!buffers || read_buffers(reader, buffers)) &&
           (!maps || read_tensor_maps(reader, maps)) && read_launches(reader, &kernels) &&
           read_steps(reader, launches) && (!expect || read_expectations(reader, expect));
}

static Workload *load(const char *name, const WorkloadOptions *options, bool whole, GError **error)
{
    g_autoptr(Workload) workload = workload_new();
    g_autoptr(YamlTree) tree = read_tree(workload, name, options->text, error);
    Reader reader = {workload, options, error};
    if (!tree || !read_summary(&reader, tree->root) || (whole && !read_work(&reader, tree->root)))
        return NULL;
    return g_steal_pointer(&workload);
}

Workload *workload_load(const char *name, const WorkloadOptions *options, GError **error)
{
    return load(name, options, true, error);
}

Workload *workload_load_summary(const char *name, GError **error)
{
    return load(name, &(WorkloadOptions){0}, false, error);
}

char *workload_source_text(const Workload *workload, const char *path)
{
    if (workload->hip && g_str_equal(path, workload->hip->object->path))
        return g_strdup(workload->hip->listing);
    if (workload->ptx && g_str_equal(path, workload->module->path))
        return g_strdup(workload->ptx);
    /* PTX from another machine names its source by a path that means nothing here. */
    g_autofree char *base = g_path_get_basename(path);
    g_autofree char *as_named = path_beside(workload->source_path, path);
    g_autofree char *beside = path_beside(workload->source_path, base);
    char *text = read_source_text(workload, as_named);
    return text ? text : read_source_text(workload, beside);
}
