#include "sim/program/program.h"

#include "isa/pages.h"
#include "sim/program/compiler.h"

typedef struct {
    const Arch *arch;
    SmProgram *program;
    Grouper grouper;
    GArray *runs, *accesses;
    uint32_t grouped; /* the instructions before this have their issue groups */
} Builder;

static bool is_timed(const Inst *inst)
{
    return !(inst->flags & FLAG_FREE) || inst->op == OP_WGMMA_COMMIT || inst->op == OP_BULK_WAIT;
}

static uint32_t run_end(const Code *code, uint32_t pc)
{
    while (++pc < code->insts->len && !(code_inst(code, pc)->flags & FLAG_LEADER))
        continue;
    return pc;
}

static bool is_jumped_to(const Code *code, uint32_t place)
{
    for (uint32_t pc = 0; pc < code->insts->len; pc++)
        for (unsigned i = 0; inst_target(code_inst(code, pc), i) != NO_TARGET; i++)
            if (inst_target(code_inst(code, pc), i) == place)
                return true;
    return false;
}

static bool passes_barrier(const Arch *arch, const Inst *inst)
{
    return is_fixed_arithmetic(arch, inst) && (inst->unit != UNIT_UNIFORM || inst->op != OP_MOV);
}

/* A warp goes on with arithmetic after a barrier, and waits only before whatever else comes first.
 * That arithmetic is therefore timed with the barrier's run, which ends at `end`. */
static uint32_t deferred_until(const Arch *arch, const Code *code, uint32_t end)
{
    const Inst *last = code_inst(code, end - 1);
    if (!arch->barrier_deferred || last->op != OP_BAR || last->mode != BARRIER_SYNC ||
        end == code->insts->len || is_jumped_to(code, end))
        return end;
    uint32_t pc = end;
    for (const uint32_t limit = run_end(code, end); pc < limit; pc++)
        if (is_timed(code_inst(code, pc)) && !passes_barrier(arch, code_inst(code, pc)))
            break;
    return pc;
}

static RunExit exit_after(const Arch *arch, const Code *code, const Inst *last)
{
    const unsigned join = arch->branch_join - MIN(arch->branch_join, arch->branch_issue);
    if (last->op == OP_CONVERGE)
        return (RunExit){.straight = join, .jump = join};
    const unsigned indirect = arch->branch_taken + arch->branch_indirect;
    if (last->op == OP_JUMP)
        return (RunExit){.straight = indirect, .jump = indirect, .indirect = true};
    /* Without convergence barriers, lanes that go straight to the join leave no run there. */
    const unsigned joins = code->is_machine_code ? 0 : arch->branch_join;
    /* A longer stall count runs while the target is fetched. */
    const unsigned own = last->op == OP_BRA ? warp_cycles(arch, last) : arch->branch_issue;
    const unsigned taken = MAX(arch->branch_issue + arch->branch_taken, own) - own;
    return (RunExit){.jump = taken,
                     .diverged = taken + arch->branch_divergent + joins,
                     .branches = last->op == OP_BRA};
}

static void add_run(Builder *builder, uint32_t first, uint32_t end)
{
    const Arch *arch = builder->arch;
    SmProgram *program = builder->program;
    const Code *code = program->code;
    CodeRun run = {.pc = first,
                   .count = end - first,
                   .first_group = builder->grouper.groups->len,
                   .first_access = builder->accesses->len,
                   .exit = exit_after(arch, code, code_inst(code, end - 1))};
    for (const Inst *inst = code_inst(code, first); inst < code_inst(code, end); inst++) {
        if (leaves_access(inst)) {
            const Access access = describe_access(code, inst - code_inst(code, 0));
            g_array_append_val(builder->accesses, access);
        }
        run.instructions += !(inst->flags & FLAG_FREE);
        program->uses_tensor_cores |=
            is_timed(inst) &&
            ((inst->matrix.m && inst->matrix.a_type != TYPE_F64) || inst->op == OP_TMEM_MMA);
    }
    for (const uint32_t until = deferred_until(arch, code, end); builder->grouped < until;
         builder->grouped++)
        if (is_timed(code_inst(code, builder->grouped)))
            grouper_add(&builder->grouper, builder->grouped);
    grouper_end_run(&builder->grouper, first, run.first_group);

    run.group_count = builder->grouper.groups->len - run.first_group;
    run.access_count = builder->accesses->len - run.first_access;
    program->regroups |= (code_inst(code, first)->flags & FLAG_REGROUPED) != 0;
    program->instructions += run.instructions;
    program->run_at[first] = builder->runs->len;
    g_array_append_val(builder->runs, run);
}

SmProgram *sm_program_new(const Arch *arch, const Code *code)
{
    SmProgram *program = g_new0(SmProgram, 1);
    program->code = with_control_words(arch, code);
    program->run_at = g_new0(uint32_t, code->insts->len);
    program->slots = g_new0(uint8_t, code->insts->len);
    Builder builder = {.arch = arch,
                       .program = program,
                       .runs = g_array_new(false, false, sizeof(CodeRun)),
                       .accesses = g_array_new(false, false, sizeof(Access))};
    grouper_init(&builder.grouper, arch, program->code, program->slots);
    for (uint32_t pc = 0; pc < code->insts->len; pc = run_end(code, pc))
        add_run(&builder, pc, run_end(code, pc));
    program->run_count = builder.runs->len;
    program->access_count = builder.accesses->len;
    program->groups = finish_groups(&builder.grouper, &program->group_count, &program->bank_kinds);
    program->runs = (void *)g_array_free(builder.runs, false);
    program->accesses = (void *)g_array_free(builder.accesses, false);
    return program;
}

void sm_program_free(SmProgram *program)
{
    pages_free(program->groups, program->group_count * sizeof *program->groups);
    g_free(program->runs);
    g_free(program->run_at);
    g_free(program->slots);
    g_free(program->accesses);
    code_free(program->code);
    g_free(program);
}
