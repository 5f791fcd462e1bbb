#include "sim/modes/survey/meter.h"

#include <math.h>

#include "isa/tensor_forms.h"
#include "sim/memory/l2_costs.h"

/* Efforts, fitted to the CPU time of the bundled kernels. */
enum {
    ISSUE_GROUP_EFFORT = 22,
    INSTRUCTION_EFFORT = 4,
    ACCESS_EFFORT = 20,
    LINE_EFFORT = 12,
    REQUEST_EFFORT = 220,
    BATCH_EFFORT = 60,
    WARP_EFFORT = 300,
    MMA_OPERATIONS = 40, /* in one unit of effort */
};

enum { RECENT_LINES = 512 }; /* a block's share of L1, roughly */

typedef struct {
    double pipes, slots, effort, latency;
    uint32_t accesses; /* that leave a word in a packed trace */
    bool awaits_global;
} RunCost;

typedef struct {
    PackedTrace packed;
    double now;
    bool missed; /* a load is on its way to L2 */
    bool at_barrier;
} WarpMeter;

typedef struct {
    uint32_t line, block;
    unsigned sectors;
} RecentLine;

struct Meter {
    const SmPlan *plan;
    Coalescer coalescer;
    RunCost *runs;
    L2Costs l2; /* at the SMs' clock */
    WarpMeter *warps;
    unsigned warps_each, warp_count;
    uint32_t block; /* tells one from the next */
    double barrier;
    BlockWork work;
    RecentLine recent[RECENT_LINES];
};

static void add_instructions(const SmPlan *plan, const Code *skeleton, const CodeRun *run,
                             RunCost *cost)
{
    const Arch *arch = plan->arch;
    double busy[RESOURCE_COUNT] = {0};
    for (uint32_t pc = run->pc; pc < run->pc + run->count; pc++) {
        const Inst *inst = code_inst(plan->program->code, pc), *kept = code_inst(skeleton, pc);
        cost->effort += kept->op == OP_FILLER ? 0 : INSTRUCTION_EFFORT;
        if (kept->op == OP_MMA || kept->op == OP_WGMMA)
            cost->effort += matrix_operations(&kept->matrix) / MMA_OPERATIONS;
        if (inst->flags & FLAG_FREE)
            continue;
        const UnitCost unit = unit_cost(arch, inst);
        busy[unit.resource] +=
            inst->op == OP_WGMMA ? wgmma_cycles(arch, &inst->matrix) : unit.interval;
        cost->slots += plan->program->slots[pc];
    }
    busy[RESOURCE_ISSUE] = cost->slots;
    for (Resource unit = RESOURCE_ISSUE; unit <= RESOURCE_TENSOR; unit++)
        cost->pipes = MAX(cost->pipes, busy[unit] / arch->sm_schedulers);
}

/* The loads of one run are taken to be in flight together. */
static RunCost run_cost(const SmPlan *plan, const Code *skeleton, const CodeRun *run)
{
    RunCost cost = {.effort =
                        run->group_count * ISSUE_GROUP_EFFORT + run->access_count * ACCESS_EFFORT};
    add_instructions(plan, skeleton, run, &cost);
    for (uint32_t i = 0; i < run->access_count; i++)
        cost.accesses += !plan->program->accesses[run->first_access + i].free;
    bool waits = false;
    for (uint32_t i = run->first_group; i < run->first_group + run->group_count; i++) {
        const IssueGroup *group = &plan->program->groups[i];
        const Op op = code_inst(skeleton, group->pc)->op;
        cost.latency += group->duration;
        cost.awaits_global |= (group->waits && group->stall == STALL_LONG_SCOREBOARD) ||
                              op == OP_CP_WAIT || op == OP_WAITCNT;
        waits |= group->waits || op == OP_WAITCNT;
    }
    cost.latency += waits * plan->arch->shared_latency;
    return cost;
}

Meter *meter_new(const SmPlan *plan, const Skeleton *skeleton)
{
    const SmProgram *program = plan->program;
    Meter *meter = g_new0(Meter, 1);
    meter->plan = plan;
    meter->block = 1;
    meter->l2 = l2_costs(plan->arch, plan->clock_hz);
    meter->warps_each = (unsigned)(dim3_volume(plan->launch->block) + WARP_LANES - 1) / WARP_LANES;
    meter->warp_count = meter->warps_each * (unsigned)dim3_volume(plan->launch->cluster);
    meter->warps = g_new0(WarpMeter, meter->warp_count);
    coalescer_init(&meter->coalescer, plan->arch, program);
    meter->runs = g_new(RunCost, program->run_count);
    for (uint32_t i = 0; i < program->run_count; i++)
        meter->runs[i] = run_cost(plan, &skeleton->code, &program->runs[i]);
    return meter;
}

void meter_free(Meter *meter)
{
    for (unsigned i = 0; i < meter->warp_count; i++)
        g_free(meter->warps[i].packed.words);
    coalescer_destroy(&meter->coalescer);
    g_free(meter->warps);
    g_free(meter->runs);
    g_free(meter);
}

/* Returns the sectors that the block has not used of late. */
static unsigned use_line(Meter *meter, uint32_t line, unsigned sectors)
{
    RecentLine *recent = &meter->recent[(line + line / RECENT_LINES * 37) % RECENT_LINES];
    if (recent->line != line || recent->block != meter->block)
        *recent = (RecentLine){line, .block = meter->block};
    const unsigned missing = sectors & ~recent->sectors;
    recent->sectors |= sectors;
    return missing;
}

static const uint32_t *add_access(Meter *meter, WarpMeter *warp, const uint32_t *at)
{
    BlockWork *work = &meter->work;
    AccessWord word;
    memcpy(&word, at++, sizeof word);
    work->cycles[LIMIT_LSU] += access_cycles(word);
    if (word.route == ROUTE_RETRIED)
        warp->now += (double)lsu_retry_cycles(meter->plan->arch, word);
    for (unsigned i = 0; word.route > ROUTE_CONSTANT && i < word.lines; i++) {
        const LineUse line = line_of(word, (const LineUse *)at, i);
        const unsigned wanted = line_sectors(&line);
        const unsigned sectors =
            word.route == ROUTE_LOAD ? use_line(meter, line.line, wanted) : wanted;
        work->effort += LINE_EFFORT + (sectors ? REQUEST_EFFORT : 0);
        if (word.route == ROUTE_ATOMIC || word.route == ROUTE_REDUCE)
            work->cycles[LIMIT_L2] +=
                l2_atomic_cycles(&meter->l2, atomic_packets(&line, false).turns);
        else if (sectors)
            work->cycles[LIMIT_L2] += l2_read_cycles(&meter->l2, sector_count(sectors));
        warp->missed |= sectors && (word.route < ROUTE_STORE || word.route == ROUTE_ATOMIC);
    }
    return at + access_tail_words(word);
}

static void add_async(Meter *meter, const TraceAsync *async)
{
    BlockWork *work = &meter->work;
    for (uint32_t i = 0; i < async->range_count; i++) {
        const double lines = ceil((double)async->ranges[i].bytes / LINE_BYTES);
        work->cycles[LIMIT_L2] += lines * l2_read_cycles(&meter->l2, LINE_SECTORS);
        work->effort += lines * REQUEST_EFFORT;
    }
    if (async->kind == ASYNC_MMA)
        work->cycles[LIMIT_PIPES] +=
            matrix_operations(&async->matrix) / matrix_peak(meter->plan->arch, &async->matrix);
}

static void add_runs(Meter *meter, WarpMeter *warp)
{
    const Arch *arch = meter->plan->arch;
    BlockWork *work = &meter->work;
    const uint32_t *at = warp->packed.words;
    for (const uint32_t *end = at + warp->packed.length; at < end;) {
        RunWord word;
        memcpy(&word, at++, sizeof word);
        const RunCost *run = &meter->runs[word.run];
        work->cycles[LIMIT_PIPES] += run->pipes;
        work->slots += run->slots;
        work->effort += run->effort;
        warp->now += word.delay + run->latency;
        for (uint32_t i = 0; i < run->accesses; i++)
            at = add_access(meter, warp, at);
        if (run->awaits_global && warp->missed) {
            warp->now += arch->l2_latency + arch->dram_latency / 2.0;
            warp->missed = false;
        }
    }
}

void meter_add(Meter *meter, unsigned rank, unsigned index, const Trace *trace)
{
    const SmPlan *plan = meter->plan;
    const size_t number = (size_t)rank * meter->warps_each + index;
    WarpMeter *warp = &meter->warps[number];
    meter->work.effort += BATCH_EFFORT + (trace->stop == STOP_EXITED ? WARP_EFFORT : 0);
    if (!trace->run_count)
        return;
    if (warp->at_barrier)
        warp->now = MAX(warp->now, meter->barrier);
    coalesce_trace(&meter->coalescer, trace, lone_local_base(plan, number), &warp->packed);
    add_runs(meter, warp);
    for (uint32_t i = 0; i < trace->async_count; i++)
        add_async(meter, &trace->async[i]);
    warp->now += trace->sleep_ns * plan->clock_hz / 1e9;
    const Inst *first = code_inst(plan->program->code, trace->runs[0].pc);
    warp->at_barrier = first->op == OP_BAR && first->mode != BARRIER_ARRIVE;
    if (first->op == OP_BAR)
        meter->barrier = MAX(meter->barrier, warp->now + plan->arch->barrier_latency);
}

double meter_effort(const Meter *meter)
{
    return meter->work.effort;
}

BlockWork meter_take(Meter *meter)
{
    const Arch *arch = meter->plan->arch;
    const double sms = (double)dim3_volume(meter->plan->launch->cluster);
    BlockWork work = meter->work;
    work.cycles[LIMIT_PIPES] /= sms;
    work.cycles[LIMIT_LSU] /= sms;
    work.cycles[LIMIT_L2] *= (double)arch->sm_count / arch->l2_slices / sms;
    for (WarpMeter *warp = meter->warps; warp < meter->warps + meter->warp_count; warp++) {
        work.cycles[LIMIT_LATENCY] = MAX(work.cycles[LIMIT_LATENCY], warp->now);
        *warp = (WarpMeter){.packed = {.words = warp->packed.words,
                                       .capacity = warp->packed.capacity,
                                       .lanes = UINT32_MAX}};
    }
    meter->work = (BlockWork){0};
    meter->barrier = 0;
    meter->block++;
    return work;
}
