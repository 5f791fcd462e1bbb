#include "sim/modes/fast/sample.h"

enum { MOST_CHECKPOINTS = 1 << 13, WINDOWS_BETWEEN_REPORTS = 16, PACE_POINTS = 256 };

Sample *sample_new(Simulator *simulator, const SmPlan *plan, L2 *l2, uint32_t clusters,
                   GError **error)
{
    g_autoptr(Sample) sample = g_new0(Sample, 1);
    sample->simulator = simulator;
    sample->plan = *plan;
    sample->plan.most_clusters = clusters;
    plan_running_ahead(&sample->plan);
    sample->checkpoints = g_array_new(false, true, sizeof(Checkpoint));
    g_array_set_size(sample->checkpoints, 1);
    sample->checkpoint_windows = 1;
    const ExecOptions options = skeleton_options(simulator, plan);
    sample->engine = engine_new(&sample->plan, &simulator->topology, l2, &options,
                                simulator->options.threads, error);
    if (!sample->engine)
        return NULL;
    sample->watched = sample->engine->cluster_count;
    return g_steal_pointer(&sample);
}

void sample_free(Sample *sample)
{
    g_clear_pointer(&sample->engine, engine_free);
    g_clear_pointer(&sample->order, g_array_unref);
    g_free(sample->dispatched);
    g_array_unref(sample->checkpoints);
    g_free(sample);
}

uint64_t sample_wave(const Sample *sample)
{
    return (uint64_t)sample->engine->cluster_count * sample->plan.occupancy.blocks_per_sm;
}

void append_blocks(GArray *order, uint64_t first, uint64_t count)
{
    for (uint64_t block = first; block < first + count; block++)
        g_array_append_val(order, block);
}

void sample_choose(Sample *sample, GArray *order)
{
    sample->order = order;
    sample->engine->dispatcher.times = sample->dispatched = g_new0(Cycle, order->len);
    sample->engine->dispatcher.order = (const uint64_t *)(void *)order->data;
    sample->engine->dispatcher.total = order->len;
}

static Checkpoint *checkpoint_at(const Sample *sample, unsigned index)
{
    return &g_array_index(sample->checkpoints, Checkpoint, index);
}

static void thin_checkpoints(Sample *sample)
{
    for (unsigned i = 0; i < MOST_CHECKPOINTS / 2; i++)
        *checkpoint_at(sample, i) = *checkpoint_at(sample, 2 * i);
    g_array_set_size(sample->checkpoints, MOST_CHECKPOINTS / 2);
    sample->checkpoint_windows *= 2;
}

/* Misses are left out: a few SMs have more of them than their share. */
static double asked_of_l2(const Sample *sample)
{
    const Arch *arch = sample->plan.arch;
    const Counters *counters = &sample->engine->tally.counters;
    const double copies = arch->l2_private ? 1 : 2 - 1.0 / arch->l2_partitions;
    return ((double)counters->l2_read_sectors + (double)counters->l2_write_sectors * copies) *
           SECTOR_BYTES / (double)arch->l2_slice_width;
}

/* Clusters run ahead of the window by different amounts, so the time is their mean too. */
static void add_checkpoint(Sample *sample)
{
    const Engine *engine = sample->engine;
    uint64_t slots = 0, cycles = 0;
    for (uint32_t i = 0; i < sample->watched; i++) {
        const Cluster *cluster = &engine->clusters[i * engine->cluster_count / sample->watched];
        cycles += sample->done ? engine_cycles(engine) + engine->dispatcher.latency
                               : later(cluster->now, engine->window.start);
        for (uint32_t j = 0; j < cluster->count; j++)
            slots += cluster->sms[j]->issued;
    }
    if (sample->checkpoints->len == MOST_CHECKPOINTS)
        thin_checkpoints(sample);
    const Checkpoint checkpoint = {
        (double)slots / sample->watched,
        (double)cycles / sample->watched - (double)engine->dispatcher.latency, asked_of_l2(sample),
        (double)engine->tally.counters.dram_read_bytes};
    g_array_append_val(sample->checkpoints, checkpoint);
}

bool sample_step(Sample *sample, double work, GError **error)
{
    const Launch *launch = sample->plan.launch;
    if (!engine_step(sample->engine, &sample->done, error))
        return false;
    if (++sample->windows % sample->checkpoint_windows == 0 || sample->done)
        add_checkpoint(sample);
    if (sample->windows % WINDOWS_BETWEEN_REPORTS)
        return true;
    const double blocks = (double)(sample->engine->dispatcher.total * dim3_volume(launch->cluster));
    const double done =
        MAX((double)engine_finished_blocks(sample->engine) / blocks, sample_work(sample) / work);
    return simulator_report(sample->simulator, launch, done, error);
}

bool sample_run(Sample *sample, double work, GError **error)
{
    while (!sample->done && sample_work(sample) < work)
        if (!sample_step(sample, work, error))
            return false;
    return true;
}

double sample_work(const Sample *sample)
{
    return checkpoint_at(sample, sample->checkpoints->len - 1)->work;
}

static Checkpoint checkpoint_for(const Sample *sample, double work)
{
    unsigned low = 0, high = sample->checkpoints->len - 1;
    while (high - low > 1) {
        const unsigned middle = (low + high) / 2;
        *(checkpoint_at(sample, middle)->work < work ? &low : &high) = middle;
    }
    const Checkpoint *before = checkpoint_at(sample, low), *after = checkpoint_at(sample, high);
    const double share = CLAMP((work - before->work) / MAX(after->work - before->work, 1e-9), 0, 1);
    return (Checkpoint){work, before->cycle + share * (after->cycle - before->cycle),
                        before->load + share * (after->load - before->load),
                        before->fetched + share * (after->fetched - before->fetched)};
}

double sample_time_at(const Sample *sample, double work)
{
    return checkpoint_for(sample, work).cycle;
}

double sample_load_at(const Sample *sample, double work)
{
    return checkpoint_for(sample, work).load;
}

double sample_fetched_at(const Sample *sample, double work)
{
    return checkpoint_for(sample, work).fetched;
}

double sample_wave_time(const Sample *sample, uint64_t first)
{
    double sum = 0;
    for (uint64_t turn = first; turn < first + sample_wave(sample); turn++)
        sum += (double)sample->dispatched[turn];
    return sum / (double)sample_wave(sample);
}

double sample_pace(const Sample *sample, double from, double width, double distance)
{
    double cycles = 0;
    for (unsigned i = 0; i < PACE_POINTS; i++) {
        const double work = from + width * (i + 0.5) / PACE_POINTS;
        cycles += sample_time_at(sample, work + distance) - sample_time_at(sample, work);
    }
    return cycles / PACE_POINTS / distance;
}
