#include "report/figures.h"
#include "report/measures.h"
#include "report/sketch/sketch.h"
#include "study/lesson.h"
#include "tests/support/command.h"
#include "tests/support/tools.h"
#include "workloads/claim.h"
#include "workloads/read/load.h"

#include <criterion/criterion.h>
#include <math.h>

/* A lesson's runs, each made when it is first wanted. */
typedef struct {
    const Lesson *lesson;
    GHashTable *runs;
    bool on_hardware; /* times are then the H100's */
} Bench;

static const Experiment *run_at(Bench *bench, unsigned variant, const char *position)
{
    cr_assert(g_strv_contains((const char *const *)bench->lesson->positions, position),
              "%s has no position %s", bench->lesson->name, position);
    char *key = g_strdup_printf("%u %s", variant, position);
    Experiment *experiment = g_hash_table_lookup(bench->runs, key);
    if (experiment) {
        g_free(key);
        return experiment;
    }
    g_autofree char *fault = NULL;
    g_autoptr(GError) error = NULL;
    experiment = lesson_experiment(bench->lesson, variant, position, &fault, &error);
    cr_assert(experiment, "%s", error ? error->message : "");
    g_hash_table_insert(bench->runs, key, experiment);
    return experiment;
}

/* Writes "after.time@8" as its value. */
static gboolean put_value(const GMatchInfo *match, GString *text, void *context)
{
    Bench *bench = context;
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    unsigned variant = 0;
    while (!g_str_equal(lesson_variant(bench->lesson, variant)->name, parts[1]))
        cr_assert_lt(++variant, bench->lesson->variants->len, "no variant %s", parts[1]);
    const char *position = parts[3] ? parts[3] : bench->lesson->start;
    const SimResult *run = run_at(bench, variant, position)->result;
    double value = g_str_equal(parts[2], "faults") ? !run : measure_value(parts[2], run);
    if (bench->on_hardware && g_str_equal(parts[2], "time"))
        value = lesson_measured_us(bench->lesson, variant, position);
    cr_assert(isfinite(value), "%s: %s has no value", bench->lesson->name, parts[0]);
    g_string_append_printf(text, "%.17g", value);
    return FALSE;
}

static void check_claim(Bench *bench, const char *claim)
{
    g_autoptr(GRegex) figure = g_regex_new("([a-z]+)\\.(\\w+)(?:@(\\w+))?", 0, 0, NULL);
    g_autofree char *text = g_regex_replace_eval(figure, claim, -1, 0, 0, put_value, bench, NULL);
    bool holds;
    cr_assert(claim_evaluate(text, NULL, &holds, NULL, NULL), "%s", text);
    cr_expect(holds, "%s claims %s, but %s that is %s", bench->lesson->name, claim,
              bench->on_hardware ? "on the H100" : "simulated", text);
}

static char *output_checksum(const Experiment *experiment, const char *name)
{
    const int index = workload_find_buffer(experiment->workload, name, NULL);
    cr_assert_geq(index, 0);
    return g_compute_checksum_for_data(G_CHECKSUM_SHA1, prepared_bytes(experiment->prepared, index),
                                       buffer_size(workload_buffer(experiment->workload, index)));
}

static void check_variant(Bench *bench, unsigned variant)
{
    const Lesson *lesson = bench->lesson;
    const Experiment *experiment = run_at(bench, variant, lesson->start);
    if (!experiment->result) {
        cr_expect_str_eq(lesson->picture, "verdict", "%s faults", lesson->name);
        return;
    }
    g_autofree char *sketch =
        sketch_draw(lesson->picture, experiment->result, &experiment->subject);
    cr_expect(sketch && *sketch, "%s has no picture", lesson->name);
    for (char **name = lesson->figures; *name; name++)
        cr_expect(isfinite(measure_value(*name, experiment->result)), "%s: %s", lesson->name,
                  *name);
    if (!lesson->same)
        return;
    g_autofree char *own = output_checksum(experiment, lesson->same);
    g_autofree char *first = output_checksum(run_at(bench, 0, lesson->start), lesson->same);
    cr_expect_str_eq(own, first, "the variants of %s give different outputs", lesson->name);
}

/* A real GPU times several launches whole, with the gaps between them. */
static double span_us(Bench *bench, unsigned variant)
{
    const Experiment *run = run_at(bench, variant, bench->lesson->start);
    return measure_value("time", run->result) +
           1e6 * run->arch->launch_gap * (run->result->launches->len - 1);
}

static void check_against_hardware(Bench *bench)
{
    const Lesson *lesson = bench->lesson;
    cr_assert(lesson->measured, "%s has changed: run 'warpglass lesson --measure' on an H100",
              lesson->name);
    for (unsigned variant = 1; variant < lesson->variants->len; variant++) {
        const double simulated = span_us(bench, 0) / span_us(bench, variant);
        const double measured = lesson_measured_us(lesson, 0, lesson->start) /
                                lesson_measured_us(lesson, variant, lesson->start);
        cr_expect(fabs(simulated / measured - 1) <= 0.1,
                  "%s: '%s' gains %.2fx, but %.2fx on the H100", lesson->name,
                  lesson_variant(lesson, variant)->name, simulated, measured);
    }
    bench->on_hardware = true;
    for (char **claim = lesson->claims; *claim; claim++)
        check_claim(bench, *claim);
}

Test(lessons, say_only_what_their_runs_show, .init = need_sass_tools)
{
    g_auto(GStrv) names = lesson_names();
    cr_assert_geq(g_strv_length(names), 28);
    for (char **name = names; *name; name++) {
        g_autoptr(Lesson) lesson = lesson_load(*name, NULL);
        g_autoptr(GHashTable) runs =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)experiment_free);
        Bench bench = {lesson, runs, false};
        cr_assert(lesson && lesson->claims[0], "%s", *name);
        for (unsigned variant = 0; variant < lesson->variants->len; variant++)
            check_variant(&bench, variant);
        for (char **claim = lesson->claims; *claim; claim++)
            check_claim(&bench, *claim);
        if (lesson_is_measurable(lesson))
            check_against_hardware(&bench);
    }
}

/* The counts are Nsight Compute's smsp__thread_inst_executed_pred_on.sum, on an H100. */
Test(lessons, the_reductions_count_the_h100s_lanes_and_name_their_causes, .init = need_sass_tools)
{
    static const struct {
        double predicated_on;
        const char *said;
    } steps[] = {
        {55144320, "by a variable takes .* line 10 .* Divergence .* line 11\\.$"},
        {23249952, "Divergence .* line 26\\.$"},
        {23789568, "Bank conflicts .* line 42\\.$"},
    };
    g_autoptr(Lesson) lesson = lesson_load("tree-reduction", NULL);
    for (unsigned i = 0; i < G_N_ELEMENTS(steps); i++) {
        g_autofree char *fault = NULL;
        g_autoptr(Experiment) run = lesson_experiment(lesson, i, "512", &fault, NULL);
        const LaunchResult *launch = run_launch(run->result, 0);
        const double counted = (double)launch->counters.predicated_on_thread_instructions;
        cr_expect(fabs(counted / steps[i].predicated_on - 1) < 0.01, "step %u: %.0f", i, counted);
        cr_expect(g_regex_match_simple(steps[i].said, launch->bottleneck.sentence, 0, 0), "%s",
                  launch->bottleneck.sentence);
    }
}

Test(lessons, ship_current_ptx_for_every_position)
{
    g_auto(GStrv) names = lesson_names();
    g_setenv("PATH", "", TRUE);
    g_setenv("CUDA_HOME", "", TRUE);
    for (char **name = names; *name; name++) {
        g_autoptr(Lesson) lesson = lesson_load(*name, NULL);
        for (unsigned variant = 0; variant < lesson->variants->len; variant++)
            for (char **position = lesson->positions; *position; position++) {
                g_autofree char *parameter = g_strjoin("=", lesson->knob, *position, NULL);
                const WorkloadOptions options = {(const char *const[]){parameter, NULL}, true, 80,
                                                 .text = lesson_variant(lesson, variant)->workload};
                g_autoptr(GError) error = NULL;
                g_autoptr(Workload) workload = workload_load(lesson->path, &options, &error);
                cr_assert(workload, "run 'make bundled-ptx': %s", error ? error->message : "");
            }
    }
}

Test(lessons, turn_their_knob_in_the_terminal)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Outcome) all = run_warpglass(scratch, "lesson");
    assert_outcome(all, 0, "bank-padding");
    g_autoptr(Outcome) turned = run_warpglass(scratch, "lesson divergence --knob 16");
    assert_outcome(turned, 0, "................################");
    assert_outcome(turned, 0, "16 (above)");
    cr_assert_null(strstr(turned->out, "is predicated off"), "a division's guards are left out");
    g_autoptr(Outcome) broken = run_warpglass(scratch, "lesson edge-guard");
    assert_outcome(broken, 0, "out-of-bounds read");
    g_autoptr(Outcome) beyond = run_warpglass(scratch, "lesson divergence --knob 3");
    assert_outcome(beyond, 2, "1, 4, 16, 32, 64");
    g_autoptr(Outcome) misspelt = run_warpglass(scratch, "lesson divergance");
    assert_outcome(misspelt, 2, "did you mean 'divergence'");
}

Test(lessons, put_every_position_in_one_page)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_autoptr(Outcome) page = run_warpglass(scratch, "lesson coalescing --html -");
    const char *opening = "id=\"data\">";
    assert_outcome(page, 0, opening);
    g_autoptr(json_t) data =
        json_loads(strstr(page->out, opening) + strlen(opening), JSON_DISABLE_EOF_CHECK, NULL);
    cr_assert_eq(json_array_size(json_at(data, "variants/1/runs")), 5);
    cr_assert_eq(json_number_value(json_at(data, "variants/0/runs/1/figures/1/value")), 16);
    cr_assert_gt(json_array_size(json_at(data, "variants/0/runs/4/launches/0/accesses")), 0);
}

Test(lessons, hand_over_files_that_run_and_keep_edits)
{
    g_autoptr(Scratch) scratch = scratch_new();
    g_setenv("PATH", "", TRUE);
    g_setenv("CUDA_HOME", "", TRUE);
    g_autoptr(Outcome) copied = run_warpglass(scratch, "lesson missing-barrier --copy 'my work'");
    assert_outcome(copied, 0, "--check");
    g_autoptr(Outcome) before = run_warpglass(scratch, "run 'my work/before.yaml' --check");
    assert_outcome(before, 1, "race in shared memory");
    g_autoptr(Outcome) after = run_warpglass(scratch, "run 'my work/after.yaml' --check");
    assert_outcome(after, 0, "two_barriers");

    scratch_write(scratch, "my work/after.yaml", "mine");
    g_autoptr(Outcome) again = run_warpglass(scratch, "lesson missing-barrier --copy 'my work'");
    assert_outcome(again, 2, "nothing was copied");
    cr_assert_str_eq(scratch_read(scratch, "my work/after.yaml", NULL), "mine");
}
