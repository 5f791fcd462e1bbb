#include "tests/isa/gcn/harness.h"
#include "tests/workloads/loading.h"
#include "workloads/compile/toolkit.h"

#include <criterion/criterion.h>

#define SCALE \
    PTX_START ".entry _Z5scalePK6__halfPimf4Pair(.param .u64 a, .param .u64 b, .param .u64 c,\n" \
              "    .param .f32 d, .param .align 4 .b8 e[8]) { ret; }\n"

/* Writes the workload, checks that it runs, and returns its text. */
static const char *start(Scratch *scratch, const char *arguments, const char *written)
{
    g_autoptr(Outcome) made = run_warpglass(scratch, "new %s", arguments);
    assert_outcome(made, 0, "Wrote");
    g_autoptr(Outcome) ran = run_warpglass(scratch, "run '%s' --mode functional", written);
    assert_outcome(ran, 0, "Kernel");
    return scratch_read(scratch, written, NULL);
}

static void assert_has(const char *text, const char *part)
{
    cr_assert(strstr(text, part), "no '%s' in:\n%s", part, text);
}

Test(starter, reads_types_from_a_mangled_name)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "a: b.ptx", SCALE);
    const char *text = start(scratch, "'a: b.ptx'", "a: b.yaml");
    assert_has(text, "arg0: {type: f16,");
    assert_has(text, "arg1: {type: s32,");
    assert_has(text, "arg2: 256\n  arg3: 1.0\n");
    assert_has(text, "{u32: [0, 0]}");
    g_autoptr(Outcome) again = run_warpglass(scratch, "new 'a: b.ptx'");
    assert_outcome(again, 2, "exists already");
}

Test(starter, gives_a_buffer_to_each_variable_that_the_host_must_set)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "k.cu",
                  "__constant__ float taps[3], unused[2];\n__device__ int given = 1;");
    scratch_write(scratch, "k.ptx",
                  PTX_START ".const .align 4 .b8 taps[12];\n.const .align 4 .b8 unused[8];\n"
                            ".global .u32 given = 1;\n.entry k() { .reg .b32 %r;\n"
                            "ld.const.b32 %r, [taps+4]; st.global.b32 [given], %r; ret; }\n");
    const char *text = start(scratch, "k.ptx", "k.yaml");
    assert_has(text,
               "buffers:\n  taps: {type: f32, count: 3, init: random, symbol: taps}\nlaunches");
}

Test(starter, reads_names_from_the_source_beside_the_ptx)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(
        scratch, "k.cu",
        "// __global__ void scale(int no)\n"
        "__global__ void __launch_bounds__(64) scale(const __half *__restrict__ in, /* , */\n"
        "    int out[], size_t, float by = 2, Pair pair = {}) {}\n");
    scratch_write(scratch, "k.ptx", SCALE);
    scratch_write(scratch, "work/other", "");
    assert_has(start(scratch, "k.ptx --output work/w.yaml", "work/w.yaml"),
               "[in, out, arg2, by, {");
}

Test(starter, reads_tritons_metadata)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "add.ptx",
                  PTX_START ".entry add(.param .u64 .ptr .global .align 1 p0, .param .u64 p1,\n"
                            "    .param .u64 .ptr .global .align 1 p2,\n"
                            "    .param .u64 .ptr .global .align 1 p3) { ret; }\n");
    scratch_write(scratch, "add.json",
                  "{\"num_warps\": 8, \"shared\": 4096, \"global_scratch_size\": 128, "
                  "\"profile_scratch_size\": 0}");
    scratch_write(scratch, "add.ttir",
                  "tt.func public @add(%x: !tt.ptr<bf16> {tt.divisibility = 16 : i32} "
                  "loc(\"x\"(#loc)), %n: i64 loc(\"n\"(#loc))) attributes {noinline = false} {");
    const char *text = start(scratch, "add.ptx", "add.yaml");
    assert_has(text, "x: {type: bf16,");
    assert_has(text, "global_scratch: {type: u8, count: 128*BLOCKS}");
    assert_has(text, "block: 32*8\n    shared: 4096\n    args: [x, n, global_scratch, 0]");
}

Test(starter, instantiates_a_template)
{
    g_autofree char *clang = g_find_program_in_path("clang");
    if (!clang && !toolkit_has_nvcc())
        cr_skip_test("no compiler for CUDA is installed");
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "k.cu",
                  "template <typename T, int N> __global__ void fill(T *out, int n)\n"
                  "{ out[threadIdx.y * n + threadIdx.x] = N; }\n");
    const char *text = start(scratch, "k.cu --kernel 'fill<double, 3>'", "k.yaml");
    assert_has(text, "out: {type: f64,");
    assert_has(text, "block: [16, 16]");
}

Test(starter, starts_from_a_hip_source, .init = require_llvm)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "k.hip",
                  "#include <hip/hip_runtime.h>\n"
                  "__global__ void fill(double *out, float value) { out[threadIdx.x] = value; }\n");
    g_autoptr(Outcome) bare = run_warpglass(scratch, "run k.hip --arch mi300a");
    assert_outcome(bare, 2, "'warpglass new' writes one");
    g_autoptr(Outcome) made = run_warpglass(scratch, "new k.hip");
    assert_outcome(made, 0, "--arch mi300a");
    const char *text = scratch_read(scratch, "k.yaml", NULL);
    assert_has(text, "out: {type: f64,");
    assert_has(text, "value: 1.0");
    assert_has(text, "block: 256");
    g_autoptr(Outcome) ran = run_warpglass(scratch, "run k.yaml --arch mi300a --mode functional");
    assert_outcome(ran, 0, "VGPRs");
}
