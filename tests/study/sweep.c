#include "study/sweep.h"
#include "tests/support/errors.h"
#include "tests/support/scale.h"

#include <math.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

Test(sweep, expands_lists_and_ranges)
{
    static const char *const cases[][2] = {
        {"1,4..6", "1 4 5 6"},
        {"256..1024:256", "256 512 768 1024"},
        {"8..70:x2", "8 16 32 64"},
        {"0.1..0.3:0.1", "0.1 0.2 0.3"},
        {"512KiB..2MiB:x2", "512KiB 1MiB 2MiB"},
        {"1TB/s..2TB/s:500GB/s", "1TB/s 1.5TB/s 2TB/s"},
        {"min(1,2), [1,2], ../a/../gpu.yaml", "min(1,2) [1,2] ../a/../gpu.yaml"},
    };
    for (unsigned i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(GStrv) values = values_expand(cases[i][0], NULL);
        cr_assert_not_null(values, "%s", cases[i][0]);
        g_autofree char *joined = g_strjoinv(" ", values);
        cr_assert_str_eq(joined, cases[i][1], "%s", joined);
    }
}

Test(sweep, refuses_before_it_starts)
{
    static const char *const cases[][2] = {
        {"--param N=4..1", "does not rise"},
        {"--param N=1..4:0", "does not rise"},
        {"--param N=1..", "not a range"},
        {"--param N=1,,2", "missing from the list"},
        {"--param N=1..1e9", "more than 100000"},
        {"--param N=64,12x", "in '12x'"},
        {"--param N=1 --param N=2", "given twice"},
        {"--param M=1", "no workload has a parameter 'M'"},
        {"--set shared.bank=16", "did you mean 'shared.banks'"},
        {"--set l2.size=8MiB,16", "has no unit"},
        {"--arch h100,h10", "h10"},
        {"--param N=64 --baseline N=32", "no such value"},
        {"--executor pbs", "local, slurm"},
        {"--param BLOCK=2048,4096", "no point succeeded"},
    };
    g_autoptr(Scratch) scratch = scratch_new();
    write_scale_workload(scratch, "w.yaml", "");
    for (unsigned i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Outcome) outcome = run_warpglass(scratch, "sweep w.yaml %s", cases[i][0]);
        assert_outcome(outcome, 2, cases[i][1]);
    }
}

Test(sweep, a_row_is_what_run_gives_on_any_number_of_threads)
{
    g_autoptr(Scratch) scratch = scratch_new();
    write_scale_workload(scratch, "=w,1.yaml", "");
    const char *arguments = "=w,1.yaml --param N=256,512 --set sm.count=1,2 --arch a100,h100";
    g_autoptr(Outcome) one = run_warpglass(scratch, "sweep %s --threads 1 --csv -", arguments);
    g_autoptr(Outcome) three =
        run_warpglass(scratch, "sweep %s --threads 3 --csv o.csv", arguments);
    assert_outcome(three, 0, "Best:");
    cr_assert_str_eq(one->out, scratch_read(scratch, "o.csv", NULL));
    cr_assert_not(g_file_test(scratch_path(scratch, "o.csv.unfinished-sweep"), G_FILE_TEST_EXISTS));

    g_auto(GStrv) rows = g_strsplit(one->out, "\n", -1);
    cr_assert_eq(g_strv_length(rows), 1 + 8 + 1);
    cr_assert(g_str_has_prefix(rows[0], "workload,arch,N,sm.count,time_us,warp_instructions,"));
    g_autoptr(Outcome) run =
        run_warpglass(scratch, "run =w,1.yaml --param N=512 --set sm.count=1 --json -");
    g_autoptr(json_t) result = outcome_json(run);
    g_autofree char *time_us = json_line(json_at(result, "time_us"));
    g_autofree char *start = g_strdup_printf("\"'=w,1.yaml\",h100,512,1,%s,", time_us);
    cr_assert(g_str_has_prefix(rows[7], start), "%s", rows[7]);
}

static const char *text_at(json_t *json, const char *path)
{
    return json_string_value(json_at(json, path));
}

static double number_at(json_t *json, const char *path)
{
    return json_number_value(json_at(json, path));
}

Test(sweep, a_point_that_fails_is_a_row_and_never_wins)
{
    g_autoptr(Scratch) scratch = scratch_new();
    write_scale_workload(scratch, "right.yaml", "");
    write_scale_workload(scratch, "w.yaml",
                         "expect: {out: {workload: right.yaml, params: {N: SIZE}}}");
    /* With N=64 most of the output is left out, which is quicker. */
    g_autoptr(Outcome) outcome = run_warpglass(
        scratch,
        "sweep w.yaml --param SIZE=8192 --param N=64,100,16384,8192 --set sm.count=1 --json -");
    g_autoptr(json_t) json = outcome_json(outcome);
    cr_assert_str_eq(text_at(json, "points/0/status"), "wrong");
    cr_assert_str_eq(text_at(json, "points/1/status"), "refused");
    cr_assert_not_null(strstr(text_at(json, "points/1/reason"), "grid must be a whole number"));
    cr_assert_str_eq(text_at(json, "points/2/status"), "fault");
    cr_assert_lt(number_at(json, "points/0/time_us"), number_at(json, "points/3/time_us"));
    cr_assert_str_eq(text_at(json, "best/values/N"), "8192");
    cr_assert_eq(number_at(json, "points/3/speedup"), 1);
}

Test(sweep, several_workloads_have_a_geometric_mean_against_the_baseline)
{
    g_autoptr(Scratch) scratch = scratch_new();
    write_scale_workload(scratch, "w.yaml", "");
    g_autoptr(Outcome) outcome =
        run_warpglass(scratch, "sweep w.yaml gemm-naive --param N=64 --param BLOCK=32 "
                               "--set sm.count=8,1 --baseline sm.count=1 --json -");
    g_autoptr(json_t) json = outcome_json(outcome);
    double gain = number_at(json, "points/3/time_us") / number_at(json, "points/2/time_us");
    cr_assert_float_eq(number_at(json, "points/2/speedup"), gain, 1e-9);
    cr_assert_float_eq(number_at(json, "means/0/speedup"),
                       sqrt(gain * number_at(json, "points/0/speedup")), 1e-9);
    cr_assert_str_eq(text_at(json, "best/values/sm.count"), "8");
    const json_t *gpu = json_object_get(json_at(json, "gpus"), text_at(json, "points/3/gpu"));
    cr_assert(g_str_has_prefix(json_get_text(json_object_get(gpu, "values"), "sm.count"), "1"));
    cr_assert_eq(json_object_size(json_at(json, "gpus")), 2);
}

Test(sweep, one_large_point_puts_all_in_fast_mode)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Outcome) outcome =
        run_warpglass(scratch, "sweep gemm-tiled --param N=32,1024 --set sm.count=4 --json -");
    g_autoptr(json_t) json = outcome_json(outcome);
    cr_assert_str_eq(text_at(json, "mode"), "fast");
    cr_assert_str_eq(text_at(json, "points/0/mode"), "fast");
}

Test(sweep, outputs_are_checked_in_fast_mode_too)
{
    g_autoptr(Scratch) scratch = scratch_new();
    write_scale_workload(scratch, "w.yaml", "expect: {out: {workload: w.yaml, params: {N: N}}}");
    g_autoptr(Outcome) outcome = run_warpglass(
        scratch, "sweep w.yaml --param N=1e6 --param FACTOR=2,3 --mode fast --json -");
    g_autoptr(json_t) json = outcome_json(outcome);
    cr_assert_str_eq(text_at(json, "points/0/status"), "ok");
    cr_assert_str_eq(text_at(json, "points/1/status"), "wrong");
}

Test(sweep, points_that_share_buffers_start_from_their_first_contents)
{
    g_autoptr(Scratch) scratch = scratch_new();
    write_scale_workload(scratch, "w.yaml",
                         "  - {kernel: scale, grid: N/BLOCK, block: BLOCK, args: [out, in, 3]}\n"
                         "expect: {in: {workload: w.yaml}}");
    g_autoptr(Outcome) shared =
        run_warpglass(scratch, "sweep w.yaml --set l2.latency=250..253 --threads 1 --json -");
    g_autoptr(Outcome) alone = run_warpglass(scratch, "sweep w.yaml --set l2.latency=253 --json -");
    g_autoptr(json_t) last = outcome_json(shared);
    g_autoptr(json_t) only = outcome_json(alone);
    cr_assert_str_eq(text_at(last, "points/1/status"), "ok");
    cr_assert_str_eq(text_at(last, "points/3/status"), "ok");
    cr_assert_eq(number_at(last, "points/3/time_us"), number_at(only, "points/0/time_us"));
    cr_assert_lt(number_at(last, "points/0/time_us"), number_at(last, "points/3/time_us"));
}

static void die_after_three(G_GNUC_UNUSED void *context, unsigned done,
                            G_GNUC_UNUSED unsigned total)
{
    if (done == 3)
        raise(SIGKILL);
}

Test(sweep, resumes_after_a_kill_unless_an_input_changed)
{
    g_autoptr(Scratch) scratch = scratch_new();
    write_scale_workload(scratch, "w.yaml", "");
    g_autoptr(StudySpace) space =
        space_new((const char *[]){scratch_path(scratch, "w.yaml"), NULL}, "h100",
                  (const char *[]){"N=64..320:64", NULL}, NULL, NULL);
    SweepOptions options = {.space = space,
                            .options = {.threads = 1},
                            .executor = &local_executor,
                            .journal = scratch_path(scratch, "journal")};
    unsigned resumed;
    pid_t child = fork();
    if (child == 0) {
        options.progress = die_after_three;
        sweep_run(&options, &resumed, NULL);
        _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    cr_assert(WIFSIGNALED(status));

    g_autoptr(json_t) finished = sweep_run(&options, &resumed, NULL);
    cr_assert_eq(resumed, 3);
    options.journal = scratch_path(scratch, "another");
    g_autoptr(json_t) unbroken = sweep_run(&options, &resumed, NULL);
    cr_assert(resumed == 0 && json_equal(finished, unbroken));

    g_autofree char *ptx =
        g_strconcat(scratch_read(scratch, "scale.ptx", NULL), "// edited\n", NULL);
    scratch_write(scratch, "scale.ptx", ptx);
    g_autoptr(json_t) changed = sweep_run(&options, &resumed, NULL);
    cr_assert(changed && resumed == 0);
}

Test(sweep, a_point_that_cannot_end_is_a_row)
{
    g_autoptr(Scratch) scratch = scratch_new();
    scratch_write(scratch, "k.ptx",
                  ".version 8.0\n.target sm_80\n.address_size 64\n.entry k(.param .u32 step) {\n"
                  ".reg .b32 %i, %s; .reg .pred %p; ld.param.u32 %s, [step]; mov.u32 %i, 0;\n"
                  "again: add.u32 %i, %i, %s; setp.ne.u32 %p, %i, 7; @%p bra again; ret; }\n");
    scratch_write(scratch, "w.yaml",
                  "{source: k.ptx, params: {STEP: 1}, launches: [{kernel: k, grid: 1, block: 1, "
                  "registers: estimate, args: [STEP]}]}");
    g_autoptr(Outcome) outcome = run_warpglass(
        scratch, "sweep w.yaml --param STEP=0..2 --max-instructions 2e6 --mode detailed");
    assert_outcome(outcome, 0, "fault: k can never end");
    assert_outcome(outcome, 0, "fault: k passed the limit");
    assert_outcome(outcome, 0, "STEP=1 (");
}
