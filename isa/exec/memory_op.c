#include "isa/exec/memory_op.h"

#include "isa/exec/executor.h"

enum { MATRIX_ROW_BYTES = 16 };

static unsigned operands_of_data(const Inst *inst)
{
    return inst->op == OP_LD ? inst->dst_count : inst->src_count - 1U;
}

/* A 128-bit element comes as two operands. */
static unsigned element_bytes(const Inst *inst)
{
    return MIN(type_bits(inst->type) / 8, 8);
}

unsigned inst_access_bytes(const Inst *inst)
{
    switch (inst->op) {
    case OP_CP_ASYNC:
        return inst->mode;
    case OP_PREFETCH:
        return 1;
    case OP_LDMATRIX:
    case OP_STMATRIX:
        return MATRIX_ROW_BYTES;
    default:
        return operands_of_data(inst) * element_bytes(inst) /
               (inst->op == OP_ATOM && inst->mode == ATOMIC_CAS ? 2 : 1);
    }
}

void trace_idle_accesses(Warp *warp, const Inst *inst)
{
    const Pattern *idle = &warp->executor->patterns->idle;
    if (inst->op == OP_CP_ASYNC) {
        trace_access(warp, idle, SPACE_GLOBAL, 0, inst->mode);
        trace_access(warp, idle, SPACE_SHARED, 0, inst->mode);
    } else if (inst_accesses(inst)) {
        const Space usual = inst->op >= OP_MMA ? SPACE_SHARED : SPACE_GLOBAL;
        trace_access(warp, idle, inst->space == SPACE_GENERIC ? usual : inst->space, 0,
                     inst_access_bytes(inst));
    }
}

static bool can_lead(const MemoryOp *address_from, const MemoryOp *memop)
{
    return address_from->address == memop->address && address_from->space == memop->space &&
           address_from->bytes == memop->bytes && address_from->wide == memop->wide;
}

MemoryOp *executable_memop_at(Executable *executable, const Inst *inst, unsigned source,
                              Space space, int64_t offset, unsigned lane_bytes)
{
    const Operand *address = &inst->src[source];
    MemoryOp *memop = executable_allocate(executable, sizeof *memop);
    memop->address = executable_source(executable, address);
    memop->wide = (address->slots > 1 || address->kind == OPERAND_IMMEDIATE) &&
                  (space == SPACE_GLOBAL || space == SPACE_GENERIC);
    memop->space = (uint8_t)space;
    memop->offset = offset;
    memop->moves_data = !(inst->flags & FLAG_NO_DATA);
    memop->bytes = memop->used_bytes = (uint8_t)lane_bytes;
    const bool same_lanes =
        inst->guard.kind == OPERAND_NONE && (inst->op == OP_LD || inst->op == OP_ST);
    if (!same_lanes || (space != SPACE_SHARED && space != SPACE_GLOBAL))
        return memop;
    for (unsigned i = 0; i < executable->memops->len && !memop->address_from; i++)
        if (can_lead(executable->memops->pdata[i], memop))
            memop->address_from = executable->memops->pdata[i];
    if (!memop->address_from)
        g_ptr_array_add(executable->memops, memop);
    return memop;
}

MemoryOp *executable_memop(Executable *executable, const Inst *inst, unsigned lane_bytes)
{
    return executable_memop_at(executable, inst, 0, SPACE_SHARED, inst->offset, lane_bytes);
}

void executable_forget_memops(Executable *executable, const Inst *inst)
{
    for (unsigned d = 0; d < inst->dst_count; d++) {
        const Operand *dst = &inst->dst[d];
        if (dst->kind != OPERAND_REGISTER)
            continue;
        const OperandRef begin = executable_destination(executable, dst);
        for (unsigned i = executable->memops->len; i-- > 0;) {
            const MemoryOp *memop = executable->memops->pdata[i];
            if (memop->address < begin + MAX(dst->slots, 1) * ROW_BYTES &&
                begin < memop->address + (1 + memop->wide) * ROW_BYTES)
                g_ptr_array_remove_index_fast(executable->memops, i);
        }
    }
}

Elements executable_elements(Executable *executable, const Inst *inst, const Operand *operands,
                             unsigned count, bool sources)
{
    Elements elements = {.count = (uint8_t)count,
                         .bytes = (uint8_t)element_bytes(inst),
                         .is_signed = type_kind(inst->type) == 's'};
    for (unsigned i = 0; i < count; i++) {
        elements.slots[i] = operands[i].kind == OPERAND_NONE ? 0 : MAX(operands[i].slots, 1);
        elements.refs[i] = sources ? executable_source(executable, &operands[i])
                                   : executable_destination(executable, &operands[i]);
    }
    return elements;
}

static void list_words(MemoryOp *memop)
{
    const unsigned each = memop->data.bytes / 4;
    for (unsigned word = 0; each && word < MIN(memop->data.count * each, 4); word++)
        memop->words[word] = memop->data.refs[word / each] + (OperandRef)(word % each) * ROW_BYTES;
}

MemoryOp *executable_data_memop(Executable *executable, const Inst *inst)
{
    const unsigned count = operands_of_data(inst), bytes = inst_access_bytes(inst);
    if (!bytes || (bytes & (bytes - 1)) || bytes > MAX_LANE_BYTES || count > MAX_ELEMENTS)
        return NULL;
    const bool loads = inst->op == OP_LD;
    MemoryOp *memop = executable_memop_at(executable, inst, 0, inst->space, inst->offset, bytes);
    memop->data =
        executable_elements(executable, inst, loads ? inst->dst : inst->src + 1, count, !loads);
    list_words(memop);
    for (unsigned i = count; loads && i > 1 && !memop->data.slots[i - 1]; i--)
        memop->used_bytes -= memop->data.bytes;
    /* ptxas widens a load to words that nothing uses, even past the end of shared memory. */
    if (loads && inst->flags & FLAG_MERGED && executable->launch->code->is_machine_code)
        memop->used_bytes = memop->data.bytes;

    const bool atomic = inst->op == OP_ATOM || inst->op == OP_RED;
    memop->update = (Update){.operation = atomic ? inst->mode : UPDATE_STORE, .type = inst->type};
    memop->has_results = inst->op == OP_ATOM && inst->dst_count;
    if (memop->has_results)
        memop->results = executable_elements(executable, inst, inst->dst, inst->dst_count, false);
    return !atomic || update_is_supported(memop->update) ? memop : NULL;
}

void memop_find_region(MemoryOp *memop, const Warp *warp, uint64_t address)
{
    const Allocation *allocation = (memop->moves_data ? device_memory_find : device_memory_locate)(
        warp->block->launch->memory, address);
    if (allocation)
        memop->region = (Region){allocation->address, allocation->size, allocation->bytes};
}
