#include "sim/program/groups.h"

#include <math.h>
#include <string.h>

#include "isa/pages.h"
#include "sim/common/policy.h"
#include "sim/program/accesses.h"

enum { LONGEST_GROUP = 96 /* cycles, so that its times fit in bytes */ };

static bool reads_thread_index(const Inst *inst)
{
    const Operand *source = inst->src_count ? inst->src : &inst->guard;
    return source->kind == OPERAND_SPECIAL &&
           (source->index <= SPECIAL_TID_Z || source->index == SPECIAL_LANEID);
}

static IssueKind kind_of(const Arch *arch, const Inst *inst)
{
    if (leaves_access(inst))
        return ISSUE_ACCESS;
    if (op_traits(inst->op) & (TRAIT_FENCES | TRAIT_ORDERED) || inst->op == OP_JUMP ||
        (inst->op == OP_MATCH && inst->mode == VOTE_ANY))
        return ISSUE_OTHER;
    if (inst->unit == UNIT_SPECIAL)
        return reads_thread_index(inst) ? ISSUE_SHUFFLE : ISSUE_CONSTANT;
    if (inst->unit == UNIT_CONSTANT || inst->op == OP_MATCH || inst->op == OP_REDUX)
        return ISSUE_CONSTANT;
    if (inst->unit == UNIT_SHUFFLE || inst->unit == UNIT_MEMORY)
        return ISSUE_SHUFFLE;
    if (inst->unit == UNIT_SFU && !arch->issue_one_pipe)
        return ISSUE_SFU;
    const bool signals = inst->control.write_scoreboard != NO_SCOREBOARD ||
                         inst->control.read_scoreboard != NO_SCOREBOARD;
    return signals ? ISSUE_DELAYED : ISSUE_MATH;
}

bool is_fixed_arithmetic(const Arch *arch, const Inst *inst)
{
    return kind_of(arch, inst) == ISSUE_MATH && inst->unit != UNIT_BRANCH &&
           inst->unit != UNIT_SYNC;
}

/* Of what has a scoreboard but no address. */
static unsigned result_latency(const Arch *arch, const Inst *inst)
{
    const unsigned uniform = inst->flags & FLAG_PER_WARP ? arch->uniform_write_latency : 0;
    switch (inst->unit) {
    case UNIT_SFU:
        return arch->sfu_latency;
    case UNIT_SPECIAL:
        return (reads_thread_index(inst) ? arch->special_latency : arch->special_block_latency) +
               uniform;
    case UNIT_CONSTANT:
        return arch->constant_latency;
    case UNIT_SHUFFLE:
    case UNIT_MEMORY:
        if (inst->op == OP_REDUX)
            return arch->constant_latency + arch->shuffle_match_latency + uniform;
        return inst->op == OP_MATCH ? arch->constant_latency : arch->shuffle_latency;
    default:
        return unit_cost(arch, inst).latency;
    }
}

/* Whole cycles, which over many instructions add up to their fractional intervals. */
static unsigned whole_cycles(double *owed, double interval)
{
    *owed += interval;
    const double whole = round(*owed);
    *owed -= whole;
    return (unsigned)whole;
}

static unsigned queued_interval(Grouper *grouper, uint32_t pc)
{
    const Arch *arch = grouper->arch;
    const Inst *inst = code_inst(grouper->code, pc);
    if (inst->unit == UNIT_SFU) /* a second register takes another cycle to get there */
        return whole_cycles(&grouper->owed[GATE_SFU], arch->sfu_interval) +
               (operand_words(grouper->code, pc) > 1);
    if (inst->unit == UNIT_SPECIAL && reads_thread_index(inst))
        return arch->special_interval;
    return kind_of(arch, inst) == ISSUE_SHUFFLE ? arch->shuffle_interval : arch->constant_interval;
}

static IssueGroup *last_group(const Grouper *grouper)
{
    return &g_array_index(grouper->groups, IssueGroup, grouper->groups->len - 1);
}

static void add_group(Grouper *grouper, IssueGroup group)
{
    group.index = grouper->groups->len;
    group.rank_mask = UINT16_MAX;
    for (unsigned gate = 0; gate < GATE_COUNT; gate++)
        grouper->ends[gate] = group.pipes.end[0][gate] = group.pipes.end[1][gate] = PIPE_UNUSED;
    unsigned waits = group.waits;
    for (unsigned i = 0; i < G_N_ELEMENTS(group.awaited); i++, waits &= waits - 1)
        group.awaited[i] = waits ? __builtin_ctz(waits) : i ? group.awaited[0] : grouper->unset;
    group.is_plain = !waits && group.awaited[0] != NO_SCOREBOARD;
    g_array_append_val(grouper->groups, group);
}

static Stall throttle_of(Gate gate)
{
    return gate == GATE_NONE     ? STALL_NOT_SELECTED
           : gate == GATE_SHARED ? STALL_MIO_THROTTLE
           : gate == GATE_GLOBAL ? STALL_LG_THROTTLE
                                 : STALL_MATH_THROTTLE;
}

static IssueWay way_of(IssueKind kind)
{
    return kind == ISSUE_MATH ? WAY_MATH : kind == ISSUE_ACCESS ? WAY_ACCESS : WAY_GENERAL;
}

static uint8_t scoreboard_for(const Grouper *grouper, uint8_t named)
{
    return named == NO_SCOREBOARD ? grouper->unread : named;
}

/* The registers of data that an access takes to memory. */
static unsigned stored_words(const Inst *inst)
{
    if (inst->op != OP_ST && inst->op != OP_ATOM && inst->op != OP_RED)
        return 0;
    unsigned words = 0;
    for (unsigned i = 1; i < inst->src_count; i++)
        words += inst->src[i].kind == OPERAND_REGISTER ? inst->src[i].slots : 1;
    return words;
}

static void begin_group(Grouper *grouper, uint32_t pc)
{
    const Arch *arch = grouper->arch;
    const Code *code = grouper->code;
    const Inst *inst = code_inst(code, pc);
    const IssueKind kind = kind_of(arch, inst);
    const double operands = arch->lsu_operand_cycles * operand_words(code, pc);
    const Gate gate = unit_cost(arch, inst).gate;
    const unsigned results = MIN(result_words(code, pc), UINT8_MAX);
    const IssueGroup group = {
        .pc = pc,
        .waits = inst->control.wait,
        .latency = result_latency(arch, inst),
        .interval = queued_interval(grouper, pc),
        .store_cycles = MIN(arch->l1_store_cycles * stored_words(inst), UINT8_MAX),
        .operand_cycles = (uint8_t)MIN(ceil(operands), UINT8_MAX),
        .result_cycles = results * arch->lsu_result_cycles,
        .last_word = (results - (results != 0)) * arch->lsu_result_cycles,
        .kind = inst->control.counters ? ISSUE_COUNTED : kind,
        .counted_kind = kind,
        .stall = inst->control.awaits_global ? STALL_LONG_SCOREBOARD : STALL_SHORT_SCOREBOARD,
        .way = inst->control.counters ? WAY_GENERAL : way_of(kind),
        .streams = inst->flags & FLAG_STREAMING,
        .gate = gate,
        .throttle = throttle_of(gate),
        .alternates = gate <= GATE_FP64,
        .scoreboard = scoreboard_for(grouper, inst->control.write_scoreboard),
        .read_scoreboard = scoreboard_for(grouper, inst->control.read_scoreboard),
    };
    add_group(grouper, group);
    if (gate == GATE_GLOBAL) {
        last_group(grouper)->rank_mask = grouper->storing && !inst->dst_count ? 0 : UINT16_MAX;
        grouper->storing = !inst->dst_count;
    }
    grouper->reuse[0] = (ReuseCache){0};
}

static unsigned pipes_taken(const Grouper *grouper)
{
    unsigned count = 0;
    for (unsigned gate = 0; gate < GATE_COUNT; gate++)
        count += grouper->ends[gate] != PIPE_UNUSED;
    return count;
}

/* A pipe that is free again by the next issue slot never holds anything up. The SFU has a queue. */
static bool closes_gate(const UnitCost *cost)
{
    return cost->gate != GATE_NONE && cost->gate != GATE_SFU && cost->interval > cost->slots;
}

/* Whether the instruction is sure to find its pipe free, whatever other warps issued before. */
static bool can_join(const Grouper *grouper, const Inst *inst)
{
    if (!grouper->open || kind_of(grouper->arch, inst) != ISSUE_MATH || inst->control.wait)
        return false;
    const IssueGroup *group = last_group(grouper);
    const UnitCost cost = unit_cost(grouper->arch, inst);
    if (cost.gate == GATE_MULTIPLY && group->fp32_run && group->fp32_run % 2 == 0)
        return false;
    if (grouper->longest[cost.gate] > group->slots + 1U)
        return false;
    if (grouper->ends[cost.gate] == PIPE_UNUSED)
        return pipes_taken(grouper) < GROUP_PIPES || !closes_gate(&cost);
    return grouper->ends[cost.gate] <= group->slots;
}

static void take_pipe(Grouper *grouper, IssueGroup *group, Gate gate, double interval)
{
    const unsigned cycles = whole_cycles(&grouper->owed[gate], interval);
    group->pipes.busy[gate] = (int32_t)MIN(group->pipes.busy[gate] + cycles, UINT16_MAX);
    grouper->ends[gate] = (int32_t)MIN(group->slots + cycles, UINT16_MAX);
}

/* An instruction keeps its collectors to the end of its window, so the next can read into them only
 * in the last cycle of its own. Returns the cycles for which the reads hold up issue. */
static unsigned read_banks(const Grouper *grouper, BankUse *use, BankReads reads, unsigned window,
                           bool is_first)
{
    const IssueGroup *group = last_group(grouper);
    const unsigned at = group->slots + use->delay;
    unsigned end = 0;
    for (unsigned side = 0; side < BANK_SIDES; side++) {
        const unsigned cycles = reads.cycles[side];
        const unsigned blocked = grouper->arch->registers_read_cycles - 1 + reads.late * cycles;
        const unsigned conflicts = collectors_on(reads.refilled & group->collectors, side);
        if (is_first) {
            use->first[side] = cycles;
            use->blocked[side] = blocked;
        } else {
            use->busy[side] += cycles;
        }
        use->end[side] = MAX(use->end[side], at) + cycles + reads.tail;
        if (conflicts)
            use->end[side] = MAX(use->end[side], at + blocked + conflicts);
        end = MAX(end, use->end[side]);
    }
    if (is_first) {
        use->refilled = reads.refilled;
        use->window = reads.cycles[0] + reads.cycles[1] ? window : UINT8_MAX;
    }
    const unsigned delay = end - MIN(end, at + window);
    use->delay += delay;
    return delay;
}

static unsigned read_sources(Grouper *grouper, IssueGroup *group, uint32_t pc)
{
    unsigned window = grouper->arch->registers_read_cycles, delay = 0, collectors = 0;
    for (unsigned i = 0; i < G_N_ELEMENTS(group->banks); i++) {
        const BankReads reads = bank_reads(grouper->arch, grouper->code, pc, &grouper->reuse[i]);
        window = MAX(window, MAX(reads.cycles[0], reads.cycles[1]) + reads.tail);
        delay = read_banks(grouper, &group->banks[i], reads, window, pc == group->pc);
        collectors = reads.collectors;
    }
    group->collectors = collectors;
    const BankUse *use = &group->banks[0];
    const bool reads = use->first[0] + use->first[1] + use->busy[0] + use->busy[1];
    group->read_by = reads ? group->slots + window : UINT8_MAX;
    return delay;
}

/* FP32 goes to the light half of the FMA pipe unless it did in the cycle before. The heavy half
 * alone multiplies integers. */
static void choose_halves(const Grouper *grouper, IssueGroup *group)
{
    for (unsigned after_light = 0; after_light < 2; after_light++) {
        const bool goes_on = after_light && group->fp32_run == group->slots;
        const bool light = (group->fp32_run + goes_on) % 2, fp32 = group->fp32_run;
        group->holds[after_light] = group->collectors | (fp32 && light ? TOOK_LIGHT : 0);
        int32_t *ends = memcpy(group->pipes.end[after_light], grouper->ends, sizeof grouper->ends);
        if (fp32 && !light)
            ends[GATE_MULTIPLY] = MAX(ends[GATE_MULTIPLY], group->slots + 1);
    }
}

void grouper_add(Grouper *grouper, uint32_t pc)
{
    const Arch *arch = grouper->arch;
    const Inst *inst = code_inst(grouper->code, pc);
    if (!can_join(grouper, inst))
        begin_group(grouper, pc);
    IssueGroup *group = last_group(grouper);
    const UnitCost cost = unit_cost(arch, inst);
    if (closes_gate(&cost))
        take_pipe(grouper, group, cost.gate, cost.interval);
    group->fp32_run = inst->unit == UNIT_FP32 && cost.gate == GATE_NONE ? group->fp32_run + 1 : 0;
    group->keeps = warp_policy(arch->sm_scheduler)->greedy && !inst->control.yield;
    grouper->storing &= group->keeps;
    const unsigned delay = read_sources(grouper, group, pc);
    if (!(inst->flags & FLAG_FREE)) {
        grouper->slots[pc] = cost.slots + delay;
        group->slots += cost.slots;
        group->duration = MIN(group->duration + warp_cycles(arch, inst), UINT16_MAX);
    }
    choose_halves(grouper, group);
    grouper->open = group->duration == group->slots && group->counted_kind != ISSUE_OTHER &&
                    group->slots < arch->issue_batch && warp_policy(arch->sm_scheduler)->greedy &&
                    MAX(group->banks[0].end[0], group->banks[0].end[1]) < LONGEST_GROUP;
}

/* Lets the host fetch what an access will look up in L1, as soon as it is the warp's next. */
static void mark_ways_to_l1(IssueGroup *first, IssueGroup *last)
{
    bool nears = false;
    for (IssueGroup *group = last + 1; group-- != first;) {
        if (group->counted_kind == ISSUE_ACCESS)
            nears = group->gate == GATE_GLOBAL;
        group->nears_l1 = nears;
        group->turns_to_l1 = nears && (group == first || group[-1].counted_kind == ISSUE_ACCESS);
    }
}

void grouper_end_run(Grouper *grouper, uint32_t pc, uint32_t first)
{
    const IssueGroup nothing = {.pc = pc,
                                .throttle = throttle_of(GATE_NONE),
                                .read_by = UINT8_MAX,
                                .banks = {{.window = UINT8_MAX}, {.window = UINT8_MAX}},
                                .scoreboard = NO_SCOREBOARD,
                                .read_scoreboard = NO_SCOREBOARD};
    if (grouper->groups->len == first)
        add_group(grouper, nothing);
    mark_ways_to_l1(&g_array_index(grouper->groups, IssueGroup, first), last_group(grouper));
    for (uint32_t i = first; i < grouper->groups->len; i++) {
        IssueGroup *group = &g_array_index(grouper->groups, IssueGroup, i);
        if (i > first && (!group->is_plain || group->turns_to_l1))
            group[-1].way = WAY_GENERAL;
    }
    grouper->storing = false;
    last_group(grouper)->last = true;
    last_group(grouper)->way = WAY_GENERAL;
    grouper->open = false;
}

/* The lowest are taken, so that all that a warp touches lie in one line of the host's cache. */
static void find_unused_scoreboards(Grouper *grouper)
{
    uint32_t used = 0;
    for (uint32_t pc = 0; pc < grouper->code->insts->len; pc++) {
        const Control *control = &code_inst(grouper->code, pc)->control;
        used |= control->wait | 1U << control->write_scoreboard | 1U << control->read_scoreboard;
        used |= control->counters ? UINT16_MAX : 0;
    }
    grouper->unset = __builtin_ctz(~used | 1U << NO_SCOREBOARD);
    grouper->unread = __builtin_ctz(~(used | 1U << grouper->unset) | 1U << NO_SCOREBOARD);
}

void grouper_init(Grouper *grouper, const Arch *arch, const Code *code, uint8_t *slots)
{
    *grouper = (Grouper){.arch = arch,
                         .code = code,
                         .groups = g_array_new(false, false, sizeof(IssueGroup)),
                         .slots = slots};
    find_unused_scoreboards(grouper);
    unsigned *longest = grouper->longest;
    for (uint32_t pc = 0; pc < code->insts->len; pc++) {
        const UnitCost cost = unit_cost(arch, code_inst(code, pc));
        /* What is left of it when its last issue slot begins. */
        const double beyond = cost.slots - 1.0;
        longest[cost.gate] = (unsigned)fmax(longest[cost.gate], ceil(cost.interval) - beyond);
    }
    longest[GATE_NONE] = 0;
}

/* All that decides how a group's reads fare. */
typedef struct {
    BankUse use;
    uint8_t read_by, slots;
} BankKind;

/* Kinds are numbered from 0, as they come. */
static uint32_t bank_kind(GHashTable *numbers, const IssueGroup *group, const BankUse *use)
{
    BankKind kind = {*use, group->read_by, group->slots};
    kind.use.refilled = 0;
    GBytes *bytes = g_bytes_new(&kind, sizeof kind);
    const unsigned number =
        GPOINTER_TO_UINT(g_hash_table_lookup(numbers, bytes)) ?: g_hash_table_size(numbers) + 1;
    g_hash_table_insert(numbers, bytes, GUINT_TO_POINTER(number));
    return number - 1;
}

IssueGroup *finish_groups(Grouper *grouper, uint32_t *count, uint32_t *bank_kinds)
{
    g_autoptr(GArray) made = g_steal_pointer(&grouper->groups);
    g_autoptr(GHashTable) numbers =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    *count = made->len;
    IssueGroup *groups = pages_new(made->len * sizeof *groups);
    for (uint32_t i = 0; i < made->len; i++) {
        IssueGroup *group = &groups[i];
        *group = g_array_index(made, IssueGroup, i);
        group->selector = gate_selector(group->gate);
        for (unsigned own = 0; own < G_N_ELEMENTS(group->banks); own++) {
            group->bank_cases[own] = BANK_CASES * bank_kind(numbers, group, &group->banks[own]);
            group->refilled[own] = group->banks[own].refilled;
        }
    }
    *bank_kinds = g_hash_table_size(numbers);
    return groups;
}
