/* The ways of sampling a launch. Each fills in an estimate of the whole. */
#pragma once

#include "sim/modes/common/counts.h"
#include "sim/modes/fast/sample.h"
#include "sim/modes/survey/schedule.h"

static const double LEAST_UNCERTAINTY = 0.02; /* of any time that a sample is extended by */

/* Fewer waves than this show no steady pace between the first and the last. */
enum { FEWEST_WAVES = 5 };

/* What is known of a launch before any of it is timed. */
typedef struct {
    const Survey *survey;
    const LaunchCounts *counts;
    Variation variation;
    bool even; /* the blocks differ too little to matter */
} Population;

typedef struct {
    double cycles, uncertainty;
    Tally tally;
    InstProfile *profile;
    GString *method; /* a sentence for the user */
    bool fills_l2;   /* the sample left L2 much as the whole launch would */
} Estimate;

typedef struct {
    double cycles, uncertainty; /* that the blocks left out would add */
} Extension;

/* estimate.c: what the ways share. */

bool estimate_exactly(Sample *sample, Estimate *estimate, GError **error);

/* Takes the counters of a finished sample of the whole GPU, and adds the rest. */
void extend_estimate(const Sample *sample, const Population *population, Extension extension,
                     Estimate *estimate);

/* Replaces what instructions count, in the totals and in the profile, with the launch's counts. */
void use_launch_counts(const LaunchCounts *counts, Estimate *estimate);

/* The share of the time so far for which the busiest resource was busy. */
double busiest_share(const Sample *sample, bool with_dram);

/* The share of the time left out that misses may take in the sample but not in the launch. */
double doubt_from_misses(const Sample *sample, const LaunchCounts *counts);

/* waves.c: for even blocks, the first waves stand for the rest. */

/* Picks `waves` whole waves of `blocks`, and a last wave of the true size: the first blocks and,
 * unless `unbroken`, the last. It picks all if there are no more. */
GArray *choose_waves(uint64_t blocks, uint64_t wave, uint64_t waves, bool unbroken);

/* For a finished sample of choose_waves's blocks, which stand for `blocks`. */
Extension extend_waves(const Sample *sample, const LaunchCounts *counts, uint64_t blocks);

bool estimate_by_waves(Sample *sample, const Population *population, uint64_t waves,
                       Estimate *estimate, GError **error);

/* stretches.c: for any others, stretches from all over the grid do. */

enum { FEWEST_STRETCHED_WAVES = 8 };

/* Picks the first waves and the last, and `waves` in all, with the remainder of the whole. */
GArray *choose_stretches(uint64_t blocks, uint64_t wave, uint64_t waves);

bool estimate_by_stretches(Sample *sample, const Population *population, uint64_t waves,
                           Estimate *estimate, GError **error);

/* The ways in which the model of the schedule may be wrong, but for the weight of latency. */
enum { HYPOTHESES = 3 };
Hypothesis hypothesis_at(unsigned index, double latency);

/* few_sms.c: for waves that are too long for either. It leaves the uncertainty infinite if a few
 * SMs cannot stand for all. */
bool estimate_by_few_sms(Sample *sample, const Population *population, double effort,
                         Estimate *estimate, GError **error);
