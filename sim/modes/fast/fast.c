#include "sim/modes/fast/fast.h"

#include <math.h>

#include "sim/engine/collect.h"
#include "sim/memory/dram.h"
#include "sim/memory/l2_costs.h"
#include "sim/metrics/summary.h"
#include "sim/modes/fast/estimate.h"

enum {
    MANY_WAVES = 20, /* among so many, single blocks do not decide how the last one ends */
    GROWTH = 3,      /* from a sample that was too uncertain to the next */
};

static const double USUAL_EFFORT = 0.5 * EFFORT_SECOND;
static const double COUNTING_SHARE = 0.1;
static const double LEEWAY = 2; /* up to this many times the effort is spent to time every block */
static const double DETAILED_EFFORTS = 4;  /* up to this many, `auto` samples nothing */
static const double LARGEST_SAMPLE = 0.66; /* of the blocks */
static const double SURVEY_SHARE = 0.05;
static const double MOST_UNCERTAINTY = 0.07;
static const double MOST_BY_FEW_SMS = 0.15; /* whose estimate of it is cautious */

typedef struct {
    Simulator *simulator;
    SmPlan plan;
    Population population;
    double waves;
    L2 *l2_before;
    MemorySnapshot *memory_before;
    Sample *sample;
    Estimate estimate;
} Sampling;

static double effort_of(const Simulator *simulator)
{
    return simulator->options.effort > 0 ? simulator->options.effort * USUAL_EFFORT : USUAL_EFFORT;
}

/* Whether no block is heavy enough to be left running after the others. */
static bool has_no_straggler(Variation variation, double waves)
{
    return variation.heaviest <= MAX(0.05, 0.01 * waves);
}

static bool is_even(Variation variation, double waves)
{
    if (waves < MANY_WAVES)
        return MAX(variation.heaviest, variation.lightest) <= 0.05;
    return variation.deviation <= 0.02 && has_no_straggler(variation, waves);
}

/* A sample of blocks that signal each other must leave out none but the last ones. */
static bool can_be_sampled(const Sampling *sampling)
{
    const Variation variation = sampling->population.variation;
    return !sampling->population.survey->signals ||
           (variation.trend <= 0.03 && has_no_straggler(variation, sampling->waves));
}

/* A few SMs cannot show how data that chooses addresses fares in the caches. */
static bool can_few_sms_stand_for_all(const Survey *survey)
{
    return !(survey->skeleton->writes & MEMORY_GLOBAL) &&
           (survey->proved || !(survey->skeleton->steering & MEMORY_GLOBAL) ||
            !grid_work_uses_l2(&survey->work));
}

/* Each sample starts from the memory and the caches that the launch found. */
static bool start_sample(Sampling *sampling, GError **error)
{
    Simulator *simulator = sampling->simulator;
    const Survey *survey = sampling->population.survey;
    if (sampling->sample) {
        sample_free(sampling->sample);
        survey_restore_memory(survey, sampling->memory_before);
        g_clear_pointer(&simulator->l2, l2_free);
        if (sampling->l2_before)
            l2_copy(simulator_l2(simulator), sampling->l2_before);
    }
    sampling->memory_before = survey_save_memory(survey);
    sampling->sample = sample_new(simulator, &sampling->plan, simulator_l2(simulator), 0, error);
    return sampling->sample;
}

static bool is_certain_enough(const Sampling *sampling, double most)
{
    return sampling->estimate.uncertainty <= most;
}

/* Takes larger and larger samples until one is certain enough, and at last every block. */
static bool sample_waves(Sampling *sampling, GError **error)
{
    const Population *population = &sampling->population;
    const Survey *survey = population->survey;
    const bool steady = survey->signals || (population->even && survey->linear);
    /* Waits for other blocks take long to settle into a rhythm. */
    const uint64_t fewest = survey->skeleton->polls ? GROWTH * FEWEST_WAVES
                            : steady                ? FEWEST_WAVES
                                                    : FEWEST_STRETCHED_WAVES;
    /* Where the survey ran every block, a larger sample adds little to the cost. */
    const double share =
        MAX(effort_of(sampling->simulator) / survey->effort, survey->proved ? 0 : SURVEY_SHARE);
    uint64_t waves = later((uint64_t)(share * sampling->waves), fewest);
    for (; (double)waves + 0.5 <= LARGEST_SAMPLE * sampling->waves; waves *= GROWTH) {
        if (!(steady ? estimate_by_waves : estimate_by_stretches)(
                sampling->sample, population, waves, &sampling->estimate, error))
            return false;
        if (is_certain_enough(sampling, MOST_UNCERTAINTY))
            return true;
        if (!start_sample(sampling, error))
            return false;
    }
    return estimate_exactly(sampling->sample, &sampling->estimate, error);
}

static bool choose_and_estimate(Sampling *sampling, GError **error)
{
    Population *population = &sampling->population;
    const Survey *survey = population->survey;
    const double effort = effort_of(sampling->simulator);
    if (survey->effort > LEEWAY * effort && sampling->simulator->l2) {
        sampling->l2_before = l2_new(sampling->plan.arch, &sampling->simulator->topology);
        l2_copy(sampling->l2_before, sampling->simulator->l2);
    }
    if (!start_sample(sampling, error))
        return false;
    sampling->waves = (double)survey->blocks / (double)sample_wave(sampling->sample);
    population->variation =
        grid_work_variation(&survey->work, sampling->plan.occupancy.blocks_per_sm);
    population->even = is_even(population->variation, sampling->waves);
    if (survey->effort <= LEEWAY * effort || !can_be_sampled(sampling))
        return estimate_exactly(sampling->sample, &sampling->estimate, error);
    const double affordable = sampling->waves * effort / survey->effort;
    /* For uneven blocks, the whole GPU is worth more effort. */
    const double leeway = population->even ? LEEWAY : 4 * LEEWAY;
    if ((affordable * leeway < FEWEST_WAVES + 1 ||
         LARGEST_SAMPLE * sampling->waves < FEWEST_WAVES + 1) &&
        can_few_sms_stand_for_all(survey)) {
        if (!estimate_by_few_sms(sampling->sample, population, effort, &sampling->estimate, error))
            return false;
        if (is_certain_enough(sampling, MOST_BY_FEW_SMS))
            return true;
        if (!start_sample(sampling, error))
            return false;
    }
    return sample_waves(sampling, error);
}

/* A sample repeats its first misses, and ends with too many of its writes still in L2. */
static void bound_dram_traffic(const Arch *arch, const LaunchCounts *counts, double clock_hz,
                               Tally *tally)
{
    const FootprintSize size = footprint_size(&counts->footprint, arch);
    Counters *counters = &tally->counters;
    const double staying = (double)(arch->l2_size + arch->llc_size) / size.cached;
    if (staying >= 1)
        counters->dram_read_bytes = sooner(counters->dram_read_bytes, (uint64_t)size.read);
    else
        counters->dram_write_bytes =
            later(counters->dram_write_bytes, (uint64_t)(size.written * (1 - staying)));
    const double bytes = (double)(counters->dram_read_bytes + counters->dram_write_bytes);
    tally->busy[RESOURCE_DRAM] =
        to_ticks(bytes / arch->dram_bandwidth * clock_hz * arch->dram_channels);
}

/* A sample may fit in the last-level cache where the launch does not. The launch then evicts its
 * data before it comes round again, and takes as long as DRAM needs for it. */
static void outgrow_llc(const Sampling *sampling, Estimate *estimate)
{
    const Arch *arch = sampling->plan.arch;
    const FootprintSize size = footprint_size(&sampling->population.counts->footprint, arch);
    Counters *counters = &estimate->tally.counters;
    const double bytes = MIN(size.read + size.written, size.cached);
    if (!arch->llc_size || bytes <= (double)arch->llc_size)
        return;
    const double kept = sampling->simulator->options.warm ? 0 : (double)arch->llc_size / bytes;
    counters->dram_read_bytes = later(counters->dram_read_bytes, (uint64_t)size.read);
    counters->dram_write_bytes =
        later(counters->dram_write_bytes, (uint64_t)(size.written * (1 - kept)));
    const double seconds = dram_busy_seconds(arch, (double)counters->dram_read_bytes,
                                             (double)counters->dram_write_bytes, 0);
    estimate->cycles = MAX(estimate->cycles, seconds * sampling->plan.clock_hz);
}

static void conclude(Sampling *sampling, Needs needs, LaunchResult *result)
{
    const SmPlan *plan = &sampling->plan;
    const LaunchCounts *counts = sampling->population.counts;
    Estimate *estimate = &sampling->estimate;
    if (estimate->uncertainty > 0) {
        outgrow_llc(sampling, estimate);
        bound_dram_traffic(plan->arch, counts, plan->clock_hz, &estimate->tally);
        const double written = footprint_size(&counts->footprint, plan->arch).written;
        estimate->cycles += l2_write_back_seconds(plan->arch, written) * plan->clock_hz;
    }
    if (needs.caches && !estimate->fills_l2)
        footprint_preload(&counts->footprint, plan->arch, simulator_l2(sampling->simulator));
    result->mode = MODE_FAST;
    result->profile = g_steal_pointer(&estimate->profile);
    engine_collect(sampling->sample->engine, result->inspection);
    result->uncertainty = estimate->uncertainty;
    if (estimate->uncertainty > 0)
        g_string_append_printf(estimate->method, " %s", survey_method(counts->survey));
    result->method = g_strdup(estimate->method->str);
    summarise(plan->arch, &estimate->tally, (Cycle)estimate->cycles, plan->clock_hz, result);
}

static bool time_sample(Simulator *simulator, SmPlan plan, const LaunchCounts *counts, Needs needs,
                        LaunchResult *result, GError **error)
{
    const Survey *survey = counts->survey;
    plan.launch = &survey->launch;
    g_autoptr(GString) method = g_string_new(NULL);
    Sampling sampling = {simulator, plan, .population = {survey, .counts = counts},
                         .estimate = {.profile = g_new0(InstProfile, plan.launch->code->insts->len),
                                      .method = method}};
    const bool timed = choose_and_estimate(&sampling, error);
    if (timed)
        conclude(&sampling, needs, result);
    survey_restore_memory(survey, sampling.memory_before);
    g_clear_pointer(&sampling.sample, sample_free);
    g_clear_pointer(&sampling.l2_before, l2_free);
    g_free(sampling.estimate.profile);
    return timed;
}

double fast_least_effort(const Simulator *simulator)
{
    return DETAILED_EFFORTS * effort_of(simulator);
}

bool simulate_fast(Simulator *simulator, const SmPlan *plan, const Survey *survey, Needs needs,
                   LaunchResult *result, GError **error)
{
    const CountOptions options = {.effort = COUNTING_SHARE * effort_of(simulator)};
    g_autoptr(LaunchCounts) counts = count_launch(simulator, plan, survey, &options, error);
    return counts && time_sample(simulator, *plan, counts, needs, result, error);
}
