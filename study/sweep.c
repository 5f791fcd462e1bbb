#include "study/sweep.h"

#include "base/version.h"
#include "report/code_timed.h"
#include "report/sweep.h"
#include "study/ranking.h"

#include <errno.h>

void sweep_finish_point(Sweep *sweep, unsigned point, json_t *row, bool resumed)
{
    const SweepOptions *options = sweep->options;
    sweep->rows[point] = row;
    sweep->done++;
    sweep->resumed += resumed;
    if (options->progress)
        options->progress(options->context, sweep->done, options->space->points);
}

typedef struct {
    Sweep *sweep;
    PointContext context;
    const GArray *points;
    GMutex mutex; /* guards the sweep and what follows */
    unsigned next;
    GError *error;
} Pool;

static void *work(void *data)
{
    Pool *pool = data;
    g_auto(LastPoint) last = {0};
    g_mutex_lock(&pool->mutex);
    while (pool->next < pool->points->len && !pool->error) {
        unsigned point = g_array_index(pool->points, unsigned, pool->next++);
        g_mutex_unlock(&pool->mutex);
        g_autoptr(GError) error = NULL;
        bool found;
        json_t *row = point_run(&pool->context, point, &last, &found, &error);
        g_mutex_lock(&pool->mutex);
        const int *interrupted = pool->context.options.interrupted;
        if (row && interrupted && g_atomic_int_get(interrupted)) {
            g_clear_pointer(&row, json_decref);
            fail_fault(&error, "the sweep was interrupted");
        }
        if (row)
            sweep_finish_point(pool->sweep, point, row, found);
        else if (!pool->error)
            pool->error = g_steal_pointer(&error);
    }
    g_mutex_unlock(&pool->mutex);
    return NULL;
}

static bool run_locally(Sweep *sweep, const GArray *points, GError **error)
{
    Pool pool = {.sweep = sweep, .context = sweep->context, .points = points};
    unsigned workers = CLAMP(points->len, 1, pool.context.options.threads);
    pool.context.options.threads /= workers;
    g_mutex_init(&pool.mutex);
    g_autofree GThread **threads = g_new0(GThread *, workers);
    for (unsigned i = 1; i < workers; i++)
        threads[i] = g_thread_new("sweep", work, &pool);
    work(&pool);
    for (unsigned i = 1; i < workers; i++)
        g_thread_join(threads[i]);
    g_mutex_clear(&pool.mutex);
    if (pool.error)
        g_propagate_error(error, pool.error);
    return !pool.error;
}

const SweepExecutor local_executor = {"local", run_locally};

static bool run_missing(Sweep *sweep, GError **error)
{
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(unsigned));
    for (unsigned point = 0; point < sweep->context.space->points; point++)
        if (!sweep->rows[point])
            g_array_append_val(points, point);
    return sweep->options->executor->run(sweep, points, error);
}

static bool has_mode(const json_t *row, Mode mode)
{
    return g_str_equal(json_get_text(row, "mode"), mode_name(mode));
}

/* Where `auto` sampled some points, the others are sampled too, so that all can be compared. */
static bool run_in_one_mode(Sweep *sweep, GError **error)
{
    unsigned count = sweep->context.space->points;
    Mode *mode = &sweep->context.options.mode;
    if (!run_missing(sweep, error))
        return false;
    if (*mode != MODE_AUTO)
        return true;
    *mode = MODE_DETAILED;
    for (unsigned point = 0; point < count; point++)
        if (has_mode(sweep->rows[point], MODE_FAST))
            *mode = MODE_FAST;
    for (unsigned point = 0; *mode == MODE_FAST && point < count; point++) {
        if (has_mode(sweep->rows[point], MODE_DETAILED)) {
            g_clear_pointer(&sweep->rows[point], json_decref);
            sweep->done--;
        }
    }
    return sweep->done == count || run_missing(sweep, error);
}

/* Each GPU is described once, and a point names it by its hash. */
static json_t *point_json(const Sweep *sweep, unsigned point, json_t *gpus)
{
    json_t *json = json_pack("{so}", "values", space_values_json(sweep->context.space, point));
    json_object_update(json, sweep->rows[point]);
    json_t *gpu = json_object_get(json, "gpu");
    if (gpu) {
        g_autofree char *sha256 = json_sha256(gpu);
        json_object_set(gpus, sha256, gpu);
        json_object_set_new(json, "gpu", json_string(sha256));
    }
    return json;
}

static json_t *assemble(const Sweep *sweep, const Baseline *baseline)
{
    const StudySpace *space = sweep->context.space;
    json_t *points = json_array(), *gpus = json_object();
    for (unsigned point = 0; point < space->points; point++)
        json_array_append_new(points, point_json(sweep, point, gpus));
    json_t *json = json_pack("{si ss ss ss so so}", "format", SWEEP_FORMAT, "version",
                             WARPGLASS_VERSION, "mode", mode_name(sweep->context.options.mode),
                             "cache", sweep->context.options.warm ? "warm" : "cold", "axes",
                             space_to_json(space), "points", points);
    for (unsigned point = 0; point < space->points; point++)
        if (json_object_get(sweep->rows[point], "code"))
            code_timed_add(json, sweep->rows[point]);
    rank_points(space, baseline, json);
    json_object_set_new(json, "gpus", gpus);
    return json;
}

json_t *sweep_run(const SweepOptions *options, unsigned *resumed, GError **error)
{
    const StudySpace *space = options->space;
    g_autofree Baseline *baseline = baseline_parse(space, options->baseline, error);
    if (!baseline)
        return NULL;
    if (g_mkdir_with_parents(options->journal, 0777) != 0) {
        fail_input(error, "cannot make the folder %s: %s", options->journal, g_strerror(errno));
        return NULL;
    }
    json_object_seed(0); /* Jansson wants this before there are threads */
    g_autoptr(References) references = references_new();
    g_autofree json_t **rows = g_new0(json_t *, space->points);
    Sweep sweep = {.options = options,
                   .context = {space, options->journal, options->options, options->skip_expect,
                               references, options->requirements},
                   .rows = rows};
    json_t *json = run_in_one_mode(&sweep, error) ? assemble(&sweep, baseline) : NULL;
    for (unsigned point = 0; point < space->points; point++)
        json_decref(rows[point]);
    *resumed = MIN(sweep.resumed, space->points);
    return json;
}
