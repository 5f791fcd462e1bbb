#include "tests/support/errors.h"
#include "tests/support/scale.h"
#include "workloads/compile/prepare.h"
#include "workloads/read/load.h"

#include <math.h>

Test(run, every_command_has_help_with_an_example)
{
    static const char *const names[] = {
#define COMMAND(name) #name,
#include "cli/commands.def"
#undef COMMAND
    };
    g_autoptr(Scratch) scratch = scratch_new();
    for (unsigned i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(Outcome) outcome = run_warpglass(scratch, "%s --help", names[i]);
        g_autofree char *example = g_strdup_printf("warpglass %s", names[i]);
        assert_outcome(outcome, 0, "Example:\n");
        cr_assert_not_null(strstr(strstr(outcome->out, "Example:\n"), example), "%s", names[i]);
    }
}

Test(run, refuses_bad_usage_with_a_remedy)
{
    static const char *const cases[][2] = {
        {"rnu", "did you mean 'run'?"},
        {"run", "too few arguments"},
        {"run gemm-tilde", "did you mean 'gemm-tiled'?"},
        {"run missing.yaml", "cannot read missing.yaml"},
        {"run scale.ptx", "is a source"},
        {"run w.yaml --thread 2", "did you mean --threads?"},
        {"run w.yaml --threads 0", "from 1 to"},
        {"run w.yaml --mode quick", "choose from auto, detailed"},
        {"run w.yaml --param n=1", "did you mean 'N'?"},
        {"run w.yaml --param N", "NAME=VALUE"},
        {"run w.yaml --param N=2**35 --param BLOCK=1024", "the buffers take 256 GiB"},
        {"run w.yaml --set sm.max_warps=1", "w.yaml:7:5: scale: "},
        {"run w.yaml --dump output=x", "has no buffer 'output'"},
        {"run w.yaml --dump out=x --mode fast", "--dump needs --mode detailed or functional"},
        {"run w.yaml --dump out=- --json -", "only one of"},
        {"run w.yaml --json no/such/folder", "cannot write no/such/folder"},
        {"list gemm-tilde", "did you mean 'gemm-tiled'?"},
    };
    g_autoptr(Scratch) scratch = scratch_new();
    write_scale_workload(scratch, "w.yaml", "");
    for (unsigned i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Outcome) outcome = run_warpglass(scratch, "%s", cases[i][0]);
        assert_outcome(outcome, 2, cases[i][1]);
        cr_assert_str_empty(outcome->out);
    }
}

Test(run, json_has_the_counts_and_what_reproduces_them)
{
    g_autoptr(Scratch) scratch = scratch_new();
    write_scale_workload(scratch, "w.yaml", "");
    g_autoptr(Outcome) outcome =
        run_warpglass(scratch, "run w.yaml --arch A100 --set l2.size=8MiB --param N=512 --json -");
    g_autoptr(json_t) json = outcome_json(outcome);
    cr_assert_eq(json_integer_value(json_at(json, "format")), 1);
    cr_assert_str_eq(json_get_text(json, "arch"), "a100");
    cr_assert_eq(json_integer_value(json_at(json, "params/SIZE")), 512);
    cr_assert_str_eq(json_string_value(json_at(json, "gpu/values/l2.size")), "8 MiB");
    g_autofree char *sha256 = g_compute_checksum_for_string(
        G_CHECKSUM_SHA256, scratch_read(scratch, "scale.ptx", NULL), -1);
    cr_assert_str_eq(json_string_value(json_at(json, "inputs/1/sha256")), sha256);

    json_t *launch = json_at(json, "launches/0");
    cr_assert_eq(json_integer_value(json_at(launch, "counters/global_load_sectors")), 512 * 4 / 32);
    cr_assert_float_eq(
        json_get_figure(launch, "flops_per_second") * json_get_figure(json, "time_us"), 512e6, 1);
    double shares = 0;
    for (size_t i = 0; i < json_array_size(json_at(launch, "lines")); i++)
        shares += json_get_figure(json_array_get(json_at(launch, "lines"), i), "share");
    cr_assert_float_eq(shares, 1, 1e-9);
}

Test(run, a_dump_feeds_another_run)
{
    g_autoptr(Scratch) scratch = scratch_new();
    write_scale_workload(scratch, "w.yaml", "");
    g_autoptr(Outcome) first =
        run_warpglass(scratch, "run w.yaml --cache warm --dump out=out.npy --dump out=out.bin");
    assert_outcome(first, 0, "warm caches");
    size_t size;
    const float *out = (const float *)scratch_read(scratch, "out.bin", &size);
    cr_assert(size == 256 * sizeof(float) && out[255] == 510);

    write_scale_workload(scratch, "w.yaml", "expect: {out: {file: out.npy, tolerance: 1e-3}}");
    g_autoptr(Outcome) close = run_warpglass(scratch, "run w.yaml --param FACTOR=2.001");
    assert_outcome(close, 0, "The outputs are as expected.");
    g_autoptr(Outcome) wrong = run_warpglass(scratch, "run w.yaml --param FACTOR=3 --json r.json");
    assert_outcome(wrong, 1, "w.yaml:9:10: wrong output: out[1] is 3, not 2; 255 of 256");
    cr_assert_not_null(strstr(scratch_read(scratch, "r.json", NULL), "\"expect\": \"failed\""));
    g_autoptr(Outcome) skipped =
        run_warpglass(scratch, "run w.yaml --param FACTOR=3 --skip-expect");
    assert_outcome(skipped, 0, "Time");
}

Test(run, a_fault_has_status_1_and_writes_nothing)
{
    g_autoptr(Scratch) scratch = scratch_new();
    write_scale_workload(scratch, "w.yaml", "");
    g_autoptr(Outcome) outcome =
        run_warpglass(scratch, "run w.yaml --param SIZE=100 --json r.json");
    assert_outcome(outcome, 1, "scale.ptx:13");
    cr_assert_null(scratch_read(scratch, "r.json", NULL));
}

Test(run, launches_share_their_code_and_are_summed)
{
    g_autoptr(Scratch) scratch = scratch_new();
    write_scale_workload(
        scratch, "w.yaml",
        "  - {kernel: scale, grid: 1, block: 32, registers: 20, args: [out, in, 1]}\n"
        "  - {kernel: scale, grid: 2, block: 32, registers: 20, args: [in, out, 3]}");
    g_autoptr(Outcome) outcome = run_warpglass(scratch, "run w.yaml --launch 2");
    assert_outcome(outcome, 0, "100%  3 x  scale\nLaunch 2 of 3:");
    assert_outcome(outcome, 0, "20 registers");

    g_autoptr(Workload) workload =
        workload_load(scratch_path(scratch, "w.yaml"), &(WorkloadOptions){0}, NULL);
    g_autoptr(Prepared) prepared =
        workload_prepare(workload, &(ModuleOptions){.target.version = 90}, NULL);
    cr_assert_eq(prepared->launches[1].code, prepared->launches[2].code);
}

Test(run, the_summary_fits_a_screen_and_shows_the_conflicting_line)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Outcome) outcome = run_warpglass(scratch, "run gemm-transposed --param N=64");
    assert_outcome(outcome, 0, "sum += a[ty][k]");
    cr_assert(g_regex_match_simple("gemm.cu:\\d+ +[\\d.]+% +32.0x", outcome->out, 0, 0), "%s",
              outcome->out);
    g_auto(GStrv) lines = g_strsplit(outcome->out, "\n", -1);
    cr_assert_leq(g_strv_length(lines), 30);
    for (char **line = lines; *line; line++)
        cr_assert_leq(strlen(*line), 100, "%s", *line);
}

Test(run, every_rung_of_the_ladder_multiplies)
{
    enum { N = 128 };
    g_autoptr(Scratch) scratch = scratch_new();
    g_auto(GStrv) names = workload_bundled_names();
    g_autoptr(Outcome) listed = run_warpglass(scratch, "list");
    unsigned rungs = 0;
    for (char **name = names; *name; name++) {
        assert_outcome(listed, 0, *name);
        g_autoptr(Outcome) file = run_warpglass(scratch, "list %s", *name);
        if (!strstr(file->out, "source: gemm.ptx"))
            continue;
        g_autoptr(Outcome) outcome = run_warpglass(
            scratch, "run %s --param N=%d --mode functional --dump A=a --dump B=b --dump C=c",
            *name, N);
        assert_outcome(outcome, 0, "functional mode");
        const float *a = (const float *)scratch_read(scratch, "a", NULL);
        const float *b = (const float *)scratch_read(scratch, "b", NULL);
        const float *c = (const float *)scratch_read(scratch, "c", NULL);
        unsigned wrong = 0;
        for (unsigned i = 0; i < N * N; i++) {
            float sum = 0;
            for (unsigned k = 0; k < N; k++)
                sum = fmaf(a[i / N * N + k], b[k * N + i % N], sum);
            wrong += sum != c[i] || sum == 0;
        }
        cr_assert_eq(wrong, 0, "%s", *name);
        rungs++;
    }
    cr_assert_geq(rungs, 9);
}

Test(run, the_bundled_copy_and_transpose_move_every_element)
{
    enum { SIDE = 70 };
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Outcome) copy =
        run_warpglass(scratch, "run copy-float4 --param N=%d --dump out=c", SIDE * SIDE);
    g_autoptr(Outcome) transpose =
        run_warpglass(scratch, "run transpose-tiled --param N=%d --dump out=t", SIDE);
    assert_outcome(copy, 0, "copy_float4");
    assert_outcome(transpose, 0, "transpose_tiled");
    const float *copied = (const float *)scratch_read(scratch, "c", NULL);
    const float *transposed = (const float *)scratch_read(scratch, "t", NULL);
    for (int i = 0; i < SIDE * SIDE; i++)
        cr_assert(copied[i] == (float)i && transposed[i % SIDE * SIDE + i / SIDE] == (float)i, "%d",
                  i);
}

Test(run, bench_counts_what_run_counts)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Outcome) bench = run_warpglass(scratch, "bench gemm-tiled --param N=64 --json -");
    g_autoptr(Outcome) run = run_warpglass(scratch, "run gemm-tiled --param N=64 --json -");
    g_autoptr(json_t) speed = outcome_json(bench);
    g_autoptr(json_t) result = outcome_json(run);
    cr_assert(json_equal(json_at(speed, "runs/0/warp_instructions"),
                         json_at(result, "launches/0/counters/warp_instructions")));
    const double serial = json_get_figure(json_at(speed, "runs/0"), "serial_share");
    cr_assert(serial > 0 && serial < 1, "%g", serial);
    cr_assert_gt(json_get_figure(speed, "peak_memory_bytes"), 1 << 20);
}
