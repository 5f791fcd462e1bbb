#include "sim/engine/totals.h"

#include "sim/program/counting.h"

void coalescer_totals(const Coalescer *coalescer, Tally *tally, InstProfile *profile)
{
    const SmProgram *program = coalescer->program;
    tally->counters.divergent_branches += coalescer->divergent_branches;
    for (uint32_t i = 0; i < program->run_count; i++) {
        const CodeRun *run = &program->runs[i];
        for (uint32_t pc = run->pc; pc < run->pc + run->count; pc++) {
            if (code_inst(program->code, pc)->flags & FLAG_FREE)
                continue;
            profile[pc].executed += coalescer->runs[i].executed;
            profile[pc].lanes += coalescer->runs[i].lanes;
            profile[pc].predicated_off += coalescer->guards[pc].off;
            profile[pc].skipped += coalescer->guards[pc].skipped;
        }
    }
    for (uint32_t i = 0; i < program->access_count; i++) {
        const AccessCount *count = &coalescer->accesses[i];
        const Inst *inst = code_inst(program->code, program->accesses[i].pc);
        InstProfile *own = &profile[program->accesses[i].pc];
        own->wavefronts += count->wavefronts;
        own->ideal_wavefronts += count->ideal_wavefronts;
        own->sectors += count->sectors;
        own->ideal_sectors += count->ideal_sectors;
        Counters *counters = &tally->counters;
        const uint64_t global = count->sectors - count->local_sectors;
        if (inst->op == OP_ATOM || inst->op == OP_RED) {
            counters->global_atomic_sectors += global;
        } else if (inst->op == OP_ST || inst->op == OP_STMATRIX) {
            counters->global_store_sectors += global;
            counters->local_store_sectors += count->local_sectors;
        } else if (inst->op != OP_PREFETCH) {
            counters->global_load_sectors += global;
            counters->local_load_sectors += count->local_sectors;
        }
    }
}

static uint32_t exit_from(const Code *code, uint32_t pc)
{
    while (code_inst(code, pc)->op != OP_EXIT && pc + 1 < code->insts->len)
        pc++;
    return pc;
}

/* The profiler shows a warp that waits for its wgmma at the instruction that says so. */
static uint32_t place_of_stall(const Code *code, uint32_t pc, Stall stall)
{
    if (stall == STALL_DRAIN)
        return exit_from(code, pc);
    return stall == STALL_TENSOR && pc && code_inst(code, pc - 1)->op == OP_WGMMA_WAIT ? pc - 1
                                                                                       : pc;
}

static void add_waits(const IssueGroup *group, const GroupWaits *waits, InstProfile *profile)
{
    profile->stalls[group->stall] += waits->waited;
    profile->stalls[group->throttle] += waits->throttled;
    profile->stalls[STALL_NOT_SELECTED] += waits->held - waits->throttled;
    profile->stalls[STALL_DISPATCH] += waits->delayed;
}

static void add_worker(const SmProgram *program, const SmWorker *worker, Tally *tally,
                       InstProfile *profile)
{
    tally_add(tally, &worker->tally);
    coalescer_totals(&worker->coalescer, tally, profile);
    for (uint32_t i = 0; i < program->group_count; i++) {
        add_waits(&program->groups[i], &worker->group_waits[i], &profile[program->groups[i].pc]);
        for (unsigned stall = 0; stall < STALL_COUNT; stall++) {
            const uint64_t cycles = worker->group_stalls[i][stall];
            const uint32_t pc = program->groups[i].pc;
            if (cycles)
                profile[place_of_stall(program->code, pc, stall)].stalls[stall] += cycles;
        }
    }
}

void engine_totals(const Engine *engine, Tally *tally, InstProfile *profile)
{
    const SmProgram *program = engine->plan->program;
    *tally = engine->tally;
    memset(profile, 0, program->code->insts->len * sizeof *profile);
    for (unsigned i = 0; i < engine->threads; i++)
        add_worker(program, &engine->workers[i], tally, profile);
    for (uint32_t i = 0; i < engine->cluster_count; i++)
        for (uint32_t j = 0; j < engine->clusters[i].count; j++) {
            const Sm *sm = engine->clusters[i].sms[j];
            const Port *port = &sm->port;
            tally->busy[RESOURCE_MEMORY_PIPE] +=
                later(sm->lsu.busy_cycles, sm->lsu.tag_cycles) * TICKS_PER_CYCLE;
            tally->busy[RESOURCE_INTERCONNECT] += later(port->busy_in, port->busy_out);
        }
    count_instructions(engine->plan->arch, program, profile, tally);
}
