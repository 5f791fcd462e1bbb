/* A backward flow of "this value steers" through registers and, coarsely, through memories. */
#include "isa/skeleton.h"

#include "isa/tensor_forms.h"

#include <string.h>

enum { WORD_BITS = 64 };

typedef struct {
    const Code *code;
    unsigned steering, trusted;
    size_t words;    /* in a set of registers and predicates */
    uint64_t **live; /* by pc, for the targets of branches: what steers from there on */
    bool *needed;    /* by pc: its data matters */
    bool changed;

    uint64_t *now;        /* what steers after the instruction in hand */
    uint64_t *conditions; /* for each of those: the one guard under which it does, or 0 */
    uint64_t *versions;   /* for each predicate: tells its values apart */
    uint64_t version;
    bool keeps_guards;
} Flow;

static unsigned memories_of(Space space)
{
    switch (space) {
    case SPACE_GENERIC:
        return MEMORY_GLOBAL | MEMORY_SHARED | MEMORY_LOCAL;
    case SPACE_SHARED:
    case SPACE_CLUSTER:
        return MEMORY_SHARED;
    case SPACE_LOCAL:
        return MEMORY_LOCAL;
    case SPACE_PARAM:
        return 0;
    default:
        return MEMORY_GLOBAL;
    }
}

typedef struct {
    unsigned reads, writes;
    unsigned hidden; /* those of `reads` that no check of the trace could clear */
    bool copies;     /* it writes no register's value, so there is little to gain by trust */
} Effects;

static Effects bulk_effects(const Inst *inst)
{
    switch (inst->mode & BULK_DIRECTION) {
    case BULK_LOAD:
        return (Effects){MEMORY_GLOBAL, MEMORY_SHARED, .copies = true};
    case BULK_STORE:
        return (Effects){MEMORY_SHARED, MEMORY_GLOBAL, .hidden = MEMORY_SHARED};
    case BULK_REMOTE:
        return (Effects){MEMORY_SHARED, MEMORY_SHARED, .hidden = MEMORY_SHARED, .copies = true};
    default:
        return (Effects){0};
    }
}

static Effects effects_of(const Inst *inst)
{
    const unsigned own = memories_of(inst->space);
    switch (inst->op) {
    case OP_LD:
        return (Effects){own, .hidden = inst->flags & FLAG_VOLATILE ? own : 0};
    case OP_LDMATRIX:
        return (Effects){.reads = MEMORY_SHARED};
    case OP_ST:
    case OP_RED:
        return (Effects){.writes = own};
    case OP_STMATRIX:
        return (Effects){.writes = MEMORY_SHARED};
    case OP_ATOM:
        return (Effects){own, own, .hidden = own};
    case OP_CP_ASYNC:
        return (Effects){MEMORY_GLOBAL, MEMORY_SHARED, .copies = true};
    case OP_BULK_COPY:
        return bulk_effects(inst);
    case OP_REMOTE_STORE:
        return (Effects){.writes = MEMORY_SHARED, .copies = true};
    case OP_WGMMA:
        return (Effects){MEMORY_SHARED, .hidden = MEMORY_SHARED};
    case OP_TMEM_MMA:
    case OP_TMEM_COPY:
        return (Effects){MEMORY_SHARED, MEMORY_TENSOR, .hidden = MEMORY_SHARED};
    case OP_TMEM_LD:
        return (Effects){.reads = MEMORY_TENSOR};
    case OP_TMEM_ST:
        return (Effects){.writes = MEMORY_TENSOR};
    case OP_SERVICE:
        return inst->mode == SERVICE_MALLOC || inst->mode == SERVICE_FREE
                   ? (Effects){MEMORY_GLOBAL, MEMORY_GLOBAL, .hidden = MEMORY_GLOBAL}
                   : (Effects){0};
    default:
        return (Effects){0};
    }
}

/* What becomes of an instruction whose data does not matter. */
typedef enum { FATE_KEPT, FATE_DROPPED, FATE_NO_DATA, FATE_GATHERS } Fate;

static Fate fate_of(const Inst *inst)
{
    switch (inst->op) {
    case OP_LD:
        return inst->space == SPACE_PARAM ? FATE_DROPPED : FATE_NO_DATA;
    case OP_ST:
    case OP_ATOM:
    case OP_RED:
    case OP_CP_ASYNC:
    case OP_LDMATRIX:
    case OP_STMATRIX:
    case OP_BULK_COPY:
    case OP_REMOTE_STORE:
    case OP_TMEM_MMA:
        return FATE_NO_DATA;
    case OP_MMA:
    case OP_WGMMA:
    case OP_MOVMATRIX:
    case OP_TMEM_LD:
    case OP_TMEM_ST:
    case OP_SHFL:
    case OP_VOTE:
    case OP_MATCH:
    case OP_REDUX:
    case OP_BROADCAST:
        return FATE_GATHERS;
    case OP_SERVICE:
        return inst->mode == SERVICE_PRINTF ? FATE_DROPPED : FATE_KEPT;
    default:
        return inst->op <= OP_FILLER || inst->op == OP_CVTA ? FATE_DROPPED : FATE_KEPT;
    }
}

static bool names_members(const Inst *inst)
{
    return inst->op < OP_MMA;
}

bool source_steers(const Inst *inst, unsigned source)
{
    switch (fate_of(inst)) {
    case FATE_DROPPED:
        return false;
    case FATE_GATHERS:
        return names_members(inst) && source + 1 == inst->src_count;
    case FATE_NO_DATA:
        if (inst->op == OP_REMOTE_STORE)
            return source < 2;
        return source <= inst->more_addresses || inst->op == OP_CP_ASYNC ||
               inst->op == OP_BULK_COPY || inst->op == OP_TMEM_MMA;
    default:
        return true;
    }
}

static bool is_live(const Flow *flow, uint32_t index)
{
    return flow->now[index / WORD_BITS] >> index % WORD_BITS & 1;
}

static uint32_t first_index(const Flow *flow, const Operand *operand)
{
    return operand->kind == OPERAND_REGISTER ? operand->index : flow->code->slots + operand->index;
}

static uint32_t end_index(const Flow *flow, const Operand *operand)
{
    const unsigned count =
        operand->kind == OPERAND_REGISTER ? operand->slots : operand->kind == OPERAND_PREDICATE;
    return first_index(flow, operand) + count;
}

/* Names the guard's present value and sense; 0 for no guard. */
static uint64_t condition_of(const Flow *flow, const Operand *guard)
{
    if (guard->kind != OPERAND_PREDICATE)
        return 0;
    return 2 * flow->versions[guard->index] + ((guard->modify & MODIFY_NOT) != 0);
}

static void mark_steering(Flow *flow, const Operand *operand, uint64_t condition)
{
    for (uint32_t i = first_index(flow, operand); i < end_index(flow, operand); i++) {
        flow->conditions[i] = is_live(flow, i) && flow->conditions[i] != condition ? 0 : condition;
        flow->now[i / WORD_BITS] |= (uint64_t)1 << i % WORD_BITS;
    }
}

/* Ends the life of its results, unless lanes that its guard leaves out may read the old ones. */
static bool results_steer(Flow *flow, const Inst *inst)
{
    bool steer = false;
    for (unsigned i = 0; i < inst->dst_count && inst->op != OP_FILLER; i++) {
        const Operand *result = &inst->dst[i];
        if (result->kind == OPERAND_PREDICATE)
            flow->versions[result->index] = ++flow->version;
        const uint64_t condition = condition_of(flow, &inst->guard);
        for (uint32_t j = first_index(flow, result); j < end_index(flow, result); j++) {
            steer |= is_live(flow, j);
            if (inst->guard.kind == OPERAND_NONE || (condition && condition == flow->conditions[j]))
                flow->now[j / WORD_BITS] &= ~((uint64_t)1 << j % WORD_BITS);
        }
    }
    return steer;
}

static void cross_jump(Flow *flow, const Inst *inst)
{
    const Code *code = flow->code;
    if (inst->guard.kind == OPERAND_NONE)
        memset(flow->now, 0, flow->words * sizeof *flow->now);
    for (unsigned way = 0; inst_target(inst, way) != NO_TARGET; way++)
        for (size_t i = 0; i < flow->words; i++)
            flow->now[i] |= flow->live[inst_target(inst, way)][i];
    memset(flow->conditions, 0, (code->slots + code->predicates) * sizeof *flow->conditions);
}

static void need(Flow *flow, uint32_t pc, Effects effects)
{
    flow->changed |= !flow->needed[pc];
    flow->needed[pc] = true;
    flow->steering |= effects.reads;
    flow->trusted &= ~effects.hidden;
}

static void step_back(Flow *flow, uint32_t pc)
{
    const Inst *inst = code_inst(flow->code, pc);
    const Effects effects = effects_of(inst);
    if (inst->op == OP_BRA || inst->op == OP_JUMP || inst->op == OP_EXIT)
        cross_jump(flow, inst);
    const unsigned watched = flow->steering & (effects.copies ? MEMORY_ALL : ~flow->trusted);
    if (results_steer(flow, inst) || effects.writes & watched)
        need(flow, pc, effects);

    /* A collective may read the registers of lanes that its guard leaves out. */
    const uint64_t condition =
        op_traits(inst->op) & TRAIT_COLLECTIVE ? 0 : condition_of(flow, &inst->guard);
    for (unsigned i = 0; i < inst->src_count; i++)
        if (flow->needed[pc] || source_steers(inst, i))
            mark_steering(flow, &inst->src[i], condition);
    if (flow->needed[pc] || flow->keeps_guards || fate_of(inst) != FATE_DROPPED)
        mark_steering(flow, &inst->guard, 0);

    const size_t bytes = flow->words * sizeof *flow->now;
    if (flow->live[pc] && memcmp(flow->live[pc], flow->now, bytes) != 0) {
        memcpy(flow->live[pc], flow->now, bytes);
        flow->changed = true;
    }
}

static void solve(Flow *flow)
{
    const Code *code = flow->code;
    const uint32_t count = code->insts->len, storage = code->slots + code->predicates;
    flow->words = storage / WORD_BITS + 1;
    g_autofree uint64_t *now = flow->now = g_new(uint64_t, flow->words);
    g_autofree uint64_t *conditions = flow->conditions = g_new0(uint64_t, storage + 1);
    g_autofree uint64_t *versions = flow->versions = g_new(uint64_t, code->predicates + 1);
    g_autofree uint64_t **live = flow->live = g_new0(uint64_t *, count + 1);
    for (uint32_t i = 0; i < code->predicates; i++)
        versions[i] = ++flow->version;
    for (uint32_t pc = 0; pc < count; pc++) {
        const Inst *inst = code_inst(code, pc);
        for (unsigned way = 0; inst_target(inst, way) != NO_TARGET; way++)
            if (!live[inst_target(inst, way)])
                live[inst_target(inst, way)] = g_new0(uint64_t, flow->words);
    }
    do {
        memset(now, 0, flow->words * sizeof *now);
        flow->changed = false;
        for (uint32_t pc = count; pc-- > 0;)
            step_back(flow, pc);
    } while (flow->changed);
    for (uint32_t pc = 0; pc <= count; pc++)
        g_free(live[pc]);
}

static void drop_data(Inst *inst, bool keeps_guard, Operand *all_lanes)
{
    switch (fate_of(inst)) {
    case FATE_DROPPED:
        inst->op = OP_FILLER;
        if (!keeps_guard)
            inst->guard = (Operand){0};
        break;
    case FATE_NO_DATA:
        inst->flags |= FLAG_NO_DATA;
        break;
    case FATE_GATHERS:
        inst->src = names_members(inst) ? &inst->src[inst->src_count - 1] : all_lanes;
        inst->op = OP_WARP_SYNC;
        inst->src_count = 1;
        inst->dst_count = 0;
        break;
    case FATE_KEPT:
        break;
    }
}

/* Functions other than the kernel may be called from anywhere, so they count as loops. */
static void note_traits(Skeleton *skeleton, const Code *code, const bool *needed)
{
    const uint32_t kernel_end = code_function(code, 0)->count;
    uint32_t loop_start = NO_TARGET;
    for (uint32_t pc = code->insts->len; pc-- > 0;) {
        const Inst *inst = code_inst(code, pc);
        const Effects effects = effects_of(inst);
        if (inst->op == OP_BRA && inst->target <= pc)
            loop_start = MIN(loop_start, inst->target);
        skeleton->prints |= inst->op == OP_SERVICE && inst->mode == SERVICE_PRINTF;
        const bool special = needed[pc] && inst->src_count && inst->src[0].kind == OPERAND_SPECIAL;
        const Special read = special ? inst->src[0].index : SPECIAL_COUNT;
        skeleton->timed |= read == SPECIAL_SMID || (inst->op == OP_CLOCK && needed[pc]);
        skeleton->reads_block_index |= (read >= SPECIAL_CTAID_X && read <= SPECIAL_CTAID_Z) ||
                                       (read >= SPECIAL_CLUSTERID_X && read <= SPECIAL_CLUSTERID_Z);
        skeleton->reads_tensor_maps |= inst->op == OP_BULK_COPY && inst->mode & BULK_TENSOR;
        skeleton->writes |= needed[pc] || fate_of(inst) == FATE_KEPT ? effects.writes : 0;
        skeleton->polls |=
            needed[pc] && effects.hidden & MEMORY_GLOBAL && (pc >= loop_start || pc >= kernel_end);
    }
}

static Skeleton *slice(const Code *code, unsigned trusted, bool keeps_guards)
{
    const uint32_t count = code->insts->len;
    g_autofree bool *needed = g_new0(bool, count);
    Flow flow = {code, .trusted = trusted & (MEMORY_GLOBAL | MEMORY_SHARED), .needed = needed,
                 .keeps_guards = keeps_guards};
    /* Values are not followed through calls: a kernel that has any is kept whole. */
    const bool whole = code->functions->len > 1;
    if (whole)
        flow.trusted = 0;
    else
        solve(&flow);
    for (uint32_t pc = 0; whole && pc < count; pc++)
        need(&flow, pc, effects_of(code_inst(code, pc)));

    Skeleton *skeleton = g_new(Skeleton, 1);
    *skeleton = (Skeleton){*code, flow.steering, .trusted = flow.trusted & flow.steering};
    skeleton->code.insts = g_array_copy(code->insts);
    skeleton->code.owned = g_ptr_array_new_with_free_func(g_free);
    note_traits(skeleton, code, needed);
    Operand *all_lanes = code_allocate(&skeleton->code, sizeof *all_lanes);
    *all_lanes = (Operand){.kind = OPERAND_IMMEDIATE, .slots = 1, .value = UINT32_MAX};
    for (uint32_t pc = 0; pc < count; pc++)
        if (!needed[pc])
            drop_data(code_inst(&skeleton->code, pc), keeps_guards, all_lanes);
    return skeleton;
}

Skeleton *skeleton_new(const Code *code, unsigned trusted)
{
    return slice(code, trusted, false);
}

Skeleton *skeleton_with_guards(const Code *code)
{
    return slice(code, 0, true);
}

void skeleton_free(Skeleton *skeleton)
{
    if (!skeleton)
        return;
    g_array_unref(skeleton->code.insts);
    g_ptr_array_unref(skeleton->code.owned);
    g_free(skeleton);
}
