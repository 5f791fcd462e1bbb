#include <inttypes.h>
#include <math.h>

#include "sim/modes/fast/estimate.h"

static const double WAITS = 0.04; /* added to the uncertainty where blocks wait for each other */

GArray *choose_waves(uint64_t blocks, uint64_t wave, uint64_t waves, bool unbroken)
{
    GArray *order = g_array_new(false, false, sizeof(uint64_t));
    const uint64_t last = (blocks - 1) % wave + 1;
    const uint64_t kept = sooner(waves * wave + last, blocks);
    append_blocks(order, 0, kept - last);
    append_blocks(order, unbroken ? kept - last : blocks - last, last);
    return order;
}

/* The pace changes once L2 is full and writes start to leave it. */
static uint64_t first_steady_wave(const Sample *sample, const LaunchCounts *counts, uint64_t waves)
{
    const Arch *arch = sample->plan.arch;
    const double filled = (double)arch->l2_size / footprint_size(&counts->footprint, arch).cached;
    const double filling =
        1.25 * filled * (double)counts->survey->blocks / (double)sample_wave(sample);
    const uint64_t settled =
        filled < 1 && !sample->plan.most_clusters ? (uint64_t)ceil(filling) : 0;
    return CLAMP(later(waves / 3, settled), 1, waves - MAX(FEWEST_WAVES - 1, waves / 5));
}

/* Twice the standard error of the mean pace of so many waves. */
static double scatter_of(const Sample *sample, double from, double wave, uint64_t span, double mean)
{
    double squares = 0;
    for (uint64_t i = 0; i < span; i++)
        squares += pow(sample_pace(sample, from + (double)i * wave, wave, wave) - mean, 2);
    return 2 * sqrt(squares) / (double)span;
}

Extension extend_waves(const Sample *sample, const LaunchCounts *counts, uint64_t blocks)
{
    const uint64_t kept = sample->order->len, waves = kept / sample_wave(sample);
    if (kept == blocks)
        return (Extension){0};
    const double wave = sample_work(sample) * (double)sample_wave(sample) / (double)kept;
    const uint64_t first = first_steady_wave(sample, counts, waves);
    const uint64_t span = waves - 2 - first, half = span / 2;
    const double pace = sample_pace(sample, (double)first * wave, wave, (double)span * wave);
    const double early = sample_pace(sample, (double)first * wave, wave, (double)half * wave);
    const double missing = sample_work(sample) * ((double)blocks / (double)kept - 1);
    const double scatter = scatter_of(sample, (double)first * wave, wave, span, pace);
    return (Extension){missing * pace,
                       missing * (MAX(fabs(pace - early), scatter) + pace * LEAST_UNCERTAINTY)};
}

bool estimate_by_waves(Sample *sample, const Population *population, uint64_t waves,
                       Estimate *estimate, GError **error)
{
    const Survey *survey = population->survey;
    sample_choose(sample,
                  choose_waves(survey->blocks, sample_wave(sample), waves, survey->signals));
    if (!sample_run(sample, INFINITY, error))
        return false;
    Extension extension = extend_waves(sample, population->counts, survey->blocks);
    extension.uncertainty +=
        extension.cycles * (population->variation.trend + survey->skeleton->polls * WAITS +
                            doubt_from_misses(sample, population->counts));
    extend_estimate(sample, population, extension, estimate);
    const uint64_t together = dim3_volume(survey->launch.cluster);
    g_string_printf(estimate->method, "Timed %" PRIu64 " of %" PRIu64 " blocks, %s.",
                    sample->order->len * together, survey->blocks * together,
                    survey->signals ? "the first ones, since they may signal each other"
                                    : "the first and the last");
    return true;
}
