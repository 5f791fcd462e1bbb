#include "sim/program/operands.h"

enum { MOST_BANKS = 16, MOST_READS = 32, MMA_RESULT_CYCLES = 2 };

typedef struct {
    uint32_t registers[MOST_READS];
    uint8_t positions[MOST_READS];
    unsigned count;
    unsigned collectors;
} Reads;

static unsigned collector(unsigned bank, unsigned position)
{
    return 1U << (bank % BANK_SIDES * SIDE_COLLECTORS + position);
}

/* A floating-point sum is a x 1 + c, and a move takes b. */
static unsigned position_of(const Inst *inst, unsigned source)
{
    if (inst->op == OP_ADD && type_kind(inst->type) == 'f')
        return source ? 2 : 0;
    return inst->op == OP_MOV ? 1 : MIN(source, SIDE_COLLECTORS - 1);
}

static bool is_banked(const Code *code, const Operand *operand)
{
    return operand->kind == OPERAND_REGISTER && operand->index < code->vector_slots;
}

static bool is_held(const ReuseCache *cache, uint32_t index)
{
    for (unsigned position = 0; position < REUSE_POSITIONS; position++)
        if (cache->held[position][index % BANK_SIDES] == index + 1)
            return true;
    return false;
}

static void add_read(Reads *reads, uint32_t index, unsigned position)
{
    for (unsigned i = 0; i < reads->count; i++)
        if (reads->registers[i] == index)
            return;
    if (reads->count < MOST_READS) {
        reads->positions[reads->count] = position;
        reads->registers[reads->count++] = index;
    }
}

static void add_sources(const Code *code, const Inst *inst, const ReuseCache *cache, Reads *reads)
{
    for (unsigned i = 0; i < inst->src_count; i++) {
        const Operand *source = &inst->src[i];
        for (unsigned word = 0; is_banked(code, source) && word < source->slots; word++) {
            reads->collectors |= collector(source->index + word, position_of(inst, i));
            if (!is_held(cache, source->index))
                add_read(reads, source->index + word, position_of(inst, i));
        }
    }
}

static void keep_flagged(const Code *code, const Inst *inst, ReuseCache *cache)
{
    for (unsigned i = 0; i < MIN(inst->src_count, REUSE_POSITIONS); i++)
        if (is_banked(code, &inst->src[i]))
            cache->held[i][inst->src[i].index % BANK_SIDES] =
                inst->control.reuse >> i & 1 ? inst->src[i].index + 1 : 0;
}

/* Lifting may spread one machine instruction over several Insts. */
static bool is_part_of(const Code *code, uint32_t part, const Inst *inst)
{
    return code->is_machine_code && part < code->insts->len &&
           code_inst(code, part)->address == inst->address;
}

static uint32_t first_part(const Code *code, uint32_t pc)
{
    const Inst *inst = code_inst(code, pc);
    while (is_part_of(code, pc - 1, inst))
        pc--;
    return pc;
}

static bool is_arithmetic(const Inst *inst)
{
    const unsigned units = 1 << UNIT_ALU | 1 << UNIT_FP32 | 1 << UNIT_IMAD | 1 << UNIT_IMAD_WIDE |
                           1 << UNIT_FP16 | 1 << UNIT_FP16_TENSOR | 1 << UNIT_FP64;
    return units >> inst->unit & 1 || inst->op == OP_MMA;
}

/* Units with a queue have no reuse cache. Their registers are taken to be spread evenly. Only a
 * load from shared memory reads its address as it issues. */
static BankReads queued_reads(const Code *code, uint32_t pc)
{
    const Inst *inst = code_inst(code, pc);
    const unsigned words = MIN(operand_words(code, pc), (unsigned)MOST_READS);
    BankReads reads = {.late = !inst->dst_count || inst->unit != UNIT_MEMORY ||
                               inst_reaches_global(inst)};
    for (unsigned word = 0; word < words; word++) {
        reads.cycles[(pc + word) % BANK_SIDES]++;
        reads.refilled |= collector(pc + word, 0);
    }
    reads.collectors = reads.late ? 0 : reads.refilled;
    return reads;
}

BankReads bank_reads(const Arch *arch, const Code *code, uint32_t pc, ReuseCache *cache)
{
    const Inst *inst = code_inst(code, pc);
    if (inst->flags & FLAG_WAVEFRONT || inst->op == OP_WGMMA)
        return (BankReads){0};
    if (!is_arithmetic(inst))
        return queued_reads(code, pc);
    Reads reads = {0};
    for (uint32_t part = first_part(code, pc); part <= pc || is_part_of(code, part, inst); part++)
        add_sources(code, code_inst(code, part), cache, &reads);
    if (arch->registers_reuse)
        keep_flagged(code, inst, cache);

    unsigned in_bank[MOST_BANKS] = {0};
    BankReads result = {0};
    for (unsigned i = 0; i < reads.count; i++) {
        /* Lowering's register numbers are not ptxas's, which is taken to spread them evenly. */
        const unsigned bank =
            (code->is_machine_code ? reads.registers[i] : pc + i) % arch->registers_banks;
        in_bank[bank]++;
        result.refilled |= collector(bank, reads.positions[i]);
        result.cycles[bank % BANK_SIDES] = MAX(result.cycles[bank % BANK_SIDES], in_bank[bank]);
    }
    result.collectors = code->is_machine_code ? reads.collectors : result.refilled;
    if (inst->op == OP_MMA) {
        result.refilled = 0;
        result.tail = MMA_RESULT_CYCLES;
    }
    return result;
}

static unsigned vector_words(const Code *code, const Operand *operands, unsigned count)
{
    unsigned words = 0;
    for (unsigned i = 0; i < count; i++)
        if (code->is_machine_code ? is_banked(code, &operands[i])
                                  : operands[i].kind == OPERAND_REGISTER)
            words += operands[i].slots;
    return words;
}

unsigned operand_words(const Code *code, uint32_t pc)
{
    const Inst *inst = code_inst(code, pc);
    const unsigned words = vector_words(code, inst->src, inst->src_count);
    /* Lifting sums a vector register and a uniform one in a slot that belongs to neither. */
    const bool summed = code->is_machine_code && inst->src_count &&
                        inst->src->kind == OPERAND_REGISTER && !is_banked(code, inst->src);
    return words + summed;
}

unsigned result_words(const Code *code, uint32_t pc)
{
    return vector_words(code, code_inst(code, pc)->dst, code_inst(code, pc)->dst_count);
}
