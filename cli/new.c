#include "base/input.h"
#include "base/output.h"
#include "base/path.h"
#include "cli/command.h"
#include "cli/flags.h"
#include "cli/process.h"
#include "workloads/starter/starter.h"

/* The source's path as seen from the workload's folder: its bare name if they share one. */
static char *reference_to(const char *source, const char *output)
{
    g_autofree char *whole = path_absolute(source);
    g_autofree char *place = path_absolute(output);
    g_autofree char *folder = g_path_get_dirname(place);
    const size_t length = strlen(folder);
    return g_strdup(g_str_has_prefix(whole, folder) && whole[length] == '/' ? whole + length + 1
                                                                            : whole);
}

static bool has_main(const char *source)
{
    g_autofree char *text =
        has_extension(source, ".cu") ? input_read(source, G_MAXSSIZE, NULL, NULL) : NULL;
    return text && g_regex_match_simple("^[^/\\n]*\\bmain\\s*\\(", text,
                                        G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}

/* Runs the program up to the kernel's first launch, and returns that. */
static json_t *observe_launch(const StarterRequest *request, const char *arch, GStrv words,
                              GError **error)
{
    g_autofree char *kernel = request->kernel ? starter_find_kernel(request, error) : NULL;
    if (request->kernel && !kernel)
        return NULL;
    const CompileRequest source = {request->source, "", request->include_folders,
                                   .target = request->target};
    const Plan plan = {.arch = (char *)arch,
                       .mode = MODE_FUNCTIONAL,
                       .threads = 1,
                       .kernel = kernel,
                       .first = 1,
                       .wants_launch = true};
    g_autofree char *program = process_compile(&source, error);
    int status;
    g_autoptr(TemporaryFolder) folder =
        program ? process_run(program, words, &plan, STREAMS_NONE, &status, error) : NULL;
    g_autofree char *path = folder ? g_build_filename(folder->path, LAUNCH_FILE, NULL) : NULL;
    json_t *launch = path ? json_read(path, NULL) : NULL;
    if (path && !launch)
        fail_input(error, "the program ended before it launched %s; give its arguments after --",
                   request->kernel ?: "a kernel");
    return launch;
}

static char *write_text(StarterRequest request, const char *arch, GStrv words, GError **error)
{
    if (words[1] && !has_main(request.source)) {
        fail_input(error, "too many arguments: %s has no main to take them", request.source);
        return NULL;
    }
    g_autoptr(GError) unseen = NULL;
    g_autoptr(json_t) launch =
        has_main(request.source) ? observe_launch(&request, arch, words, &unseen) : NULL;
    request.launch = launch;
    char *text = starter_write(&request, error);
    if (text && unseen)
        fprintf(stderr, "warpglass: the sizes are placeholders: %s\n", unseen->message);
    return text;
}

static bool run(int argc, char **argv, GError **error)
{
    g_autoptr(SimFlags) common = sim_flags_new();
    g_autofree char *kernel = NULL, *output = NULL;
    const GOptionEntry entries[] = {
        {"kernel", 0, 0, G_OPTION_ARG_FILENAME, &kernel,
         "The kernel, with a template's arguments (default: the first)", "NAME"},
        {"output", 0, 0, G_OPTION_ARG_FILENAME, &output,
         "Where to write (default: beside the source, as .yaml)", "FILE|-"},
        common->target_entries[0],
        common->include_entries[0],
        {0}};
    g_auto(GStrv) names = command_parse(&new_command, (const GOptionEntry *[]){entries, NULL}, argc,
                                        argv, 1, UINT_MAX, error);
    if (!names || !sim_flags_resolve_folders(common, error))
        return false;
    const char *source = names[0];
    if (!has_extension(source, ".cu") && !has_extension(source, ".ptx") &&
        !has_extension(source, ".cubin") && !has_extension(source, ".hip"))
        return fail_input(error, "%s is not a .cu, .hip, .ptx or .cubin file", source);
    if (!output)
        output = g_strdup_printf("%.*s.yaml", (int)(strrchr(source, '.') - source), source);
    const bool is_file = !output_is_stream(output);
    if (is_file && g_file_test(output, G_FILE_TEST_EXISTS))
        return fail_input(error, "%s exists already; choose another name with --output", output);
    g_autoptr(Arch) arch = arch_load(sim_flags_spec(common, NULL).arch, NULL, error);
    if (!arch)
        return false;
    g_autofree char *reference = reference_to(source, is_file ? output : "-");
    g_auto(GStrv) folders = g_new0(char *, g_strv_length(common->include_folders) + 1);
    for (unsigned i = 0; common->include_folders[i]; i++)
        folders[i] = reference_to(common->include_folders[i], is_file ? output : "-");
    const StarterRequest request = {source,
                                    reference,
                                    kernel,
                                    arch->isa_version,
                                    (const char *const *)common->include_folders,
                                    (const char *const *)folders,
                                    NULL};
    g_autofree char *text = write_text(request, sim_flags_spec(common, NULL).arch, names, error);
    if (!text || !output_write(output, text, strlen(text), error))
        return false;
    if (is_file)
        printf("Wrote %s. Check its sizes and data, then give it to 'warpglass run%s'.\n", output,
               has_extension(source, ".hip") ? " --arch mi300a" : "");
    return true;
}

const Command new_command = {
    .name = "new",
    .arguments = "KERNEL.cu|KERNEL.hip|KERNEL.ptx|KERNEL.cubin [-- ARGUMENT...]",
    .summary = "Write a workload file for a kernel, ready to edit",
    .example = "warpglass new saxpy.cu\n"
               "warpglass new gemm.cu --kernel 'gemm<float, 32>' --output small.yaml",
    .run = run,
};
