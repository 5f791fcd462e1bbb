#include "sim/modes/common/guards.h"

#include <math.h>

#include "isa/skeleton.h"
#include "sim/engine/totals.h"
#include "sim/modes/common/scale.h"

enum { MOST_BLOCKS = 16, ENOUGH_RUNS = 1 << 16, MOST_RUNS = 1 << 21 };

typedef struct {
    Coalescer coalescer;
    PackedTrace packed;
    uint64_t runs;
} Sample;

static bool is_guarded_arithmetic(const Inst *inst)
{
    return inst->guard.kind != OPERAND_NONE && inst->op <= OP_FILLER && !(inst->flags & FLAG_FREE);
}

static bool count_batch(void *context, G_GNUC_UNUSED unsigned rank, G_GNUC_UNUSED unsigned warp,
                        const Trace *trace)
{
    Sample *sample = context;
    coalesce_trace(&sample->coalescer, trace, 0, &sample->packed);
    sample->runs += trace->run_count + 1;
    return sample->runs < MOST_RUNS;
}

InstProfile *guards_sample(const Simulator *simulator, const Launch *launch)
{
    const Code *code = launch->code;
    bool any = false;
    for (uint32_t pc = 0; pc < code->insts->len; pc++)
        any |= is_guarded_arithmetic(code_inst(code, pc));
    if (!any || launch->source)
        return NULL;
    g_autoptr(SmProgram) program = sm_program_new(simulator->arch, code);
    ExecOptions options = simulator_exec_options(simulator, simulator->arch->sm_clock);
    options.check = false;
    Sample sample = {0};
    coalescer_init(&sample.coalescer, simulator->arch, program);
    g_autoptr(Skeleton) skeleton = skeleton_with_guards(code);
    MemorySnapshot *snapshot =
        skeleton->writes & MEMORY_GLOBAL ? device_memory_snapshot(launch->memory) : NULL;
    Launch sliced = *launch;
    sliced.code = &skeleton->code;
    g_autoptr(Runner) runner = runner_new(&sliced, &options);
    const uint64_t clusters = dim3_volume(launch->grid) / dim3_volume(launch->cluster);
    for (unsigned i = 1; i <= sooner(MOST_BLOCKS, clusters) && sample.runs < ENOUGH_RUNS; i++) {
        const double place = fmod(i * 0.6180339887, 1); /* spreads any number evenly */
        if (!runner_watch(runner, (uint64_t)(place * (double)clusters), count_batch, &sample, NULL))
            break;
    }
    if (snapshot)
        device_memory_restore(launch->memory, snapshot);
    InstProfile *profile = g_new0(InstProfile, code->insts->len);
    coalescer_totals(&sample.coalescer, &(Tally){0}, profile);
    coalescer_destroy(&sample.coalescer);
    g_free(sample.packed.words);
    return profile;
}

void guards_apply(const InstProfile *sample, LaunchResult *result)
{
    const Code *code = result->launch->code;
    Counters *counters = &result->counters;
    for (uint32_t pc = 0; sample && pc < code->insts->len; pc++) {
        const Inst *inst = code_inst(code, pc);
        const InstProfile *seen = &sample[pc];
        InstProfile *own = &result->profile[pc];
        if (!is_guarded_arithmetic(inst) || !seen->executed || own->predicated_off)
            continue;
        own->predicated_off =
            scaled_count(own->lanes, (double)seen->predicated_off / (double)seen->lanes);
        own->skipped = scaled_count(own->executed, (double)seen->skipped / (double)seen->executed);
        counters->predicated_on_thread_instructions -=
            sooner(own->predicated_off, counters->predicated_on_thread_instructions);
        counters->flops -= sooner(own->predicated_off * inst_flops(inst), counters->flops);
    }
}
