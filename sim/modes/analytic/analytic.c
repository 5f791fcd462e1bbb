#include "sim/modes/analytic/analytic.h"

#include <math.h>

#include "isa/tensor_forms.h"
#include "sim/metrics/summary.h"
#include "sim/modes/analytic/hierarchy.h"
#include "sim/modes/analytic/path.h"
#include "sim/modes/common/scale.h"
#include "sim/modes/survey/schedule.h"

static const double COUNTING_EFFORT = 0.02 * EFFORT_SECOND;

/* Cycles that one block costs. */
typedef struct {
    double compute; /* on the busiest of its SM's arithmetic pipes, or of issue */
    double feed;    /* on the busiest of its SM's paths for data */
    double path;    /* on its slowest warp, if no load missed L1 */
    double misses;  /* that they add to that */
    double stages;  /* that a pipeline of bulk copies leaves exposed */
    double longest; /* path and misses, in the block where they are longest */
    bool in_step;   /* its warps synchronise at barriers, and so wait for memory all at once */
} BlockCost;

/* A maximum with its corner rounded: work overlaps, but not perfectly, as two limits come close. */
static double overlapped(double a, double b)
{
    return cbrt(a * a * a + b * b * b);
}

static double busy_cycles(const Tally *tally, Resource resource)
{
    return (double)tally->busy[resource] / TICKS_PER_CYCLE;
}

/* The work that asynchronous units do for instructions that take next to no time themselves. */
static void add_asynchronous_work(const SmPlan *plan, const LaunchCounts *counts, const Path *path,
                                  Tally *tally)
{
    const Arch *arch = plan->arch;
    double tensor = path->mma_cycles * arch->sm_schedulers, transfers = 0;
    double bytes = path->mma_bytes;
    for (uint32_t pc = 0; pc < plan->launch->code->insts->len; pc++) {
        const Inst *inst = code_inst(plan->launch->code, pc);
        const MatrixShape *shape = &inst->matrix;
        const double executed = (double)counts->profile[pc].executed;
        if (inst->op == OP_TMEM_LD || inst->op == OP_TMEM_ST)
            transfers += executed * (inst->dst_count + inst->src_count - 1) * WARP_LANES *
                         sizeof(uint32_t) / arch->tensor_memory_width;
        if (inst->op != OP_WGMMA)
            continue;
        tensor += executed * wgmma_cycles(arch, shape);
        bytes += executed / WARPS_IN_GROUP *
                 (mma_operand_bytes(shape->n, shape, shape->b_type) +
                  shape->a_in_shared * mma_operand_bytes(shape->m, shape, shape->a_type));
    }
    tally->busy[RESOURCE_TENSOR] += to_ticks(tensor);
    tally->busy[RESOURCE_TENSOR_MEMORY] += to_ticks(transfers);
    tally->busy[RESOURCE_MEMORY_PIPE] += to_ticks(shared_memory_cycles(arch, bytes));
    tally->tensor_peak = MAX(tally->tensor_peak, path->tensor_peak);
}

/* A stage of shared memory is filled, signalled, used and released in turn. The block's stages do
 * that side by side, and what of one round is longer than all their uses is exposed. */
static double exposed_stages(const SmPlan *plan, const Path *path, double compute, double latency)
{
    const Arch *arch = plan->arch;
    const double blocks = (double)dim3_volume(plan->launch->grid);
    if (path->stages == 0 || path->stage_bytes == 0)
        return 0;
    const double steps = path->stages / blocks, bytes = path->stage_bytes / path->stages;
    const double depth = MAX(floor(plan->occupancy.needs.shared / bytes), 1);
    const double copy =
        arch->tma_latency + arch->tma_map_latency + latency + bytes / arch->link_read_width;
    const double sync = 2.0 * arch->barrier_object_latency + arch->tensor_async_latency;
    const double use = compute / steps;
    return copy + steps * MAX((copy + sync + use) / depth - use, 0);
}

static BlockCost block_cost(const SmPlan *plan, const LaunchCounts *counts, const Path *path,
                            const Tally *tally, double latency)
{
    const Arch *arch = plan->arch;
    const double blocks = (double)dim3_volume(plan->launch->grid);
    const double far_share =
        (latency - arch->l1_latency) / MAX(path->far_latency - arch->l1_latency, 1);
    BlockCost cost = {
        .path = path->cycles[IF_CACHED] / (double)counts->survey->blocks,
        .misses = (path->cycles[IF_FAR] - path->cycles[IF_CACHED]) /
                  (double)counts->survey->blocks * far_share,
        .longest = path->most[IF_CACHED] + (path->most[IF_FAR] - path->most[IF_CACHED]) * far_share,
        .in_step = path->barriers > 0 || path->stages > 0,
    };
    for (Resource unit = RESOURCE_ISSUE; unit <= RESOURCE_TENSOR; unit++)
        cost.compute = MAX(cost.compute, busy_cycles(tally, unit) / arch->sm_schedulers / blocks);
    for (Resource unit = RESOURCE_MEMORY_PIPE; unit <= RESOURCE_INTERCONNECT; unit++) {
        const double units = unit == RESOURCE_TENSOR_MEMORY ? arch->sm_schedulers : 1;
        cost.feed = MAX(cost.feed, busy_cycles(tally, unit) / units / blocks);
    }
    cost.stages = exposed_stages(plan, path, cost.compute, latency);
    return cost;
}

static double block_alone(const BlockCost *cost)
{
    const double work = MAX(cost->compute, cost->feed), waits = cost->misses + cost->stages;
    return (cost->in_step ? hypot(work, cost->path) : cost->path) + waits;
}

/* So many blocks that share an SM: their waits overlap, and their work adds up. */
static double wave_cycles(const BlockCost *cost, double blocks)
{
    const double work = blocks * overlapped(cost->compute, cost->feed), alone = block_alone(cost);
    if (blocks == 0)
        return 0;
    return blocks == 1 && cost->in_step ? MAX(work, alone) : overlapped(work, alone);
}

/* Code that outgrows an SM's cache comes in while its first block runs. */
static double fetch_cycles(const SmPlan *plan, const LaunchCounts *counts)
{
    const SmProgram *program = plan->program;
    if (is_code_resident(plan))
        return 0;
    uint64_t executed = 0;
    for (const CodeRun *run = program->runs; run < program->runs + program->run_count; run++)
        if (counts->profile[program->groups[run->first_group].pc].executed)
            executed += run->instructions;
    return (double)(executed * fetch_time(plan, executed)) / TICKS_PER_CYCLE;
}

/* How many lines of L2 a wait is for: a warp's, or if they are in step the whole block's. */
static double lines_in_a_wait(const SmPlan *plan, const Path *path)
{
    const double waits = (path->cycles[IF_FAR] - path->cycles[IF_CACHED]) /
                         MAX(path->far_latency - plan->arch->l1_latency, 1);
    if (path->stages > 0)
        return WARP_LANES;
    const double warps = path->barriers > 0 ? 1 : plan->occupancy.warps_per_block;
    return CLAMP(path->lines / warps / MAX(waits, 1), 1, WARP_LANES);
}

/* How much longer the blocks take as they are than if each did the mean, whose cost is known. */
static double unevenness(const SmPlan *plan, const GridWork *work, const BlockCost *cost)
{
    const Variation variation = grid_work_variation(work, plan->occupancy.blocks_per_sm);
    const double waves = (double)dim3_volume(plan->launch->grid) / plan->arch->sm_count /
                         plan->occupancy.blocks_per_sm;
    if (variation.heaviest <= 0.01 * MAX(waves, 1))
        return 0;
    const BlockWork mean = grid_work_mean(work);
    Hypothesis hypothesis = {{cost->compute, cost->feed}, .oldest_first = true};
    for (Limit limit = 0; limit < LIMITS; limit++)
        hypothesis.weights[limit] /= MAX(mean.cycles[limit], 1e-9);
    /* Latency matters most in the longest block, so that one's is made to fit. */
    double most = 1;
    for (unsigned i = 0; i < work->ranges->len; i++)
        most = MAX(most, grid_work_range(work, i)->work.cycles[LIMIT_LATENCY]);
    hypothesis.weights[LIMIT_LATENCY] = (cost->longest + cost->stages) / most;
    GridWork even;
    grid_work_init(&even);
    grid_work_append(&even, mean, work->blocks);
    const Placement actual = placement_of(work, plan), levelled = placement_of(&even, plan);
    const double longer = schedule_blocks(&actual, &hypothesis, NULL).end -
                          schedule_blocks(&levelled, &hypothesis, NULL).end;
    grid_work_destroy(&even);
    return longer;
}

/* The launch's terms, in cycles. */
typedef struct {
    double rounds, waves; /* on the busiest SM: its blocks, and the waves that they form */
    BlockCost block;
    Hierarchy memory;
    double on_sms, dispatch, fetch;
    double total;
} Terms;

static Terms combine(const SmPlan *plan, const LaunchCounts *counts, BlockCost block,
                     Hierarchy memory)
{
    const Arch *arch = plan->arch;
    const double blocks = (double)dim3_volume(plan->launch->grid), alone = block_alone(&block);
    const double depth = plan->occupancy.blocks_per_sm, rounds = ceil(blocks / arch->sm_count);
    Terms terms = {rounds, ceil(rounds / depth), block, memory,
                   .dispatch = blocks * arch->dispatch_interval * plan->clock_hz};
    const double shared = floor(rounds / depth) * wave_cycles(&block, depth) +
                          wave_cycles(&block, fmod(rounds, depth));
    const double in_turn = terms.waves * alone + (terms.waves - 1) * arch->dispatch_latency;
    terms.on_sms = MAX(shared, in_turn) + unevenness(plan, &counts->survey->work, &block);
    const double fetch = fetch_cycles(plan, counts);
    terms.fetch = fetch - MIN(block.path, fetch / 2);
    /* What all SMs share has nothing to do until the first miss, and its last answer takes as long.
     */
    const double beyond = MAX(MAX(memory.l2, memory.llc), MAX(memory.dram, terms.dispatch)) +
                          MIN(memory.latency, block.misses);
    terms.total = terms.fetch + sqrt(hypot(terms.on_sms * terms.on_sms, beyond * beyond));
    return terms;
}

static void add_term(LaunchResult *result, const char *name, const char *meaning, double cycles)
{
    const Term term = {name, meaning, 1e6 * cycles / result->clock_hz};
    g_array_append_val(result->terms, term);
}

static double roofline_us(const Arch *arch, const LaunchCounts *counts, const LaunchResult *result)
{
    const FootprintSize size = footprint_size(&counts->footprint, arch);
    const double flops = (double)MAX(result->counters.flops, result->counters.tensor_flops);
    return 1e6 * MAX(flops / MAX(result->peak_flops, 1),
                     (size.read + size.written) / arch->dram_bandwidth);
}

static void add_waits(const SmPlan *plan, const Path *path, double latency, InstProfile *profile)
{
    for (uint32_t i = 0; i < plan->program->group_count; i++) {
        const IssueGroup *group = &plan->program->groups[i];
        const double share =
            group->stall == STALL_LONG_SCOREBOARD ? latency / path->far_latency : 1;
        profile[group->pc].stalls[group->stall] += (uint64_t)(path->waits[i] * share);
    }
}

static void list_terms(const SmPlan *plan, const Terms *terms, LaunchResult *result)
{
    const BlockCost *block = &terms->block;
    result->terms = g_array_new(false, false, sizeof(Term));
    add_term(result, "waves", "the next four, overlapped in each wave", terms->on_sms);
    add_term(result, "compute", "an SM's issue or arithmetic", terms->rounds * block->compute);
    add_term(result, "feed", "its shared memory, L1, copies or link", terms->rounds * block->feed);
    add_term(result, "latency", "one warp's path in each wave",
             terms->waves * (block->path + block->misses));
    add_term(result, "stages", "bulk copies that the pipeline exposes",
             terms->waves * block->stages);
    add_term(result, "l2", "L2's slices or links", terms->memory.l2);
    if (plan->arch->llc_size)
        add_term(result, "llc", "the last-level cache", terms->memory.llc);
    add_term(result, "dram", "DRAM, for what the caches miss", terms->memory.dram);
    add_term(result, "dispatch", "handing out the blocks", terms->dispatch);
    add_term(result, "launch", "starting, fetching the code, and ending",
             terms->fetch + launch_seconds(plan->arch, &result->counters) * plan->clock_hz);
}

static void evaluate(const SmPlan *plan, LaunchCounts *counts, const Path *path, const L2 *l2,
                     LaunchResult *result)
{
    const Arch *arch = plan->arch;
    Tally tally = counts->tally;
    add_asynchronous_work(plan, counts, path, &tally);
    const Hierarchy memory =
        hierarchy_evaluate(plan, counts, l2, lines_in_a_wait(plan, path), &tally);
    const Terms terms =
        combine(plan, counts, block_cost(plan, counts, path, &tally, memory.latency), memory);

    const double blocks = (double)dim3_volume(plan->launch->grid);
    const double active = MIN(blocks, arch->sm_count);
    const double resident = MIN(blocks, active * plan->occupancy.blocks_per_sm);
    tally.active_cycles = (uint64_t)(terms.total * active);
    tally.warp_cycles = (uint64_t)(terms.total * resident * plan->occupancy.warps_per_block);
    result->profile = g_steal_pointer(&counts->profile);
    add_waits(plan, path, memory.latency, result->profile);
    summarise(arch, &tally, (Cycle)terms.total, plan->clock_hz, result);
    list_terms(plan, &terms, result);
    result->roofline_us = roofline_us(arch, counts, result);
    const bool all = counts->probes == counts->survey->blocks;
    result->method = g_strdup_printf("Formulas, fed by the counts of %u executed block%s.%s%s",
                                     counts->probes, counts->probes == 1 ? "" : "s", all ? "" : " ",
                                     all ? "" : survey_method(counts->survey));
}

bool analytic_applies(const SmPlan *plan, const Survey *survey)
{
    const Variation variation = grid_work_variation(&survey->work, plan->occupancy.blocks_per_sm);
    return !survey->skeleton->polls &&
           !(survey->signals && (variation.trend > 0.1 || variation.heaviest > 1));
}

bool simulate_analytic(Simulator *simulator, const SmPlan *plan, const Survey *survey, Needs needs,
                       LaunchResult *result, GError **error)
{
    Path path;
    path_init(&path, plan);
    const CountOptions options = {COUNTING_EFFORT, path_watch, &path};
    g_autoptr(LaunchCounts) counts = count_launch(simulator, plan, survey, &options, error);
    path_finish(&path);
    if (counts)
        evaluate(plan, counts, &path, simulator->l2, result);
    path_destroy(&path);
    if (counts && needs.caches)
        footprint_preload(&counts->footprint, simulator->arch, simulator_l2(simulator));
    return counts;
}
