/* A few SMs run their blocks from start to end, which gives the shape of the launch: its prologues,
 * its epilogues and its last wave. But they have the memory system to themselves. So the whole GPU
 * runs the first iterations of the same loops, and the two paces tell what sharing it costs. */
#include <math.h>

#include "sim/engine/totals.h"
#include "sim/memory/hash.h"
#include "sim/modes/common/scale.h"
#include "sim/modes/fast/estimate.h"

enum {
    ENOUGH_CLUSTERS = 4, /* to time this many, waves are left out */
    MOST_CLUSTERS = 16,
    INTERVALS = 48,
    EXTRA_EFFORT = 4, /* the multiple of the usual effort that hard launches get */
};

static const double CONTENDED = 1.04; /* a slowdown that is taken for contention for bandwidth */
static const double BUSY = 0.3;       /* a load on L2 at which it matters who reads what when */
static const double UNSETTLED = 0.06; /* a drift of that slowdown */
static const double SMS_APART = 0.05; /* the share of a wave's time by which SMs may differ */
static const double MOST_UNEVEN_DOUBT = 0.06;

typedef struct {
    const Population *population;
    const LaunchCounts *counts;
    Sample *all, *few;
    Sample *later; /* the whole GPU in a later wave, or NULL if that is much like the first */
    L2 *few_l2, *later_l2;
    uint64_t blocks;             /* that fall to the few */
    double work;                 /* of each of them */
    double uneven, uneven_doubt; /* the whole launch's time over the few's, if blocks differ */
} Samples;

/* The few SMs are spaced evenly over the GPU, and get the blocks that round-robin dispatch would
 * give them. If blocks differ in cost, a random neighbour is taken instead. */
static uint64_t block_for(const Samples *samples, uint64_t turn)
{
    const uint64_t all = samples->all->engine->cluster_count,
                   few = samples->few->engine->cluster_count;
    const uint64_t block = turn / few * all + turn % few * all / few;
    const uint64_t range = sooner(all / few, samples->counts->survey->blocks - block);
    return block + (samples->population->even ? 0 : scramble((uint32_t)turn) % range);
}

static bool choose_few(Samples *samples, double effort, GError **error)
{
    const LaunchCounts *counts = samples->counts;
    const Sample *all = samples->all;
    const uint64_t clusters = all->engine->cluster_count, depth = all->plan.occupancy.blocks_per_sm;
    const double rounds = ceil((double)counts->survey->blocks / (double)clusters);
    const double affordable = effort / (counts->survey->effort / (double)counts->survey->blocks);
    const double shortest = MIN(rounds, (double)((FEWEST_WAVES + 1) * depth));
    const double count = MAX(affordable / rounds, MIN(affordable / shortest, ENOUGH_CLUSTERS));
    const uint64_t few = (uint64_t)CLAMP(count, 1, (double)sooner(MOST_CLUSTERS, clusters));
    const uint64_t waves = later((uint64_t)(affordable / (double)(few * depth)), FEWEST_WAVES);

    samples->few_l2 = l2_new(all->plan.arch, &all->simulator->topology);
    samples->few = sample_new(all->simulator, &all->plan, samples->few_l2, (uint32_t)few, error);
    if (!samples->few)
        return false;
    samples->few->engine->dispatcher.interval = all->engine->dispatcher.interval * clusters / few;
    samples->blocks = counts->survey->blocks / clusters * few +
                      (counts->survey->blocks % clusters * few + clusters - 1) / clusters;
    samples->work =
        counts->slots / (double)counts->survey->blocks * (double)samples->blocks / (double)few;
    GArray *order = samples->population->even
                        ? choose_waves(samples->blocks, few * depth, waves, false)
                        : choose_stretches(samples->blocks, few * depth, waves);
    for (unsigned i = 0; i < order->len; i++)
        g_array_index(order, uint64_t, i) = block_for(samples, g_array_index(order, uint64_t, i));
    sample_choose(samples->few, order);
    /* The few miss more than their share, which sets them apart more than it does real SMs. */
    if (samples->population->even && counts->survey->blocks < 3 * sample_wave(all))
        samples->few->engine->dispatcher.most_each = (order->len + few - 1) / few;
    /* In a partial wave, clusters differ in how many blocks they hold: like is compared with like.
     */
    if (counts->survey->blocks < sample_wave(all))
        samples->all->watched = (uint32_t)few;
    return true;
}

/* The model of the schedule says how the launch compares with the few's blocks. */
static void compare_uneven(Samples *samples)
{
    const Sample *few = samples->few;
    Placement all = placement_of(&samples->counts->survey->work, &few->plan), own = all;
    all.sms = samples->all->engine->cluster_count;
    own.sms = few->engine->cluster_count;
    own.interval *= (double)all.sms / own.sms;
    own.order = few->order;
    double least = INFINITY, most = 0;
    for (unsigned i = 0; i < 2 * HYPOTHESES; i++) {
        const Hypothesis hypothesis = hypothesis_at(i / 2, i % 2 ? 2 : 0.7);
        const double ratio = schedule_blocks(&all, &hypothesis, NULL).end /
                             schedule_blocks(&own, &hypothesis, NULL).end;
        least = MIN(least, ratio);
        most = MAX(most, ratio);
    }
    samples->uneven = (least + most) / 2;
    samples->uneven_doubt = most / samples->uneven - 1 + LEAST_UNCERTAINTY;
}

/* After how much work L2 holds all the data, for which the few would go on missing; or never. */
static double work_to_fill_l2(const Samples *samples)
{
    const Arch *arch = samples->all->plan.arch;
    const FootprintSize size = footprint_size(&samples->counts->footprint, arch);
    const Counters *counters = &samples->all->engine->tally.counters;
    if (size.cached > (double)arch->l2_size)
        return INFINITY;
    if (counters->dram_read_bytes < counters->l2_read_sectors * SECTOR_BYTES / 1000 + 1)
        return 0;
    const double loaded = (double)counters->dram_read_bytes / size.read;
    return loaded > 0.9 ? sample_work(samples->all) / 2 : INFINITY;
}

static bool run_few(Samples *samples, double limit, GError **error)
{
    if (!sample_run(samples->few, MIN(work_to_fill_l2(samples), limit), error))
        return false;
    if (!samples->few->done && sample_work(samples->few) < limit)
        footprint_preload(&samples->counts->footprint, samples->all->plan.arch, samples->few_l2);
    return sample_run(samples->few, limit, error);
}

/* Past the start, when all blocks are in step and nothing is cached. */
static double settled_pace(const Sample *sample, double work)
{
    return sample_pace(sample, 0.25 * work, 0.3 * work, 0.45 * work);
}

static double compared_work(const Samples *samples, const Sample *whole)
{
    return MIN(sample_work(whole), sample_work(samples->few));
}

static double slowdown(const Samples *samples, const Sample *whole, double share)
{
    const double work = share * compared_work(samples, whole);
    return settled_pace(whole, work) / settled_pace(samples->few, work);
}

/* In a partial wave the fullest SMs end last, and they hide the few's extra misses best. */
static bool has_fuller_sms(const Samples *samples)
{
    const uint64_t blocks = samples->counts->survey->blocks;
    const uint32_t clusters = samples->all->engine->cluster_count;
    return blocks > clusters && blocks < sample_wave(samples->all) && blocks % clusters;
}

/* What the few did in `own` cycles, putting `load` on L2, as the whole GPU would do it. A limit on
 * bandwidth spares a thin last wave, and weighs more on a burst of writes. */
static double contended_cycles(const Samples *samples, const Sample *whole, double own, double load)
{
    const double ratio = slowdown(samples, whole, 1), work = compared_work(samples, whole);
    const double usual_load =
        (sample_load_at(samples->few, work) - sample_load_at(samples->few, work / 4)) /
        (0.75 * work);
    if (ratio < 1 && has_fuller_sms(samples))
        return own;
    if (ratio < CONTENDED || usual_load <= 0)
        return own * ratio;
    const double limited = load / usual_load * settled_pace(whole, work);
    return CLAMP(limited, own, own * ratio * ratio);
}

static double first_wave_work(const Samples *samples)
{
    return samples->counts->slots / (double)samples->counts->survey->blocks *
           samples->all->plan.occupancy.blocks_per_sm;
}

/* The few's time from where the whole GPU stopped. */
static double remaining_cycles(const Samples *samples)
{
    const Sample *few = samples->few;
    const double from = compared_work(samples, samples->all);
    const double step = (sample_work(few) - from) / INTERVALS;
    double cycles = 0;
    for (unsigned i = 0; i < INTERVALS; i++) {
        const double start = from + i * step;
        const double end = i + 1 == INTERVALS && few->done ? (double)engine_cycles(few->engine)
                                                           : sample_time_at(few, start + step);
        const bool late = samples->later && start + step / 2 > first_wave_work(samples);
        cycles += contended_cycles(samples, late ? samples->later : samples->all,
                                   end - sample_time_at(few, start),
                                   sample_load_at(few, start + step) - sample_load_at(few, start));
    }
    return cycles;
}

/* Even one SM's blocks were too long: their loops go on at the pace that they had reached. */
static Extension extend_loops(const Samples *samples)
{
    const double done = sample_work(samples->few);
    const double cycles = MAX(samples->work - done, 0) * settled_pace(samples->few, done);
    return (Extension){cycles, cycles * (0.04 + samples->population->variation.heaviest / 2)};
}

/* No block has ended, so the SMs are taken to be full all the time. */
static void fill_sms(const Samples *samples, Estimate *estimate)
{
    const SmPlan *plan = &samples->all->plan;
    const double cycles = estimate->cycles * (double)dim3_volume(plan->launch->cluster);
    const uint64_t blocks = sooner(samples->counts->survey->blocks, sample_wave(samples->all));
    estimate->tally.active_cycles = (uint64_t)(cycles * samples->all->engine->cluster_count);
    estimate->tally.warp_cycles =
        (uint64_t)(cycles * (double)blocks * plan->occupancy.warps_per_block);
}

static double l2_sectors(const Tally *tally)
{
    return (double)later(tally->counters.l2_read_sectors + tally->counters.l2_write_sectors, 1);
}

/* What L2 and the memory would count for so many slots. */
static Tally whole_tally(const Sample *whole, double slots)
{
    Tally tally = whole->engine->tally;
    scale_tally(&tally, slots / (sample_work(whole) * whole->engine->cluster_count));
    return tally;
}

static void take_totals(const Samples *samples, double stretch, Estimate *estimate)
{
    const LaunchCounts *counts = samples->counts;
    const Sample *few = samples->few, *all = samples->all;
    const bool scales = few->done && samples->population->even;
    const double factor = scales ? (double)counts->survey->blocks / few->order->len
                                 : counts->slots / sample_work(few) / few->watched;
    engine_totals(few->engine, &estimate->tally, estimate->profile);
    scale_tally(&estimate->tally, factor);
    scale_profile(estimate->profile, counts->survey->launch.code, factor);
    stretch_waits(&estimate->tally, estimate->profile, counts->survey->launch.code, stretch);
    if (!scales)
        use_launch_counts(counts, estimate);
    if (!few->done)
        fill_sms(samples, estimate);

    /* Hits and merged reads depend on all SMs being there, but writes may not have begun. */
    Counters *counters = &estimate->tally.counters;
    const uint64_t written = counters->l2_write_sectors;
    const double first =
        samples->later ? (double)sample_wave(all) / (double)counts->survey->blocks : 1;
    Tally beyond = whole_tally(all, first * counts->slots);
    if (samples->later) {
        const Tally rest = whole_tally(samples->later, (1 - first) * counts->slots);
        tally_add(&beyond, &rest);
    }
    copy_memory_side(&estimate->tally, &beyond);
    const double before = l2_sectors(&estimate->tally);
    counters->l2_hit_sectors += written;
    counters->l2_hit_sectors -= sooner(counters->l2_write_sectors, counters->l2_hit_sectors);
    counters->l2_write_sectors = written;
    estimate->tally.busy[RESOURCE_L2] =
        scaled_count(estimate->tally.busy[RESOURCE_L2], l2_sectors(&estimate->tally) / before);
}

/* How far the slowdown may be off, given that over half the work it is about twice as far. */
static double drift_of(const Samples *samples, const Sample *whole)
{
    return fabs(slowdown(samples, whole, 1) - slowdown(samples, whole, 0.5)) / 2;
}

/* Where an SM's blocks end together, the first SMs to be free may take more than their share of the
 * last wave. A few SMs cannot tell. */
static double doubt_from_crowding(const Samples *samples)
{
    const Sample *few = samples->few;
    const double depth = few->plan.occupancy.blocks_per_sm;
    if (few->order->len <= sample_wave(few) || depth < 2)
        return 0;
    const double share =
        ceil((double)samples->counts->survey->blocks / samples->all->engine->cluster_count);
    const double wave_end = sample_time_at(few, first_wave_work(samples));
    const double first_end = (double)few->dispatched[sample_wave(few)];
    const double gap = MAX(wave_end - first_end, 1) / (depth - 1);
    const double more = MIN(depth * ceil(share / depth) - share, floor(SMS_APART * wave_end / gap));
    return more / share * busiest_share(samples->all, false);
}

static void conclude(const Samples *samples, Estimate *estimate)
{
    const LaunchCounts *counts = samples->counts;
    const Sample *few = samples->few;
    const Sample *usual = samples->later ? samples->later : samples->all;
    const double compared = compared_work(samples, samples->all),
                 ratio = slowdown(samples, usual, 1);
    const double drift = drift_of(samples, usual);
    const double timed = sample_time_at(samples->all, compared) + remaining_cycles(samples);
    const Extension extension = !samples->population->even
                                    ? (Extension){timed * (samples->uneven - 1) / ratio,
                                                  timed * samples->uneven * samples->uneven_doubt}
                                : few->done ? extend_waves(few, counts, samples->blocks)
                                            : extend_loops(samples);
    const double unseen = remaining_cycles(samples) + extension.cycles * ratio;
    /* Which SMs get the last wave's blocks is a matter of chance too. */
    const double waves = (double)counts->survey->blocks / (double)sample_wave(samples->all);
    const double chance = waves > 1 ? 0.06 / waves + doubt_from_crowding(samples) : 0;
    const double sharing = ratio < 1 && has_fuller_sms(samples) ? 1 - ratio : fabs(ratio - 1) / 4;
    estimate->cycles = sample_time_at(samples->all, compared) + unseen;
    estimate->fills_l2 = false;
    estimate->uncertainty =
        (extension.uncertainty +
         unseen * (LEAST_UNCERTAINTY + chance + doubt_from_misses(samples->all, counts) +
                   (drift + sharing) / ratio)) /
        estimate->cycles;
    take_totals(samples,
                estimate->cycles / (sample_time_at(few, sample_work(few)) + extension.cycles),
                estimate);

    const unsigned together = (unsigned)dim3_volume(counts->survey->launch.cluster);
    g_string_printf(estimate->method, "Timed %s%u blocks on %u of the SMs",
                    few->done ? "" : "the first iterations of ", few->order->len * together,
                    few->engine->cluster_count * together);
    g_string_append_printf(estimate->method, ", and the first %.2g%% of the launch on all.",
                           100 * sample_time_at(samples->all, compared) / estimate->cycles);
}

/* The first wave is special: neighbouring blocks start together in the same groups of SMs, and
 * their reads merge. Later blocks come to whichever SM is free, and find L2 full. */
static bool run_later_wave(Samples *samples, double work, GError **error)
{
    const Sample *all = samples->all;
    const Arch *arch = all->plan.arch;
    const uint64_t blocks = samples->counts->survey->blocks, wave = sample_wave(all);
    samples->later_l2 = l2_new(arch, &all->simulator->topology);
    footprint_preload(&samples->counts->footprint, arch, samples->later_l2);
    samples->later = sample_new(all->simulator, &all->plan, samples->later_l2, 0, error);
    if (!samples->later)
        return false;
    GArray *order = g_array_new(false, false, sizeof(uint64_t));
    for (uint64_t block = sooner(wave, blocks - wave); block < sooner(blocks, 4 * wave); block++)
        g_array_append_val(order, block);
    uint64_t *first = (uint64_t *)(void *)order->data;
    for (uint32_t i = 1; i < wave; i++) {
        const uint32_t other = scale_below(scramble(i), i + 1);
        const uint64_t block = first[i];
        first[i] = first[other];
        first[other] = block;
    }
    sample_choose(samples->later, order);
    /* They come over a while, but all in time for the pace to settle. */
    samples->later->engine->dispatcher.interval =
        later(all->engine->dispatcher.interval,
              to_ticks(0.15 * sample_time_at(samples->few, work) / (double)wave));
    return sample_run(samples->later, work, error);
}

/* Whether the memory system has a say in the time, or might if no reads merged. */
static bool is_memory_bound(const Samples *samples)
{
    const LaunchCounts *counts = samples->counts;
    const double cycles = samples->work * settled_pace(samples->few, sample_work(samples->few));
    const double load = (counts->read_slice_cycles + counts->write_slice_cycles) /
                        samples->all->plan.arch->l2_slices;
    return slowdown(samples, samples->all, 1) > CONTENDED || load > BUSY * cycles;
}

/* `work` is what the usual effort buys on each cluster of the whole GPU. */
static bool look_closer(Samples *samples, double work, GError **error)
{
    const bool has_waves = samples->counts->survey->blocks > sample_wave(samples->all);
    const double most = 0.75 * (has_waves ? first_wave_work(samples) : samples->work);
    if (!has_waves)
        return sample_run(samples->all, MIN(EXTRA_EFFORT * work / 2, most), error);
    if (!run_later_wave(samples, MIN(work, most), error))
        return false;
    /* Going on until it settles costs far less than dropping the sample would. */
    return drift_of(samples, samples->later) < UNSETTLED ||
           sample_run(samples->later, MIN(EXTRA_EFFORT * work, most), error);
}

static bool take_samples(Samples *samples, double effort, Estimate *estimate, GError **error)
{
    const LaunchCounts *counts = samples->counts;
    const double affordable = effort * counts->slots / counts->survey->effort;
    const double each = affordable / samples->all->engine->cluster_count;
    const bool even = samples->population->even;
    if (!choose_few(samples, (even ? 0.5 : 1) * effort, error))
        return false;
    if (!even)
        compare_uneven(samples);
    estimate->uncertainty = INFINITY;
    if (samples->uneven_doubt > MOST_UNEVEN_DOUBT)
        return true;
    const double limit =
        even ? EXTRA_EFFORT * affordable / samples->few->engine->cluster_count : INFINITY;
    if (!sample_run(samples->all, 0.5 * each, error) ||
        (!samples->all->done && !run_few(samples, limit, error)))
        return false;
    if (!samples->all->done && is_memory_bound(samples)) {
        if (samples->work < EXTRA_EFFORT * each)
            return estimate_exactly(samples->all, estimate, error);
        if (even && counts->survey->linear &&
            (FEWEST_WAVES + 1) * first_wave_work(samples) < EXTRA_EFFORT * each)
            return estimate_by_waves(samples->all, samples->population, FEWEST_WAVES, estimate,
                                     error);
        if (!look_closer(samples, each, error))
            return false;
    }
    if (samples->all->done)
        return estimate_exactly(samples->all, estimate, error);
    conclude(samples, estimate);
    return true;
}

bool estimate_by_few_sms(Sample *sample, const Population *population, double effort,
                         Estimate *estimate, GError **error)
{
    Samples samples = {population, population->counts, .all = sample};
    const bool done = take_samples(&samples, effort, estimate, error);
    g_clear_pointer(&samples.few, sample_free);
    g_clear_pointer(&samples.later, sample_free);
    g_clear_pointer(&samples.few_l2, l2_free);
    g_clear_pointer(&samples.later_l2, l2_free);
    return done;
}
