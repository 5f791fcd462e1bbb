/* The sample is the launch in miniature: its first waves and its last, the blocks that end last,
 * and between them stretches from all over the grid, in order. The time that those take says what
 * the model of the schedule is worth in cycles, and the model says how much longer the whole launch
 * takes. */
#include <inttypes.h>
#include <math.h>

#include "sim/memory/hash.h"
#include "sim/modes/fast/estimate.h"
#include "sim/modes/fast/warming.h"

enum { MOST_STRETCHES = 64, BISECTIONS = 6 };

static const double LEAST_LATENCY = 0.3, MOST_LATENCY = 4; /* weights that are thought possible */
static const double TOLERANCE = 0.02; /* of the sample's time, in the model's tail */

/* The share of the added time that is in doubt for a sample of one wave. */
static const double SHORTNESS = 0.1;
static const double SETTLING = 16; /* waves for which a drift may go on */

/* A share of the time that the model hides behind a long block, which it may slow all the same. */
static const double HINDRANCE = 0.1;

/* Of the finished sample. */
typedef struct {
    Placement timed, all;
    Milestones milestones;
} Miniature;

Hypothesis hypothesis_at(unsigned index, double latency)
{
    static const double memory[HYPOTHESES] = {1, 3, 0.3};
    return (Hypothesis){{1, 1, memory[index], latency}, .oldest_first = index != 1};
}

static uint64_t share_of(uint64_t whole, uint64_t part, uint64_t parts)
{
    return whole / parts * part + whole % parts * part / parts;
}

/* A stretch is half a wave at the least, since neighbours share data and run in step. */
GArray *choose_stretches(uint64_t blocks, uint64_t wave, uint64_t waves)
{
    GArray *order = g_array_new(false, false, sizeof(uint64_t));
    const uint64_t kept = waves * wave + blocks % wave;
    if (kept >= blocks) {
        append_blocks(order, 0, blocks);
        return order;
    }
    const uint64_t head = STARTING_WAVES * wave, middle = kept - head - wave,
                   left_out = blocks - kept;
    const uint64_t count = sooner(sooner(MOST_STRETCHES, 2 * middle / wave), middle);
    append_blocks(order, 0, head);
    for (uint64_t i = 0; i < count; i++) {
        const uint64_t first = share_of(middle, i, count), gap = share_of(left_out, i, count);
        const uint64_t shift = scramble(i + 1) % (share_of(left_out, i + 1, count) - gap + 1);
        append_blocks(order, head + first + gap + shift, share_of(middle, i + 1, count) - first);
    }
    append_blocks(order, blocks - wave, wave);
    return order;
}

static int by_index(const void *left, const void *right)
{
    const uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static void add_stragglers(GArray *order, const Placement *all)
{
    const Hypothesis usual = hypothesis_at(0, 1), slow = hypothesis_at(1, MOST_LATENCY);
    schedule_blocks(all, &usual, order);
    schedule_blocks(all, &slow, order);
    g_array_sort(order, by_index);
    uint64_t *blocks = (uint64_t *)(void *)order->data;
    unsigned kept = 1;
    for (unsigned i = 1; i < order->len; i++)
        if (blocks[i] != blocks[kept - 1])
            blocks[kept++] = blocks[i];
    g_array_set_size(order, kept);
}

typedef struct {
    double worth;  /* cycles, for one of the model's */
    double misfit; /* by how much its tail is too long, as a share of the sample's time */
    double end;
} Fit;

static Fit fit_hypothesis(const Miniature *miniature, Hypothesis hypothesis)
{
    const Milestones model = schedule_blocks(&miniature->timed, &hypothesis, NULL);
    const Milestones timed = miniature->milestones;
    const double worth =
        (timed.last_wave - timed.steady_wave) / MAX(model.last_wave - model.steady_wave, 1);
    const double excess = worth * (model.end - model.last_wave) - (timed.end - timed.last_wave);
    return (Fit){worth, excess / timed.end, model.end};
}

/* The more latency weighs, the longer the tail. */
static Hypothesis fit_latency(const Miniature *miniature, unsigned index, double misfit)
{
    double low = LEAST_LATENCY, high = MOST_LATENCY;
    for (unsigned i = 0; i < BISECTIONS; i++) {
        const double middle = sqrt(low * high);
        *(fit_hypothesis(miniature, hypothesis_at(index, middle)).misfit < misfit ? &low : &high) =
            middle;
    }
    return hypothesis_at(index, sqrt(low * high));
}

/* The range of what is added under the hypotheses that explain the sample best. */
static Extension extend_by_model(const Miniature *miniature)
{
    double added[2 * HYPOTHESES], misfits[2 * HYPOTHESES], best = INFINITY;
    for (unsigned i = 0; i < 2 * HYPOTHESES; i++) {
        const Hypothesis hypothesis = fit_latency(miniature, i / 2, i % 2 ? TOLERANCE : -TOLERANCE);
        const Fit fit = fit_hypothesis(miniature, hypothesis);
        added[i] = fit.worth * (schedule_blocks(&miniature->all, &hypothesis, NULL).end - fit.end);
        misfits[i] = fabs(fit.misfit);
        best = MIN(best, misfits[i]);
    }
    double least = INFINITY, most = 0;
    for (unsigned i = 0; i < 2 * HYPOTHESES; i++)
        if (misfits[i] <= best + 2 * TOLERANCE) {
            least = MIN(least, MAX(added[i], 0));
            most = MAX(most, added[i]);
        }
    const double cycles = (least + most) / 2;
    return (Extension){cycles, most - cycles + MAX(best - TOLERANCE, 0) * cycles / 4};
}

/* How far the cycles for each block, or for each unit of work, differ between the halves. */
static double drift_of(const Sample *sample, const Population *population)
{
    const uint64_t wave = sample_wave(sample), last = sample->order->len - wave;
    const uint64_t turns[] = {STARTING_WAVES * wave, (STARTING_WAVES * wave + last) / 2, last};
    g_autoptr(GArray) first_half = g_array_copy(sample->order);
    double model[3] = {(double)turns[0], (double)turns[1], (double)turns[2]};
    if (!population->even) {
        Placement placement = placement_of(&population->survey->work, &sample->plan);
        const Hypothesis hypothesis = hypothesis_at(0, 1);
        placement.sms = sample->engine->cluster_count;
        placement.order = sample->order;
        const Milestones whole = schedule_blocks(&placement, &hypothesis, NULL);
        placement.order = g_array_set_size(first_half, (unsigned)(turns[1] + wave));
        model[0] = whole.steady_wave;
        model[1] = schedule_blocks(&placement, &hypothesis, NULL).last_wave;
        model[2] = whole.last_wave;
    }
    double timed[3];
    for (unsigned i = 0; i < 3; i++)
        timed[i] = sample_wave_time(sample, turns[i]);
    return 2 * fabs((timed[1] - timed[0]) / MAX(timed[2] - timed[0], 1) -
                    (model[1] - model[0]) / MAX(model[2] - model[0], 1));
}

/* Blocks start in step, and so crowd one resource after another. Data that steers them takes many
 * waves to set them apart, which gains most where no resource is either idle or full. And where the
 * work is level, any drift will go on; elsewhere it is mostly a change of work. */
static double doubt_from_pace(const Sample *sample, const Population *population, double waves)
{
    const Survey *survey = population->survey;
    const double busy = busiest_share(sample, true);
    const bool level = population->variation.trend < 0.1;
    const bool in_step = !survey->proved && grid_work_uses_l2(&survey->work) &&
                         population->variation.deviation < 0.1;
    return LEAST_UNCERTAINTY + (SHORTNESS + in_step * 0.6 * MIN(busy, 1 - busy)) / waves +
           (level ? 1 + SETTLING / waves : 0.3) * drift_of(sample, population);
}

bool estimate_by_stretches(Sample *sample, const Population *population, uint64_t waves,
                           Estimate *estimate, GError **error)
{
    const Survey *survey = population->survey;
    const uint64_t wave = sample_wave(sample);
    Miniature miniature = {.all = placement_of(&survey->work, &sample->plan)};
    miniature.all.sms = sample->engine->cluster_count;
    GArray *order = choose_stretches(survey->blocks, wave, waves);
    if (!population->even)
        add_stragglers(order, &miniature.all);
    sample_choose(sample, order);
    const bool warms = needs_warming(population->counts);
    if (!(warms ? sample_run_warmed(sample, survey, error) : sample_run(sample, INFINITY, error)))
        return false;
    miniature.timed = miniature.all;
    miniature.timed.order = order;
    const Milestones timed = miniature.milestones =
        (Milestones){sample_wave_time(sample, STARTING_WAVES * wave),
                     sample_wave_time(sample, order->len - wave),
                     (double)(engine_cycles(sample->engine) + sample->engine->dispatcher.latency)};
    const double middle = (double)(order->len - (STARTING_WAVES + 1) * wave);
    const double times = (double)(survey->blocks - order->len) / middle;
    const double left_out = (timed.last_wave - timed.steady_wave) * times;
    Extension extension =
        population->even ? (Extension){.cycles = left_out} : extend_by_model(&miniature);
    extension.uncertainty += HINDRANCE * MAX(left_out - extension.cycles, 0);
    extension.uncertainty +=
        extension.cycles * (doubt_from_pace(sample, population, middle / (double)wave) +
                            doubt_from_misses(sample, population->counts));
    extend_estimate(sample, population, extension, estimate);
    const uint64_t together = dim3_volume(survey->launch.cluster);
    g_string_printf(estimate->method,
                    "Timed %" PRIu64 " of %" PRIu64
                    " blocks, from all over the grid, since they %s.",
                    order->len * together, survey->blocks * together,
                    population->even ? "may differ in the data that they reach" : "differ");
    return true;
}
