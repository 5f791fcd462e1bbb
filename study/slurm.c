/* A sweep as a Slurm job array. Tasks put their rows into the journal, which every node must see;
 * whatever is missing when the job has left the queue is submitted again. */
#include "base/output.h"
#include "base/path.h"
#include "report/sweep.h"
#include "study/sweep.h"

#include <stdlib.h>

enum {
    MAX_TASKS = 1000, /* within Slurm's default MaxArraySize */
    FRUITLESS_JOBS = 3,
    QUEUE_FAILURES = 10, /* in a row: a busy controller does time out now and then */
    SUBMIT_WAITS = 250,  /* about an hour */
    FIRST_POLL_US = 250000,
    LAST_POLL_US = 15000000,
};

typedef struct {
    unsigned point;
    char *path;
} Pending;

typedef struct {
    Sweep *sweep;
    GArray *pending;
    char *journal;       /* absolute */
    char *name;          /* of the job: the same for a sweep that resumes */
    unsigned most_tasks; /* that the site accepts, as far as is known */
} Job;

static void pending_clear(void *pending)
{
    g_free(((Pending *)pending)->path);
}

static void job_clear(Job *job)
{
    g_array_unref(job->pending);
    g_free(job->journal);
    g_free(job->name);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Job, job_clear)

/* The user's SQUEUE_ variables are filters for their own listings, and could hide the job or show
 * it for ever. It must be looked for on the cluster that sbatch sends it to. */
static GStrv slurm_environment(void)
{
    GStrv environment = g_get_environ();
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++)
        if (g_str_has_prefix(*name, "SQUEUE_"))
            environment = g_environ_unsetenv(environment, *name);
    const char *clusters = g_getenv("SBATCH_CLUSTERS");
    return clusters ? g_environ_setenv(environment, "SLURM_CLUSTERS", clusters, TRUE) : environment;
}

/* Its standard output. */
static char *run_slurm_command(const char *const *argv, GError **error)
{
    g_autofree char *out = NULL, *err = NULL;
    g_autoptr(GError) failure = NULL;
    int status;
    g_auto(GStrv) environment = slurm_environment();
    if (!g_spawn_sync(NULL, (char **)argv, environment, G_SPAWN_SEARCH_PATH, NULL, NULL, &out, &err,
                      &status, &failure))
        fail_input(error, "--executor slurm needs Slurm's %s: %s", argv[0], failure->message);
    else if (status != 0)
        fail_input(error, "%s failed: %s", argv[0], g_strchomp(err));
    else
        return g_steal_pointer(&out);
    return NULL;
}

static void collect(Job *job)
{
    for (unsigned i = job->pending->len; i-- > 0;) {
        const Pending *pending = &g_array_index(job->pending, Pending, i);
        json_t *row = point_read(pending->path);
        if (row) {
            sweep_finish_point(job->sweep, pending->point, row, false);
            g_array_remove_index(job->pending, i);
        }
    }
}

/* Until the queue holds no job of this name. */
static bool wait_for_queue(Job *job, unsigned failures_allowed, GError **error)
{
    const char *const squeue[] = {"squeue", "--all",   "--noheader", "--format=%i",
                                  "--name", job->name, NULL};
    unsigned failures = 0;
    for (unsigned long pause = FIRST_POLL_US;; pause = MIN(pause + pause / 8, LAST_POLL_US)) {
        g_autofree char *queued =
            run_slurm_command(squeue, failures < failures_allowed ? NULL : error);
        failures = queued ? 0 : failures + 1;
        if (failures > failures_allowed)
            return false;
        collect(job);
        if (queued && !g_regex_match_simple("^\\s*\\d", queued, G_REGEX_MULTILINE | G_REGEX_RAW, 0))
            return true;
        g_usleep(pause);
    }
}

static bool write_plan(const Job *job, const char *path, unsigned tasks, GError **error)
{
    const PointContext *context = &job->sweep->context;
    json_t *points = json_array();
    for (unsigned i = 0; i < job->pending->len; i++)
        json_array_append_new(points, json_integer(g_array_index(job->pending, Pending, i).point));
    g_autoptr(json_t) plan = json_pack(
        "{si so si sb sb sb sI si so}", "format", SWEEP_FORMAT, "axes",
        space_to_json(context->space), "mode", context->options.mode, "warm", context->options.warm,
        "skip_expect", context->skip_expect, "check", context->options.check, "max_instructions",
        (json_int_t)context->options.max_instructions, "tasks", tasks, "points", points);
    json_t *claims = json_array();
    for (const char *const *claim = context->requirements; claim && *claim; claim++)
        json_array_append_new(claims, json_text(*claim));
    json_object_set_new(plan, "require", claims);
    json_object_set_new(plan, "code", json_integer(context->options.code));
    return json_write(plan, path, error);
}

static bool submit_array(const Job *job, unsigned tasks, GError **error)
{
    /* The script never changes: every path reaches it as an argument. */
    static const char script[] = "#!/bin/sh\nexec \"$@\"\n";
    g_autofree char *program = program_path();
    g_autofree char *script_path = g_build_filename(job->journal, "task.sh", NULL);
    g_autofree char *plan_path = g_build_filename(job->journal, "plan.json", NULL);
    g_autofree char *array = g_strdup_printf("0-%u", tasks - 1);
    g_autoptr(GString) log = g_string_new(job->journal);
    g_string_replace(log, "%", "%%", 0);
    g_string_append(log, "/task-%A-%a.log");
    if (!program)
        return fail_input(error, "--executor slurm needs warpglass to be in PATH");
    if (!output_write(script_path, script, strlen(script), error) ||
        !write_plan(job, plan_path, tasks, error))
        return false;
    g_autofree char *said = run_slurm_command(
        (const char *[]){"sbatch", "--job-name", job->name, "--array", array, "--output", log->str,
                         script_path, program, "sweep", "--task", plan_path, NULL},
        error);
    return said != NULL;
}

/* A site may limit an array's size, or a user's jobs, and tells only by refusing. Fewer tasks share
 * the same points; if even one is too many, the user's other jobs must end first. */
static bool submit(Job *job, GError **error)
{
    job->most_tasks = MIN(job->most_tasks, job->pending->len);
    for (unsigned waits = 0;;) {
        g_autoptr(GError) refusal = NULL;
        if (submit_array(job, job->most_tasks, &refusal))
            return true;
        if (job->most_tasks > 1) {
            job->most_tasks /= 2;
        } else if (g_regex_match_simple("MaxSubmit|GrpSubmit", refusal->message, G_REGEX_RAW, 0) &&
                   waits < SUBMIT_WAITS) {
            if (!waits++)
                fputs("warpglass: waiting, as Slurm allows you no more jobs just now\n", stderr);
            g_usleep(MIN(waits * FIRST_POLL_US, LAST_POLL_US));
        } else {
            g_propagate_error(error, g_steal_pointer(&refusal));
            return false;
        }
    }
}

static void find_pending(Job *job, const GArray *points)
{
    for (unsigned i = 0; i < points->len; i++) {
        Pending pending = {.point = g_array_index(points, unsigned, i)};
        json_t *row = point_find(&job->sweep->context, pending.point, &pending.path);
        if (row) {
            sweep_finish_point(job->sweep, pending.point, row, pending.path != NULL);
            pending_clear(&pending);
        } else {
            g_array_append_val(job->pending, pending);
        }
    }
}

static bool run_on_slurm(Sweep *sweep, const GArray *points, GError **error)
{
    g_auto(Job) job = {.sweep = sweep,
                       .pending = g_array_new(FALSE, FALSE, sizeof(Pending)),
                       .most_tasks = MAX_TASKS,
                       .journal = path_absolute(sweep->context.journal)};
    g_autofree char *sha256 = g_compute_checksum_for_string(G_CHECKSUM_SHA256, job.journal, -1);
    job.name = g_strdup_printf("warpglass-%.12s", sha256);
    g_array_set_clear_func(job.pending, pending_clear);
    find_pending(&job, points);

    /* A sweep that was stopped may have left its job running. */
    if (!wait_for_queue(&job, 0, error))
        return false;
    for (unsigned fruitless = 0; job.pending->len > 0;) {
        unsigned before = job.pending->len;
        if (fruitless == FRUITLESS_JOBS)
            return fail_input(error,
                              "%u points did not finish in %d more jobs; see the logs in %s. Every "
                              "node must see that folder, this program and its inputs",
                              before, FRUITLESS_JOBS, job.journal);
        if (!submit(&job, error) || !wait_for_queue(&job, QUEUE_FAILURES, error))
            return false;
        fruitless = job.pending->len == before ? fruitless + 1 : 0;
    }
    return true;
}

const SweepExecutor slurm_executor = {"slurm", run_on_slurm};

static unsigned number_from_environment(const char *name, unsigned otherwise)
{
    const char *text = g_getenv(name);
    return text ? g_ascii_strtoull(text, NULL, 10) : otherwise;
}

bool slurm_run_task(const char *plan_path, GError **error)
{
    g_autoptr(json_t) plan = json_read(plan_path, error);
    if (!plan)
        return false;
    int format = 0, mode = 0, warm, skip_expect, check, tasks = 0;
    json_int_t most;
    json_t *axes = NULL, *points;
    bool whole =
        json_unpack(plan, "{si so si sb sb sb sI si so}", "format", &format, "axes", &axes, "mode",
                    &mode, "warm", &warm, "skip_expect", &skip_expect, "check", &check,
                    "max_instructions", &most, "tasks", &tasks, "points", &points) == 0;
    g_autoptr(StudySpace) space = space_from_json(axes);
    if (!whole || !space || format != SWEEP_FORMAT || tasks < 1 || mode < 0 || mode > MODE_ANALYTIC)
        return fail_input(error, "%s is not a plan that this Warpglass wrote", plan_path);

    g_autofree char *journal = g_path_get_dirname(plan_path);
    g_autoptr(References) references = references_new();
    unsigned threads = number_from_environment("SLURM_CPUS_PER_TASK", 1);
    SimOptions options = {
        .mode = mode,
        .warm = warm,
        .code = CLAMP(json_integer_value(json_object_get(plan, "code")), CODE_AUTO, CODE_PTX),
        .threads = MAX(threads, 1),
        .needs_outputs = check,
        .check = check,
        .max_instructions = most};
    const json_t *require = json_object_get(plan, "require");
    g_autofree const char **claims = g_new0(const char *, json_array_size(require) + 1);
    for (size_t i = 0; i < json_array_size(require); i++)
        claims[i] = json_string_value(json_array_get(require, i));
    PointContext context = {space,       journal,    options,
                            skip_expect, references, *claims ? claims : NULL};
    g_auto(LastPoint) last = {0};
    for (size_t i = number_from_environment("SLURM_ARRAY_TASK_ID", 0); i < json_array_size(points);
         i += tasks) {
        unsigned point = json_integer_value(json_array_get(points, i));
        bool found;
        g_autoptr(json_t) row = point_run(&context, point, &last, &found, error);
        if (!row)
            return false;
        printf("point %u: %s %s\n", point, found ? "already done" : json_get_text(row, "status"),
               json_get_text(row, "reason"));
    }
    return true;
}
