/* A compiler interleaves loads and arithmetic, but a handler is much faster at many actions in a
 * row. So actions move up to the last one of their handler, where that changes no value. Accesses
 * keep their order, and so do a trace and faults. */
#include "isa/exec/executable.h"

#include <string.h>

enum { LONGEST_MOVE = 24 };

static bool is_access(const Inst *inst)
{
    return inst->op == OP_LD || inst->op == OP_ST;
}

/* Whether its operands are all that it touches in the warp. */
static bool is_movable(const Inst *inst)
{
    return inst->guard.kind == OPERAND_NONE &&
           !(inst_traits(inst) & (TRAIT_ORDERED | TRAIT_COLLECTIVE)) &&
           (is_access(inst) || inst_is_arithmetic(inst));
}

static bool overlap(const Operand *a, const Operand *b)
{
    if (a->kind != b->kind || a->kind == OPERAND_PREDICATE)
        return a->kind == b->kind && a->index == b->index;
    return a->kind == OPERAND_REGISTER && a->index < b->index + MAX(b->slots, 1) &&
           b->index < a->index + MAX(a->slots, 1);
}

static bool writes_any(const Inst *inst, const Operand *operands, unsigned count)
{
    for (unsigned d = 0; d < inst->dst_count; d++)
        for (unsigned i = 0; i < count; i++)
            if (overlap(&inst->dst[d], &operands[i]))
                return true;
    return false;
}

static bool can_pass(const Inst *later, const Inst *earlier)
{
    return !(is_access(later) && is_access(earlier)) &&
           !writes_any(earlier, later->src, later->src_count) &&
           !writes_any(earlier, later->dst, later->dst_count) &&
           !writes_any(later, earlier->src, earlier->src_count);
}

bool actions_can_chain(const Code *code, const Action *first, const Action *second)
{
    return first->handler == second->handler &&
           inst_writes_all_lanes(code_inst(code, first->pc)) ==
               inst_writes_all_lanes(code_inst(code, second->pc));
}

static void move_up(const Code *code, Action *first, Action *own)
{
    const Action moved = *own;
    for (Action *place = own; place != first && own - place < LONGEST_MOVE; place--) {
        if (actions_can_chain(code, place - 1, &moved)) {
            memmove(place + 1, place, (own - place) * sizeof *place);
            *place = moved;
            return;
        }
        if (!can_pass(code_inst(code, moved.pc), code_inst(code, place[-1].pc)))
            return;
    }
}

static void chain_stretch(Executable *executable, uint32_t first, uint32_t end)
{
    const Code *code = executable->launch->code;
    Action *actions = (Action *)(void *)executable->actions->data;
    for (uint32_t i = first; i < end; i++)
        move_up(code, &actions[first], &actions[i]);
    for (uint32_t i = first; i < end; i++) {
        actions[i].chained = i + 1 < end && actions_can_chain(code, &actions[i], &actions[i + 1]);
        executable->action_index[actions[i].pc] = i;
    }
}

void executable_lengthen_chains(Executable *executable, const uint32_t *starts)
{
    const Code *code = executable->launch->code;
    uint32_t first = 0;
    for (uint32_t pc = 0; pc < code->insts->len; pc++) {
        const Inst *inst = code_inst(code, pc);
        const uint32_t actions = starts[pc + 1] - starts[pc];
        const bool belongs = actions ? actions == 1 && is_movable(inst) : inst->op == OP_FILLER;
        if (belongs && !(inst->flags & FLAG_LEADER))
            continue;
        chain_stretch(executable, first, starts[pc]);
        first = starts[belongs ? pc : pc + 1];
    }
    chain_stretch(executable, first, starts[code->insts->len]);
}
