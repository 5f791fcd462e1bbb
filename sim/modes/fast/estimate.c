#include "sim/modes/fast/estimate.h"

#include <math.h>

#include "sim/engine/totals.h"
#include "sim/modes/common/scale.h"

bool estimate_exactly(Sample *sample, Estimate *estimate, GError **error)
{
    if (!sample_run(sample, INFINITY, error))
        return false;
    estimate->cycles = (double)l2_finish(sample->engine->l2, engine_cycles(sample->engine));
    engine_totals(sample->engine, &estimate->tally, estimate->profile);
    estimate->uncertainty = 0;
    estimate->fills_l2 = true;
    g_string_assign(estimate->method, "Every block was timed.");
    return true;
}

void use_launch_counts(const LaunchCounts *counts, Estimate *estimate)
{
    const Tally timed = estimate->tally;
    estimate->tally.counters = counts->tally.counters;
    estimate->tally.counters.l1_sectors = timed.counters.l1_sectors;
    estimate->tally.counters.l1_hit_sectors = timed.counters.l1_hit_sectors;
    copy_memory_side(&estimate->tally, &timed);
    for (uint32_t pc = 0; pc < counts->survey->launch.code->insts->len; pc++) {
        InstProfile own = counts->profile[pc];
        memcpy(own.stalls + STALL_NOT_SELECTED, estimate->profile[pc].stalls + STALL_NOT_SELECTED,
               sizeof own.stalls - STALL_NOT_SELECTED * sizeof *own.stalls);
        estimate->profile[pc] = own;
    }
}

/* A sample of uneven blocks has more than its share of the heavy ones. */
static void scale_uneven(const Sample *sample, const Population *population, Estimate *estimate)
{
    const GridWork *work = &population->survey->work;
    const BlockWork timed = grid_work_sum(work, sample->order);
    const double factor = work->total.slots / timed.slots;
    Tally beyond = estimate->tally;
    scale_tally(&beyond, (work->total.cycles[LIMIT_L2] + 1) / (timed.cycles[LIMIT_L2] + 1));
    scale_tally(&estimate->tally, factor);
    scale_profile(estimate->profile, sample->plan.program->code, factor);
    copy_memory_side(&estimate->tally, &beyond);
    estimate->tally.counters.l1_sectors = beyond.counters.l1_sectors;
    estimate->tally.counters.l1_hit_sectors = beyond.counters.l1_hit_sectors;
    use_launch_counts(population->counts, estimate);
    const double most = estimate->cycles * sample->plan.arch->sm_count;
    stretch_waits(&estimate->tally, estimate->profile, sample->plan.program->code,
                  MIN(most / (double)later(estimate->tally.active_cycles, 1), 1));
}

void extend_estimate(const Sample *sample, const Population *population, Extension extension,
                     Estimate *estimate)
{
    estimate->cycles = (double)engine_cycles(sample->engine) + extension.cycles;
    estimate->uncertainty = extension.uncertainty / estimate->cycles;
    engine_totals(sample->engine, &estimate->tally, estimate->profile);
    const Counters *counters = &estimate->tally.counters;
    estimate->fills_l2 =
        counters->dram_read_bytes + counters->dram_write_bytes > sample->plan.arch->l2_size;
    if (!population->even && !population->survey->signals)
        return scale_uneven(sample, population, estimate);
    const double factor = (double)population->survey->blocks / sample->order->len;
    scale_tally(&estimate->tally, factor);
    scale_profile(estimate->profile, sample->plan.program->code, factor);
}

double busiest_share(const Sample *sample, bool with_dram)
{
    const Arch *arch = sample->plan.arch;
    g_autofree InstProfile *profile = g_new(InstProfile, sample->plan.program->code->insts->len);
    Tally tally;
    engine_totals(sample->engine, &tally, profile);
    double busiest = (double)tally.busy[RESOURCE_L2] / arch->l2_slices;
    if (with_dram)
        busiest = MAX(busiest, (double)tally.busy[RESOURCE_DRAM] / arch->dram_channels);
    for (Resource unit = RESOURCE_ISSUE; unit <= RESOURCE_INTERCONNECT; unit++)
        busiest = MAX(busiest, (double)tally.busy[unit] / arch->sm_count /
                                   (unit <= RESOURCE_TENSOR ? arch->sm_schedulers : 1));
    return MIN(busiest / TICKS_PER_CYCLE / MAX(sample_time_at(sample, sample_work(sample)), 1), 1);
}

/* Data is fetched once for as long as L2 holds it. If the sample, going on as it ended, would fetch
 * more than there is, its pace cannot last; unless L2 was full already, and the misses are real. */
double doubt_from_misses(const Sample *sample, const LaunchCounts *counts)
{
    const Arch *arch = sample->plan.arch;
    const FootprintSize size = footprint_size(&counts->footprint, arch);
    const double work = sample_work(sample), fetched = sample_fetched_at(sample, work);
    const double halfway = sample_fetched_at(sample, work / 2);
    const double rest = counts->slots / sample->engine->cluster_count / work - 1;
    const double projected = 2 * (fetched - halfway) * rest;
    const bool overflows = size.cached > (double)arch->l2_size;
    if (projected < 1 || (overflows && halfway * footprint_spread(&size) > (double)arch->l2_size))
        return 0;
    const double excess = MAX(1 - MAX(size.read - fetched, 0) / projected, 0);
    const double read = (double)sample->engine->tally.counters.l2_read_sectors * SECTOR_BYTES;
    /* A warp waits for the slowest of its loads, so a few misses cost as much as many. */
    const double waiting = MIN(8 * (fetched - halfway) / MAX(read, 1), 1);
    return excess * waiting * MIN((double)arch->l2_size / size.cached, 1) *
           (1 - busiest_share(sample, false)) / 2;
}
