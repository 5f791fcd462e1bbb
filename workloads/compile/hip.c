/* A source is compiled in two steps, because the LLVM IR between them has the parameters' types,
 * and shows which kernels of a .cu file are NVIDIA's alone. */
#include "workloads/compile/hip.h"

#include "base/input.h"
#include "isa/gcn/decode/decode.h"
#include "workloads/compile/llvm_ir.h"
#include "workloads/compile/names.h"

#include <stdlib.h>

#define HIP_HEADERS "workloads/compile/amd/" /* among the embedded files */
enum { OLDEST_LLVM = 19, NEWEST_LLVM = 30 };

static bool has_file(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static const char *rocm_root(void)
{
    return g_getenv("ROCM_PATH") ?: "/opt/rocm";
}

/* The version of the clang that lies in a folder with the other tools, or 0. */
static unsigned llvm_version(const char *bin)
{
    if (!has_file(bin, "clang") || !has_file(bin, "ld.lld") || !has_file(bin, "llvm-objdump") ||
        !has_file(bin, "llvm-readelf"))
        return 0;
    for (unsigned version = NEWEST_LLVM; version >= OLDEST_LLVM; version--) {
        g_autofree char *own = g_strdup_printf("../lib/clang/%u", version);
        if (has_file(bin, own))
            return version;
    }
    return 0;
}

/* The folder of ROCm's LLVM, or else of the newest in PATH. */
static char *find_llvm(GError **error)
{
    g_autofree char *rocm = g_build_filename(rocm_root(), "llvm", "bin", NULL);
    if (llvm_version(rocm))
        return g_steal_pointer(&rocm);
    for (unsigned version = NEWEST_LLVM; version >= OLDEST_LLVM - 1; version--) {
        g_autofree char *name =
            version < OLDEST_LLVM ? g_strdup("clang") : g_strdup_printf("clang-%u", version);
        g_autofree char *found = g_find_program_in_path(name);
        g_autofree char *real = found ? realpath(found, NULL) : NULL;
        g_autofree char *bin = real ? g_path_get_dirname(real) : NULL;
        if (bin && llvm_version(bin))
            return g_steal_pointer(&bin);
    }
    fail_input(
        error,
        "AMD's machine code needs clang, lld and LLVM's tools, version %d or later, in PATH "
        "or ROCM_PATH; on Debian or Ubuntu, install clang-19 lld-19 llvm-19 rocm-device-libs",
        OLDEST_LLVM);
    return NULL;
}

bool hip_has_tools(void)
{
    g_autofree char *bin = find_llvm(NULL);
    return bin != NULL;
}

static char *find_device_libraries(const char *bin)
{
    g_autofree char *own = g_strdup_printf("%s/../lib/clang/%u", bin, llvm_version(bin));
    const char *const roots[] = {rocm_root(), own, "/usr/lib/x86_64-linux-gnu",
                                 "/usr/lib/aarch64-linux-gnu"};
    for (size_t i = 0; i < G_N_ELEMENTS(roots); i++)
        if (has_file(roots[i], "amdgcn/bitcode/ocml.bc"))
            return g_build_filename(roots[i], "amdgcn", "bitcode", NULL);
    return NULL;
}

static GPtrArray *command_of(const char *bin, const char *tool, const char *arguments)
{
    GPtrArray *command = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(command, g_build_filename(bin, tool, NULL));
    g_auto(GStrv) words = g_strsplit(arguments, " ", -1);
    for (char **word = words; *word; word++)
        g_ptr_array_add(command, g_strdup(*word));
    return command;
}

/* clang would insist on the file for gfx942, which Debian's version lacks; gfx940's serves. */
static void link_maths(GPtrArray *command, const char *folder, bool fast_math)
{
    const char *const files[] = {"ocml.bc",
                                 "oclc_daz_opt_off.bc",
                                 "oclc_correctly_rounded_sqrt_on.bc",
                                 "oclc_finite_only_off.bc",
                                 fast_math ? "oclc_unsafe_math_on.bc" : "oclc_unsafe_math_off.bc",
                                 has_file(folder, "oclc_isa_version_942.bc")
                                     ? "oclc_isa_version_942.bc"
                                     : "oclc_isa_version_940.bc"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        if (!has_file(folder, files[i]))
            continue;
        g_ptr_array_add(command, g_strdup("-Xclang"));
        g_ptr_array_add(command, g_strdup("-mlink-builtin-bitcode"));
        g_ptr_array_add(command, g_strdup("-Xclang"));
        g_ptr_array_add(command, g_build_filename(folder, files[i], NULL));
    }
}

/* nvcc's --use_fast_math keeps infinities and NaNs, and so does ours. */
static GPtrArray *front_command(const char *bin, const CompileRequest *request, bool own_headers,
                                bool is_cuda)
{
    g_autofree char *arguments = g_strdup_printf(
        "-x hip --offload-arch=" GCN_TARGET " --cuda-device-only --no-gpu-bundle-output -std=c++%u "
        "-O3%s -gline-tables-only -fdebug-compilation-dir=. %s-include %s -MD -MF workload.d "
        "-S -emit-llvm -o workload.ll workload.cu",
        request->standard ?: 17, request->fast_math ? " -ffast-math -fno-finite-math-only" : "",
        own_headers ? "-nogpuinc -nogpulib -fdeclspec -ferror-limit=5 -Wno-everything "
                      "-Wdeprecated-declarations -I. "
                    : "",
        is_cuda       ? "cuda_runtime.h"
        : own_headers ? "hip/hip_runtime.h"
                      : "hip/hip_rocm.h");
    GPtrArray *command = command_of(bin, "clang", arguments);
    g_autofree char *maths = own_headers ? find_device_libraries(bin) : NULL;
    if (maths)
        link_maths(command, maths, request->fast_math);
    if (!own_headers)
        g_ptr_array_add(command, g_strconcat("--rocm-path=", rocm_root(), NULL));
    g_ptr_array_add(command, NULL);
    return command;
}

/* Runs a tool on one file. Its answer is the file `output`, or with NULL what it prints. */
static GBytes *run_on(const char *bin, const char *tool, const char *arguments, const char *input,
                      GBytes *bytes, const char *output, GError **error)
{
    g_autoptr(GPtrArray) command = command_of(bin, tool, arguments);
    g_ptr_array_add(command, g_strdup(input));
    g_ptr_array_add(command, NULL);
    return toolkit_run(command, input, bytes, output, error);
}

static char *text_of(GBytes *bytes)
{
    return g_strndup(g_bytes_get_data(bytes, NULL) ?: "", g_bytes_get_size(bytes));
}

static bool read_object(HipModule *module, const char *bin, GBytes *file, const char *path,
                        GError **error)
{
    g_autoptr(GBytes) notes =
        run_on(bin, "llvm-readelf", "--notes", "kernel.co", file, NULL, error);
    g_autoptr(GBytes) listing =
        notes ? run_on(bin, "llvm-objdump", "-d -l", "kernel.co", file, NULL, error) : NULL;
    if (!listing)
        return false;
    g_autofree char *metadata = text_of(notes), *name = g_strconcat(path, ".s", NULL);
    g_autofree char *text = text_of(listing);
    CodeObject *object = code_object_read(file, metadata, text, name, error);
    if (!object)
        return false;
    code_object_free(module->object);
    g_free(module->listing);
    module->object = object;
    module->listing = g_steal_pointer(&text);
    return true;
}

static bool generate_code(HipModule *module, const char *bin, const char *path, GError **error)
{
    g_autoptr(GBytes) ir = g_bytes_new_static(module->ir->str, module->ir->len);
    g_autoptr(GBytes) file = run_on(bin, "clang",
                                    "--target=amdgcn-amd-amdhsa -mcpu=" GCN_TARGET
                                    " -nogpulib -O3 -Xclang -disable-llvm-passes -o kernel.co",
                                    "kernel.ll", ir, "kernel.co", error);
    return file && read_object(module, bin, file, path, error);
}

HipModule *hip_compile(const CompileRequest *request, const char *path, GError **error)
{
    g_autofree char *bin = find_llvm(error);
    if (!bin)
        return NULL;
    const bool is_cuda = !has_extension(path, ".hip");
    const bool own_headers = is_cuda || !g_str_has_prefix(bin, rocm_root()) ||
                             !has_file(rocm_root(), "include/hip/hip_runtime.h");
    g_autoptr(GPtrArray) command = front_command(bin, request, own_headers, is_cuda);
    const Compiler compiler = {command, HIP_HEADERS, ".ll", .comment = "; "};
    g_autofree char *ir = toolkit_run_compiler(&compiler, request, NULL, NULL);
    if (!ir) { /* again, for its errors with none of our warnings among them */
        g_ptr_array_insert(command, 1, g_strdup("-w"));
        g_free(toolkit_run_compiler(&compiler, request, NULL, error));
    }
    if (!ir)
        return NULL;
    if (strstr(ir, "deprecated: warpglass: 64") && strstr(ir, "deprecated: warpglass: 32")) {
        fail_input(error,
                   "%s uses warpSize, which is 64 here, together with masks of 32 lanes; use HIP's "
                   "__shfl, __ballot and their kin, or 32 in place of warpSize",
                   path);
        return NULL;
    }
    g_autoptr(HipModule) module = g_new0(HipModule, 1);
    module->tools = g_strdup_printf("clang %u for " GCN_TARGET, llvm_version(bin));
    module->ir = g_string_new(ir);
    module->refused = ir_drop_unportable(module->ir);
    return generate_code(module, bin, path, error) ? g_steal_pointer(&module) : NULL;
}

HipModule *hip_open(GBytes *given, const char *path, GError **error)
{
    bool linked;
    g_autoptr(GBytes) object = code_object_unbundle(given);
    g_autofree char *bin =
        code_object_check(object, path, &linked, error) ? find_llvm(error) : NULL;
    if (!bin)
        return NULL;
    g_autoptr(GBytes) file = linked ? g_bytes_ref(object)
                                    : run_on(bin, "ld.lld", "-shared --no-undefined -o kernel.co",
                                             "kernel.o", object, "kernel.co", error);
    if (!file)
        return NULL;
    g_autoptr(HipModule) module = g_new0(HipModule, 1);
    module->tools = g_strdup_printf("llvm-objdump %u for " GCN_TARGET, llvm_version(bin));
    return read_object(module, bin, file, path, error) ? g_steal_pointer(&module) : NULL;
}

void hip_module_free(HipModule *module)
{
    if (!module)
        return;
    code_object_free(module->object);
    g_free(module->listing);
    g_free(module->tools);
    if (module->ir)
        g_string_free(module->ir, true);
    g_clear_pointer(&module->refused, g_hash_table_unref);
    g_free(module);
}

bool hip_cap_registers(HipModule *module, GHashTable *caps, const char *path, GError **error)
{
    if (!module->ir)
        return fail_input(error, "%s is already compiled, so max_registers cannot change it", path);
    ir_keep_kernels(module->ir, caps);
    GHashTableIter each;
    void *name, *cap;
    for (g_hash_table_iter_init(&each, caps); g_hash_table_iter_next(&each, &name, &cap);)
        if (cap)
            ir_cap_registers(module->ir, name, GPOINTER_TO_UINT(cap));
    g_autofree char *bin = find_llvm(error);
    return bin && generate_code(module, bin, path, error);
}

static bool is_identifier(const char *name)
{
    return g_regex_match_simple("^([a-zA-Z][\\w$]*|[_$][\\w$]+)$", name, 0, 0);
}

/* With the largest alignment that fits its place and size, which leaves it where it is. */
static void declare_parameter(GString *ptx, const GcnArgument *argument, Type type, bool typed)
{
    const uint32_t size = argument->size,
                   align = 1U << __builtin_ctz(argument->offset | size | 256);
    if (type_bits(type) == 8 * size)
        g_string_append_printf(ptx, ".param .%s p%u", type_name(type), argument->offset);
    else if (!typed && size <= 8 && align == size)
        g_string_append_printf(ptx, ".param .b%u p%u", 8 * size, argument->offset);
    else
        g_string_append_printf(ptx, ".param .align %u .b8 p%u[%u]", align, argument->offset, size);
}

static void declare_kernel(GString *ptx, const HipModule *module, const GcnKernel *kernel)
{
    const Dim3 block = kernel->required_block;
    g_string_append_printf(ptx, ".visible .entry %s(", kernel->name);
    for (unsigned i = 0; i < kernel->arguments->len; i++) {
        const GcnArgument *argument = &g_array_index(kernel->arguments, GcnArgument, i);
        if (!argument_is_hidden(argument))
            declare_parameter(g_string_append(ptx, i ? ", " : ""), argument,
                              module->ir ? ir_parameter_type(module->ir->str, kernel->name, i)
                                         : TYPE_NONE,
                              module->ir != NULL);
    }
    if (block.x)
        g_string_append_printf(ptx, ") .reqntid %u, %u, %u { trap; }\n", block.x, block.y, block.z);
    else
        g_string_append_printf(ptx, ") .maxntid %u { trap; }\n", MAX(kernel->max_threads, 1));
}

char *hip_declarations(const HipModule *module)
{
    const CodeObject *object = module->object;
    GString *ptx = g_string_new(".version 8.0 .target sm_80 .address_size 64\n");
    for (unsigned i = 0; i < object->kernels->len; i++)
        if (is_identifier(g_array_index(object->kernels, GcnKernel, i).name))
            declare_kernel(ptx, module, &g_array_index(object->kernels, GcnKernel, i));
    for (unsigned i = 0; i < object->variables->len; i++) {
        const GcnSymbol *symbol = &g_array_index(object->variables, GcnSymbol, i);
        if (symbol->size && is_identifier(symbol->name) &&
            !g_str_has_prefix(symbol->name, "__hip_") &&
            code_object_variable(object, symbol->name) == symbol)
            g_string_append_printf(ptx, ".global .b8 %s[%" G_GUINT64_FORMAT "];\n", symbol->name,
                                   symbol->size);
    }
    return g_string_free(ptx, FALSE);
}

PtxModule *hip_declare(const HipModule *module, const char *path, GError **error)
{
    g_autofree char *ptx = hip_declarations(module);
    return ptx_parse(ptx, strlen(ptx), path, error);
}

Code *hip_kernel(const HipModule *module, const char *name, uint64_t load_address, GError **error)
{
    const char *reason = module->refused ? g_hash_table_lookup(module->refused, name) : NULL;
    const GcnKernel *kernel = code_object_kernel(module->object, name);
    if (reason || !kernel) {
        g_autofree char *readable = readable_name(name);
        fail_input(error, "%s has no code for " GCN_TARGET ": %s", readable,
                   reason ?: "there is no such kernel");
        return NULL;
    }
    Code *code = gcn_decode(module->object, kernel, load_address, error);
    if (code)
        code->note = code_keep_text(code, module->tools);
    return code;
}
