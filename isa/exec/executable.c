#include "isa/exec/executable.h"

#include "base/error.h"
#include "config.h"
#include "isa/exec/check/check.h"
#include "isa/exec/executor.h"
#include "isa/exec/memory_op.h"

typedef struct {
    Selector *arithmetic, *core, *tensor;
} Selectors;

#define SELECTORS(path) \
    ((Selectors){arithmetic_select_##path, core_select_##path, tensor_select_##path})

VectorPath usable_vector_path(G_GNUC_UNUSED VectorPath path)
{
#ifdef WITH_AVX
    const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                      __builtin_cpu_supports("bmi2");
    const bool avx512 = avx2 && __builtin_cpu_supports("avx512vl") &&
                        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq");
    if (avx512 && path <= VECTORS_AVX512)
        return VECTORS_AVX512;
    if (avx2 && path <= VECTORS_AVX2)
        return VECTORS_AVX2;
#endif
    return VECTORS_PORTABLE;
}

static Selectors choose_selectors(G_GNUC_UNUSED VectorPath wanted)
{
#ifdef WITH_AVX
    const VectorPath path = usable_vector_path(wanted);
    if (path != VECTORS_PORTABLE)
        return path == VECTORS_AVX512 ? SELECTORS(avx512) : SELECTORS(avx2);
#endif
    return SELECTORS(portable);
}

/* Runs the next action in the lanes that the predicate src[0] leaves. */
static const Action *apply_guard(const Action *action, Warp *warp, uint32_t lanes)
{
    const uint32_t on = lanes & action_predicate(action, warp, 0);
    trace_guard(warp->executor->trace, action->pc, lanes & warp->lanes, on & warp->lanes);
    if (on)
        return action[1].handler(action + 1, warp, on);
    if (action->spare)
        trace_idle_accesses(warp, action_inst(action, warp));
    return action + 2;
}

/* For an instruction that has nothing to execute. */
static const Action *count_guard(const Action *action, Warp *warp, uint32_t lanes)
{
    lanes &= warp->lanes;
    trace_guard(warp->executor->trace, action->pc, lanes,
                lanes & action_predicate(action, warp, 0));
    return action + 1;
}

/* For a command that the uniform datapath gives once: the first lane stands for the warp. */
static const Action *apply_guard_once(const Action *action, Warp *warp, uint32_t lanes)
{
    const uint32_t on = lanes & action_predicate(action, warp, 0);
    trace_guard(warp->executor->trace, action->pc, lanes, on);
    return on ? action[1].handler(action + 1, warp, on & -on) : action + 2;
}

static OperandRef guard_ref(Executable *executable, const Inst *inst)
{
    return inst->guard.kind == OPERAND_NONE ? executable_constant(executable, ALL_LANES)
                                            : executable_predicate(executable, &inst->guard);
}

static Action guard_action(Executable *executable, const Inst *inst, uint32_t pc, Handler *handler)
{
    return (Action){.handler = handler,
                    .src = {guard_ref(executable, inst)},
                    .inverted = !!(inst->guard.modify & MODIFY_NOT),
                    .spare = (uint8_t)inst_accesses(inst),
                    .pc = pc};
}

static Action plain_action(Executable *executable, const Inst *inst, uint32_t pc)
{
    static const Operand none = {0};
    Action action = {.mode = inst->mode, .pc = pc};
    for (unsigned i = 0; i < ACTION_DESTINATIONS; i++)
        action.dst[i] =
            executable_destination(executable, i < inst->dst_count ? &inst->dst[i] : &none);
    for (unsigned i = 0; i < ACTION_SOURCES; i++) {
        const Operand *source = i < inst->src_count ? &inst->src[i] : &none;
        action.src[i] = inst->type == TYPE_PRED ? executable_predicate(executable, source)
                                                : executable_source(executable, source);
        action.inverted |= (source->modify & MODIFY_NOT ? 1 : 0) << i;
    }
    return action;
}

static bool is_tensor_op(Op op)
{
    return op >= OP_MMA;
}

bool inst_is_arithmetic(const Inst *inst)
{
    return inst->op < OP_FILLER && !(inst->src_count && inst->src[0].kind == OPERAND_SPECIAL);
}

static Selector *selector_for(const Selectors *selectors, const Inst *inst)
{
    if (is_tensor_op(inst->op))
        return selectors->tensor;
    return inst_is_arithmetic(inst) ? selectors->arithmetic : selectors->core;
}

bool inst_has_members(const Inst *inst)
{
    const unsigned traits = inst_traits(inst);
    return (traits & TRAIT_COLLECTIVE) && !(traits & TRAIT_ORDERED) && inst->op != OP_ACTIVEMASK &&
           !(inst->flags & FLAG_CONVERGED);
}

bool inst_writes_all_lanes(const Inst *inst)
{
    return inst->flags & FLAG_PER_WARP && !is_tensor_op(inst->op);
}

static RunEnd ending_of(const Inst *inst)
{
    switch (inst->op) {
    case OP_BRA:
        return END_BRANCHES;
    case OP_EXIT:
        return END_EXITS;
    case OP_JUMP:
        return END_JUMPS;
    case OP_CONVERGE:
        return END_CONVERGES;
    case OP_YIELD:
        return END_YIELDS;
    case OP_CALL:
    case OP_CALL_INDIRECT:
        return END_CALLS;
    case OP_RET:
        return END_RETURNS;
    default:
        return END_FALLS;
    }
}

OperandRef executable_members(Executable *executable, const Inst *inst)
{
    return is_tensor_op(inst->op) ? executable_constant(executable, ALL_LANES)
                                  : executable_source(executable, &inst->src[inst->src_count - 1]);
}

static void add_members_wait(Executable *executable, const Inst *inst, uint32_t pc)
{
    Action check = guard_action(executable, inst, pc, await_members);
    check.src[1] = executable_members(executable, inst);
    g_array_append_val(executable->actions, check);
    g_ptr_array_set_size(executable->memops, 0); /* other lanes may go on from here */
}

static void add_check(Executable *executable, uint32_t pc,
                      void (*select)(Executable *, const Inst *, Action *))
{
    if (!executable->options->check)
        return;
    const Inst *inst = code_inst(executable->launch->code, pc);
    Action check = guard_action(executable, inst, pc, NULL);
    select(executable, inst, &check);
    if (check.handler)
        g_array_append_val(executable->actions, check);
}

static bool add_no_action(Executable *executable, const Inst *inst, uint32_t pc)
{
    if (inst->guard.kind != OPERAND_NONE && !(inst->flags & FLAG_FREE)) {
        const Action guard = guard_action(executable, inst, pc, count_guard);
        g_array_append_val(executable->actions, guard);
    }
    return true;
}

/* `previous` is the index of an unguarded action that the next one could be chained to, or -1. */
static bool add_actions(Executable *executable, const Selectors *selectors, uint32_t pc,
                        int *previous)
{
    const Inst *inst = code_inst(executable->launch->code, pc);
    const bool guarded = inst->guard.kind != OPERAND_NONE;
    if (inst->flags & FLAG_LEADER) {
        g_ptr_array_set_size(executable->memops, 0);
        *previous = -1;
    }
    add_check(executable, pc, check_select_before);
    if (ending_of(inst) >= END_CALLS)
        executable->words[pc] = executable_word_lists(executable, inst);
    if (ending_of(inst) != END_FALLS)
        return true;
    if (inst->op == OP_FILLER)
        return add_no_action(executable, inst, pc);
    if (inst_has_members(inst))
        add_members_wait(executable, inst, pc);

    Action action = plain_action(executable, inst, pc);
    if (!selector_for(selectors, inst)(executable, inst, &action))
        return false;
    executable->uses_tensor |= is_tensor_op(inst->op);
    executable->allocates_in_pairs |=
        inst->op == OP_TMEM_ALLOC && inst->dst_count && inst->matrix.blocks == 2;
    executable_forget_memops(executable, inst);
    if (!action.handler)
        return add_no_action(executable, inst, pc);
    const bool once = inst->flags & FLAG_PER_WARP && is_tensor_op(inst->op);
    if (guarded || once) {
        const Action guard =
            guard_action(executable, inst, pc, once ? apply_guard_once : apply_guard);
        g_array_append_val(executable->actions, guard);
    }
    const int index = (int)executable->actions->len;
    if (*previous >= 0 && *previous == index - 1) {
        Action *before = &g_array_index(executable->actions, Action, *previous);
        before->chained = actions_can_chain(executable->launch->code, before, &action);
    }
    *previous = guarded || once ? -1 : index;
    executable->action_index[pc] = (uint32_t)index;
    g_array_append_val(executable->actions, action);
    add_check(executable, pc, check_select_after);
    return true;
}

unsigned spin_weight_of(const Inst *inst)
{
    switch (inst->op) {
    case OP_LD:
    case OP_SLEEP:
    case OP_MBARRIER_WAIT:
        return POLL_WEIGHT;
    case OP_ATOM:
        return inst->mode == ATOMIC_CAS || inst->mode == ATOMIC_EXCH ? POLL_WEIGHT : 1;
    default:
        return inst->op == OP_BAR ? 0 : 1;
    }
}

/* Machine code reconverges by itself; its joins are only for reports. */
static uint32_t join_of(const Code *code, const Inst *inst)
{
    return inst->op == OP_BRA && !code->is_machine_code ? inst->join : NO_TARGET;
}

/* `starts` holds each instruction's first action. Past the last instruction, lanes exit. */
static void describe_runs(Executable *executable, const uint32_t *starts)
{
    const Code *code = executable->launch->code;
    const Action *actions = (const Action *)(void *)executable->actions->data;
    const uint32_t count = code->insts->len, kernel_end = code_function(code, 0)->count;
    uint32_t loop_start = count;
    ActionRun run = {
        .ending = END_EXITS, .next = count, .guard = executable_constant(executable, ALL_LANES)};
    executable->runs[count] = run;
    for (uint32_t pc = count; pc-- > 0;) {
        const Inst *inst = code_inst(code, pc);
        if (pc + 1 == count || run.leads)
            run = (ActionRun){.end = actions + starts[pc + 1],
                              .next = pc + 1,
                              .target = inst->target,
                              .join = join_of(code, inst),
                              .iteration_join = inst->iteration_join,
                              .guard = guard_ref(executable, inst),
                              .guard_flip = inst->guard.modify & MODIFY_NOT ? ALL_LANES : 0,
                              .ending = ending_of(inst)};
        if (inst->op == OP_BRA && inst->target <= pc)
            loop_start = MIN(loop_start, inst->target);
        if (pc + 1 == run.next && inst->src_count)
            run.operand = executable_source(executable, inst->src);
        run.first = actions + starts[pc];
        run.writes_all_lanes |= inst_writes_all_lanes(inst);
        run.accesses += inst_accesses(inst);
        run.leads = inst->flags & FLAG_LEADER;
        run.ordered = inst_traits(inst) & TRAIT_ORDERED;
        const bool may_spin = pc >= loop_start || pc >= kernel_end;
        run.spin_weight = may_spin ? spin_weight_of(inst) : 0;
        executable->runs[pc] = run;
    }
    for (uint32_t pc = 0; pc < count; pc++) {
        const Inst *inst = code_inst(code, pc);
        if (join_of(code, inst) < count)
            executable->runs[inst->join].is_join = true;
        if (inst->iteration_join)
            executable->runs[inst->iteration_join].is_join = true;
        if (ending_of(inst) == END_CALLS)
            executable->runs[pc + 1].is_join = true;
    }
}

Executable *executable_new(const Launch *launch, const ExecOptions *options, GError **error)
{
    const Code *code = launch->code;
    const uint32_t count = code->insts->len;
    Executable *executable = g_new(Executable, 1);
    *executable = (Executable){
        .launch = launch,
        .options = options,
        .layout = warp_layout(code),
        .runs = g_new0(ActionRun, count + 1),
        .actions = g_array_sized_new(false, false, sizeof(Action), count + 1),
        .action_index = g_new0(uint32_t, count),
        .words = g_new0(const WordLists *, count),
        .constant_values = g_array_new(false, false, sizeof(uint64_t)),
        .constant_refs = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
        .memops = g_ptr_array_new(),
    };
    const Selectors selectors = choose_selectors(options->vectors);
    g_autofree uint32_t *starts = g_new0(uint32_t, count + 1);
    int previous = -1;
    for (uint32_t pc = 0; pc < count; pc++) {
        if (!add_actions(executable, &selectors, pc, &previous)) {
            const Inst *inst = code_inst(code, pc);
            fail_input(error, "%s:%u: the instruction '%s' is not supported", code->ptx_path,
                       inst->ptx_line, inst->text ? inst->text : op_name(inst->op));
            executable_free(executable);
            return NULL;
        }
        starts[pc + 1] = executable->actions->len;
    }
    executable_lengthen_chains(executable, starts);
    describe_runs(executable, starts);
    executable_pool_constants(executable);
    return executable;
}

void executable_free(Executable *executable)
{
    if (!executable)
        return;
    executable_free_allocations(executable);
    g_array_unref(executable->actions);
    g_array_unref(executable->constant_values);
    g_hash_table_unref(executable->constant_refs);
    g_ptr_array_unref(executable->memops);
    g_free(executable->runs);
    g_free(executable->action_index);
    g_free(executable->words);
    g_free(executable);
}
