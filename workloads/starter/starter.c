#include "workloads/starter/starter.h"

#include "base/floats.h"
#include "base/input.h"
#include "base/json.h"
#include "isa/sass/cubin.h"
#include "workloads/compile/hip.h"
#include "workloads/compile/names.h"
#include "workloads/compile/toolkit.h"
#include "workloads/starter/signature.h"

/* With these, a kernel on a square matrix of the given side stays inside its buffers. */
enum { SIDE = 256, ELEMENTS = 4 * SIDE * SIDE, TILE = 16, SHARED_GUESS = 16384 };
enum { LARGEST_BLOCK = 1024 };

typedef struct {
    const PtxFunction *kernel;
    const char *ptx;
    json_t *triton; /* its metadata, or NULL */
    GArray *arguments;
    GString *params, *buffers, *args, *notes;
    GHashTable *names;      /* those in use */
    const json_t *launch;   /* the program's own, or NULL */
    json_t *shared_buffers; /* the name given to each of its buffers so far, by address */
    const char *output;     /* the buffer that the kernel most likely writes, or NULL */
} Starter;

static char *sibling_path(const char *path, const char *extension)
{
    return g_strdup_printf("%.*s%s", (int)(strrchr(path, '.') - path), path, extension);
}

static char *read_sibling(const char *path, const char *extension)
{
    g_autofree char *sibling = sibling_path(path, extension);
    return input_read(sibling, PTX_MAX_BYTES, NULL, NULL);
}

static char *describe_cubin(const char *path, GError **error)
{
    size_t size;
    char *bytes = input_read(path, CUBIN_MAX_BYTES, &size, error);
    g_autoptr(GBytes) file = bytes ? g_bytes_new_take(bytes, size) : NULL;
    g_autoptr(Cubin) cubin = file ? cubin_read(file, path, error) : NULL;
    return cubin ? cubin_declarations(cubin) : NULL;
}

static char *describe_hip(const CompileRequest *request, GError **error)
{
    g_autoptr(HipModule) module = hip_compile(request, request->path, error);
    return module ? hip_declarations(module) : NULL;
}

/* `lenient` says whether nvcc needed relaxed constexpr and extended lambdas, as libraries do. */
static char *read_ptx(const StarterRequest *request, bool *lenient, GError **error)
{
    if (has_extension(request->source, ".cubin"))
        return describe_cubin(request->source, error);
    g_autofree char *text = input_read(request->source, PTX_MAX_BYTES, NULL, error);
    if (!text || has_extension(request->source, ".ptx"))
        return g_steal_pointer(&text);
    const bool is_template = request->kernel && g_str_has_suffix(request->kernel, ">");
    g_autofree char *name = is_template ? resolve_template(request->kernel, NULL, error) : NULL;
    if (is_template && !name)
        return NULL;
    for (*lenient = request->include_folders[0] != NULL;; *lenient = true) {
        g_autofree char *cached = NULL;
        g_autoptr(GError) failure = NULL;
        const CompileRequest compile = {.path = request->source,
                                        .before = "",
                                        .templates = (const char *const[]){name, NULL},
                                        .include_folders = request->include_folders,
                                        .target = request->target,
                                        .relaxed_constexpr = *lenient,
                                        .extended_lambda = *lenient};
        if (has_extension(request->source, ".hip"))
            return describe_hip(&compile, error);
        char *ptx = toolkit_compile(&compile, &cached, &failure);
        if (ptx)
            return ptx;
        if (*lenient || !g_regex_match_simple("relaxed-constexpr|extended-lambda", failure->message,
                                              G_REGEX_RAW, 0)) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return NULL;
        }
    }
}

static bool read_metadata(const StarterRequest *request, json_t **triton, GError **error)
{
    g_autofree char *path = sibling_path(request->source, ".json");
    if (has_extension(request->source, ".cu") || !g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    g_autoptr(json_t) json = json_read(path, error);
    if (json_is_integer(json_object_get(json, "num_warps")))
        *triton = json_incref(json);
    return json != NULL;
}

static unsigned triton_count(const Starter *starter, const char *key)
{
    return CLAMP(json_integer_value(json_object_get(starter->triton, key)), 0, G_MAXINT32);
}

/* In quotes, unless YAML would read it the same without. */
static void append_text(GString *text, const char *value)
{
    g_autoptr(json_t) json = json_text(value);
    g_autofree char *quoted = json_line(json);
    const bool plain = g_regex_match_simple("^[\\w./][\\w./<>-]*$", value, G_REGEX_RAW, 0);
    g_string_append(text, plain ? value : quoted);
}

static const char *claim_name(Starter *starter, const char *wanted)
{
    GString *name = g_string_new(wanted);
    while (g_hash_table_contains(starter->names, name->str))
        g_string_append_c(name, '_');
    char *claimed = g_string_free(name, FALSE);
    g_hash_table_add(starter->names, claimed);
    return claimed;
}

static json_int_t whole(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static const char *declare_buffer(Starter *starter, const Argument *argument, const char *count)
{
    const char *name = claim_name(starter, argument->name);
    g_string_append_printf(starter->buffers, "  %s: {type: %s, count: %s%s}%s\n", name,
                           type_name(argument->type), count,
                           type_kind(argument->type) == 'f' ? ", init: random" : "",
                           argument->guessed ? " # the type is a guess" : "");
    if (!starter->output || !argument->is_const)
        starter->output = name;
    return name;
}

/* `seen` is what the program passed. Arguments that point into one buffer there do so here. */
static void add_buffer(Starter *starter, const Argument *argument, const json_t *seen)
{
    if (!seen || !whole(seen, "buffer")) {
        g_string_append(starter->args, seen ? "0" : declare_buffer(starter, argument, "ELEMENTS"));
        return;
    }
    g_autofree char *address = g_strdup_printf("%lld", whole(seen, "buffer"));
    const json_int_t width = type_bits(argument->type) / 8;
    g_autofree char *count = g_strdup_printf("%lld", (whole(seen, "bytes") + width - 1) / width);
    if (!json_object_get(starter->shared_buffers, address))
        json_object_set_new(
            starter->shared_buffers, address,
            json_pack("{ss sI}", "name", declare_buffer(starter, argument, count), "width", width));
    const json_t *buffer = json_object_get(starter->shared_buffers, address);
    g_string_append(starter->args, json_get_text(buffer, "name"));
    if (whole(seen, "offset"))
        g_string_append_printf(starter->args, " + %lld",
                               whole(seen, "offset") / whole(buffer, "width"));
}

/* With the fewest digits that give the same value, and a point. */
static char *float_text(double value, bool is_double)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE], format[8];
    for (int digits = 6; digits <= 17; digits++) {
        g_snprintf(format, sizeof format, "%%.%dg", digits);
        const double read = g_ascii_strtod(g_ascii_formatd(text, sizeof text, format, value), NULL);
        if (is_double ? read == value : (float)read == (float)value)
            break;
    }
    return g_strconcat(text, strpbrk(text, ".en") ? "" : ".0", NULL);
}

static char *value_text(Type type, uint64_t bits)
{
    const unsigned spare = 64 - type_bits(type);
    const union {
        uint64_t bits;
        double wide;
        float single;
    } as = {bits};
    if (type_kind(type) == 'f')
        return float_text(type == TYPE_F64    ? as.wide
                          : type == TYPE_F32  ? as.single
                          : type == TYPE_BF16 ? bf16_to_f32((uint16_t)bits)
                                              : f16_to_f32((uint16_t)bits),
                          type == TYPE_F64);
    return type_kind(type) == 's'
               ? g_strdup_printf("%" G_GINT64_FORMAT, (int64_t)(bits << spare) >> spare)
               : g_strdup_printf("%" G_GUINT64_FORMAT, bits);
}

static void add_number(Starter *starter, const Argument *argument, const json_t *seen)
{
    const char *name = claim_name(starter, argument->name);
    g_autofree char *value = seen ? value_text(argument->type, whole(seen, "bits"))
                             : type_kind(argument->type) == 'f'
                                 ? g_strdup("1.0")
                                 : g_strdup_printf("%d", argument->ptx->size > 1 ? SIDE : 1);
    g_string_append_printf(starter->params, "  %s: %s\n", name, value);
    if (argument->ptx->is_array || type_bits(argument->type) == 16)
        g_string_append_printf(starter->args, "{%s: %s}", type_name(argument->type), name);
    else
        g_string_append(starter->args, name);
}

static void add_struct(Starter *starter, const Argument *argument)
{
    const bool words = argument->ptx->size % 4 == 0;
    g_string_append(starter->args, words ? "{u32: [0" : "{u8: [0");
    for (uint64_t i = 1; i < argument->ptx->size / (words ? 4 : 1); i++)
        g_string_append(starter->args, ", 0");
    g_string_append(starter->args, "]}");
    g_string_append_printf(starter->notes,
                           "    # %s is a struct, all zeros here. Give its fields, as in "
                           "[A, {s32: N}], or a tensor map.\n",
                           argument->name);
}

/* Triton adds a pointer to each kind of scratch memory that its metadata names. */
static GPtrArray *hidden_arguments(const Starter *starter)
{
    static const char *const kinds[] = {"global_scratch_size", "profile_scratch_size"};
    GPtrArray *keys = g_ptr_array_new();
    for (unsigned i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (json_object_get(starter->triton, kinds[i]) && keys->len < starter->arguments->len)
            g_ptr_array_add(keys, (char *)kinds[i]);
    return keys;
}

static void add_scratch(Starter *starter, const char *key)
{
    g_autofree char *wanted = g_strndup(key, strlen(key) - strlen("_size"));
    const unsigned bytes = triton_count(starter, key) * MAX(triton_count(starter, "num_ctas"), 1);
    const char *name = bytes ? claim_name(starter, wanted) : "0";
    if (bytes)
        g_string_append_printf(starter->buffers, "  %s: {type: u8, count: %u*BLOCKS}\n", name,
                               bytes);
    g_string_append(starter->args, name);
}

static void add_arguments(Starter *starter)
{
    g_autoptr(GPtrArray) hidden = hidden_arguments(starter);
    const unsigned visible = starter->arguments->len - hidden->len;
    for (unsigned i = 0; i < starter->arguments->len; i++) {
        const Argument *argument = &g_array_index(starter->arguments, Argument, i);
        const json_t *seen = json_array_get(json_object_get(starter->launch, "arguments"), i);
        g_string_append(starter->args, i ? ", " : "");
        if (i >= visible)
            add_scratch(starter, hidden->pdata[i - visible]);
        else if (argument->is_pointer)
            add_buffer(starter, argument, seen);
        else if (argument->ptx->is_array && type_kind(argument->type) == 'b')
            add_struct(starter, argument);
        else
            add_number(starter, argument, seen);
    }
    if (hidden->len)
        g_string_append_printf(starter->notes,
                               "    # Triton adds the last %u: its scratch memory.\n", hidden->len);
}

/* A variable that the source gives no value is the host's to set, and would otherwise be zeros. */
static void add_variables(Starter *starter, const PtxModule *module, const char *source)
{
    for (unsigned i = 0; i < module->variables->len; i++) {
        const PtxVariable *variable = module->variables->pdata[i];
        if (variable->initialiser || variable->is_extern || !variable->size ||
            !kernel_uses(module, starter->kernel, variable))
            continue;
        const Argument element = variable_signature(variable, source);
        g_autofree char *wanted = element.name;
        const bool fills = type_kind(element.type) == 'f' && variable->space == SPACE_CONST;
        g_string_append_printf(
            starter->buffers, "  %s: {type: %s, count: %" G_GUINT64_FORMAT "%s, symbol: ",
            claim_name(starter, wanted), type_name(element.type),
            variable->size / (type_bits(element.type) / 8), fills ? ", init: random" : "");
        append_text(starter->buffers,
                    find_variable(module, wanted, NULL) == variable ? wanted : variable->name);
        g_string_append(starter->buffers, element.guessed ? "} # the type is a guess\n" : "}\n");
    }
}

static void append_seen_shape(GString *text, const json_t *launch)
{
    static const char *const keys[] = {"grid", "block", "cluster"};
    for (unsigned i = 0; i < G_N_ELEMENTS(keys); i++) {
        int x = 1, y = 1, z = 1;
        json_unpack(json_object_get(launch, keys[i]), "[i i i]", &x, &y, &z);
        if (z > 1)
            g_string_append_printf(text, "    %s: [%d, %d, %d]\n", keys[i], x, y, z);
        else if (y > 1)
            g_string_append_printf(text, "    %s: [%d, %d]\n", keys[i], x, y);
        else if (x > 1 || !g_str_equal(keys[i], "cluster"))
            g_string_append_printf(text, "    %s: %d\n", keys[i], x);
    }
    if (whole(launch, "shared"))
        g_string_append_printf(text, "    shared: %lld\n", whole(launch, "shared"));
}

static void append_shape(GString *text, const Starter *starter)
{
    const PtxFunction *kernel = starter->kernel;
    const Dim3 cluster = kernel->required_cluster;
    const Dim3 bound = kernel->required_block.x ? kernel->required_block : kernel->max_block;
    const unsigned threads = MAX(bound.x, 1) * MAX(bound.y, 1) * MAX(bound.z, 1);
    /* AMD's compiler gives every kernel the largest bound. */
    const bool is_bounded = kernel->required_block.x || (bound.x && threads < LARGEST_BLOCK);
    if (cluster.x)
        g_string_append_printf(text, "    grid: [BLOCKS*%u, %u, %u]\n", cluster.x,
                               MAX(cluster.y, 1), MAX(cluster.z, 1));
    else
        g_string_append_printf(text, "    grid: %s\n",
                               kernel_reads(kernel, "%ctaid", "y") ? "[BLOCKS, 1]" : "BLOCKS");
    if (kernel->required_block.y > 1 || kernel->required_block.z > 1)
        g_string_append_printf(text, "    block: [%u, %u, %u]\n", bound.x, MAX(bound.y, 1),
                               MAX(bound.z, 1));
    else if (starter->triton && !bound.x)
        g_string_append_printf(text, "    block: 32*%u\n", triton_count(starter, "num_warps"));
    else if (!kernel->required_block.x && kernel_reads(kernel, "%tid", "y"))
        g_string_append_printf(text, "    block: [%d, %u]\n", TILE,
                               bound.x ? MAX(threads / TILE, 1) : TILE);
    else
        g_string_append_printf(text, "    block: %u\n", is_bounded ? threads : SIDE);
    if (starter->triton)
        g_string_append_printf(text, "    shared: %u\n", triton_count(starter, "shared"));
    else if (g_regex_match_simple("\\.extern\\s+\\.shared", starter->ptx, G_REGEX_RAW, 0))
        g_string_append_printf(text, "    shared: %d # dynamic, in bytes: a guess\n", SHARED_GUESS);
}

/* The C++ name, unless that is ambiguous. */
static char *kernel_name(const PtxModule *module, const PtxFunction *kernel)
{
    g_autofree char *name = readable_name(kernel->name);
    g_autofree char *resolved = resolve_template(name, NULL, NULL);
    const bool finds = resolved && find_kernel(module, resolved, NULL) == kernel;
    return g_strdup(finds ? name : kernel->name);
}

static void append_source(GString *text, const StarterRequest *request, bool lenient)
{
    g_string_append(text, "source: ");
    append_text(text, request->reference);
    for (unsigned i = 0; request->include_references[i]; i++) {
        g_string_append(text, i ? "\n  - " : "\ninclude:\n  - ");
        append_text(text, request->include_references[i]);
    }
    g_string_append(text, lenient ? "\nrelaxed_constexpr: true\nextended_lambda: true\n" : "\n");
}

static char *assemble(const Starter *starter, const StarterRequest *request,
                      const PtxModule *module, bool lenient)
{
    GString *text = g_string_new(
        starter->launch ? "# The sizes and numbers are those of the program's first launch. The "
                          "buffers' contents are placeholders.\n"
                        : "# The sizes and values here are placeholders: set your own.\n");
    append_source(text, request, lenient);
    if (!starter->launch)
        g_string_append_printf(text, "params:\n  BLOCKS: 1\n  ELEMENTS: %d\n", ELEMENTS);
    else if (starter->params->len)
        g_string_append(text, "params:\n");
    g_string_append_printf(text, "%s%s%slaunches:\n  - kernel: ", starter->params->str,
                           starter->buffers->len ? "buffers:\n" : "", starter->buffers->str);
    g_autofree char *name = kernel_name(module, starter->kernel);
    append_text(text, name);
    if (!request->kernel && module->kernels->len > 1)
        g_string_append_printf(text, " # one of %u: 'new --kernel NAME' takes another",
                               module->kernels->len);
    g_string_append_c(text, '\n');
    if (starter->launch)
        append_seen_shape(text, starter->launch);
    else
        append_shape(text, starter);
    g_string_append_printf(text, "    args: [%s]\n%s", starter->args->str, starter->notes->str);
    if (starter->output)
        g_string_append_printf(text,
                               "# To check the output, save a right one with 'run --dump "
                               "%s=expected.npy', and uncomment:\n"
                               "#expect:\n#  %s: {file: expected.npy}\n",
                               starter->output, starter->output);
    return g_string_free(text, FALSE);
}

static const PtxFunction *choose_kernel(const StarterRequest *request, const PtxModule *module,
                                        GError **error)
{
    for (unsigned i = 0; request->launch && i < module->kernels->len; i++) {
        const PtxFunction *kernel = module->kernels->pdata[i];
        g_autofree char *name = demangle(kernel->name);
        if (g_str_equal(name, json_get_text(request->launch, "kernel")))
            return kernel;
    }
    if (request->launch) {
        fail_input(error, "the program first launches %s, which is not in %s; choose with --kernel",
                   json_get_text(request->launch, "kernel"), request->source);
        return NULL;
    }
    if (request->kernel)
        return find_kernel(module, request->kernel, error);
    if (module->kernels->len)
        return module->kernels->pdata[0];
    fail_input(error,
               "%s has no kernel; if yours is a template, give its arguments, as in "
               "--kernel 'gemm<float, 32>'",
               request->source);
    return NULL;
}

char *starter_find_kernel(const StarterRequest *request, GError **error)
{
    bool lenient;
    g_autofree char *ptx = read_ptx(request, &lenient, error);
    g_autoptr(PtxModule) module = ptx ? ptx_parse(ptx, strlen(ptx), request->source, error) : NULL;
    const PtxFunction *kernel = module ? choose_kernel(request, module, error) : NULL;
    return kernel ? demangle(kernel->name) : NULL;
}

char *starter_write(const StarterRequest *request, GError **error)
{
    static const char *const reserved[] = {"BLOCKS", "ELEMENTS", "inf", "nan", "estimate"};
    bool lenient = false;
    g_autofree char *ptx = read_ptx(request, &lenient, error);
    g_autoptr(PtxModule) module = ptx ? ptx_parse(ptx, strlen(ptx), request->source, error) : NULL;
    const PtxFunction *kernel = module ? choose_kernel(request, module, error) : NULL;
    g_autoptr(json_t) triton = NULL;
    if (!kernel || !read_metadata(request, &triton, error))
        return NULL;
    const bool is_hip = has_extension(request->source, ".hip");
    g_autofree char *source = read_sibling(request->source, is_hip ? ".hip" : ".cu");
    g_autofree char *ttir = read_sibling(request->source, ".ttir");
    g_autoptr(GArray) arguments = signature_of(kernel, ptx, source, ttir);
    g_autoptr(GString) params = g_string_new(NULL), buffers = g_string_new(NULL);
    g_autoptr(GString) args = g_string_new(NULL), notes = g_string_new(NULL);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(json_t) shared_buffers = json_object();
    Starter starter = {kernel, ptx,   triton, arguments,       params,         buffers,
                       args,   notes, names,  request->launch, shared_buffers, NULL};
    for (unsigned i = 0; i < G_N_ELEMENTS(reserved); i++)
        claim_name(&starter, reserved[i]);
    add_arguments(&starter);
    add_variables(&starter, module, source);
    return assemble(&starter, request, module, lenient && !is_hip);
}
