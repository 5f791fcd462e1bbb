/* Addresses in shared and local memory must be the same in every block, so that running one block
 * checks them for all. Those in global memory are checked here, by their least and their greatest.
 */
#include "isa/proof/accesses.h"

#include <string.h>

#include "isa/exec/executor.h"
#include "isa/exec/tensor/tensor_map.h"
#include "isa/tensor_forms.h"

enum { BULK_MULTIPLE = 16 };

typedef struct {
    Space space; /* never generic */
    Value address;
} Place;

bool prove_same_in_blocks(Domain *domain, Value value)
{
    return !domain_split(domain, value, BY_BLOCK) && value.knowledge != UNKNOWN;
}

static bool prove_constant(Domain *domain, Value value)
{
    return prove_same_in_blocks(domain, value) && !domain_split(domain, value, BY_THREAD) &&
           value.knowledge == KNOWN;
}

static Value read_word(Subgrid *subgrid, const Operand *operand, bool is_signed)
{
    return value_wrap(&subgrid->domain, subgrid_read(subgrid, operand), 32, is_signed);
}

static Place place_of(Subgrid *subgrid, const Operand *operand, Space space, int64_t offset)
{
    Domain *domain = &subgrid->domain;
    const bool far = space == SPACE_GLOBAL || space == SPACE_GENERIC;
    Value address = subgrid_read(subgrid, operand);
    if (far && operand->slots < 2 && operand->kind != OPERAND_IMMEDIATE)
        address = value_wrap(domain, address, 32, false);
    address = value_wrap(domain, value_plus(address, offset), far ? 64 : 32, false);
    if (space == SPACE_CONST)
        return (Place){SPACE_GLOBAL, value_plus(address, subgrid->launch->code->constant_base)};
    if (space != SPACE_GENERIC)
        return (Place){space, address};
    space = generic_space((uint64_t)address.constant);
    if (space == SPACE_GLOBAL)
        return (Place){space, address};
    if (generic_space((uint64_t)value_most(address)) != space)
        return (Place){space, value_unknown()};
    return (Place){space, value_wrap(domain, address, 32, false)};
}

/* Splits off those that lie beyond the first buffer in the addresses' range, or before it. */
static const Allocation *prove_within_buffer(Subgrid *subgrid, Value address, Wide bytes)
{
    Domain *domain = &subgrid->domain;
    const DeviceMemory *memory = subgrid->launch->memory;
    const Allocation *buffer = device_memory_locate(memory, (uint64_t)address.constant)
                                   ?: device_memory_nearest(memory, (uint64_t)address.constant);
    if (!buffer || address.knowledge != KNOWN)
        return NULL;
    const Wide last = buffer->address + buffer->size - bytes;
    if (address.constant >= buffer->address && value_most(address) <= last)
        return buffer;
    prove_constant(domain,
                   value_at_least(domain, address,
                                  address.constant < buffer->address ? buffer->address : last + 1));
    return NULL;
}

static const Allocation *prove_global(Subgrid *subgrid, Value address, Wide bytes,
                                      unsigned alignment, MemoryFacts *facts)
{
    facts->linear &= !address.terms[BY_BLOCK] || address.terms[BY_BLOCK]->linear;
    return value_is_aligned(address, alignment) ? prove_within_buffer(subgrid, address, bytes)
                                                : NULL;
}

/* Fills the buffer, if nothing has wanted its contents yet. */
static const uint8_t *bytes_of(const Subgrid *subgrid, const Allocation *buffer)
{
    return device_memory_find(subgrid->launch->memory, buffer->address)->bytes;
}

static unsigned element_bytes(const Inst *inst)
{
    return MIN(type_bits(inst->type) / 8, 8);
}

static Wide read_element(const Inst *inst, const uint8_t *at)
{
    const unsigned bytes = element_bytes(inst), unused = 64 - 8 * bytes;
    uint64_t bits = 0;
    memcpy(&bits, at, bytes);
    return type_kind(inst->type) == 's' ? (Wide)((int64_t)(bits << unused) >> unused) : (Wide)bits;
}

/* A load from `bytes`, at offsets that are known to lie within them. */
static void load(Subgrid *subgrid, const Inst *inst, const uint8_t *bytes, Value offset,
                 Value *results)
{
    if (offset.terms[BY_BLOCK] && offset.terms[BY_THREAD])
        return;
    Axis *axis = subgrid->domain.axes[offset.terms[BY_BLOCK] ? BY_BLOCK : BY_THREAD];
    const uint32_t count = value_is_constant(offset) ? 1 : axis->count;
    for (unsigned i = 0; i < inst->dst_count; i++, bytes += element_bytes(inst)) {
        for (uint32_t j = 0; j < count; j++)
            axis->scratch[j] = read_element(inst, bytes + value_at(offset, axis->name, j));
        results[i] = count == 1 ? value_of(axis->scratch[0]) : axis_value(axis, false);
    }
}

/* Whole words at one address are followed, as spills are. Any other store hides what was there. */
static void access_local(Subgrid *subgrid, const Inst *inst, Value address, Value *results)
{
    const bool loads = inst->op == OP_LD;
    const unsigned count = loads ? inst->dst_count : inst->src_count - 1U;
    const bool followed = (loads || inst->op == OP_ST) && value_is_constant(address) &&
                          element_bytes(inst) == 4 &&
                          subgrid_local_word(subgrid, address.constant + 4 * count - 1);
    for (unsigned i = 0; followed && i < count; i++) {
        Value *word = subgrid_local_word(subgrid, address.constant + 4 * i);
        if (loads)
            results[i] = inst->dst[i].slots > 1 ? value_unknown() : *word;
        else
            *word = subgrid_read(subgrid, &inst->src[1 + i]);
    }
    if (followed || loads)
        return;
    const bool known = address.knowledge == KNOWN;
    const Wide end = known ? value_most(address) + inst_access_bytes(inst) : UINT32_MAX;
    Value *word;
    for (Wide at = known ? address.constant & -4 : 0;
         at < end && (word = subgrid_local_word(subgrid, at)); at += 4)
        *word = value_unknown();
}

static bool prove_load_or_store(Subgrid *subgrid, const Inst *inst, MemoryFacts *facts,
                                Value *results)
{
    const Launch *launch = subgrid->launch;
    const Space space =
        inst->op >= OP_MMA && inst->space != SPACE_GENERIC ? SPACE_SHARED : inst->space;
    const Place place = place_of(subgrid, &inst->src[0], space, inst->offset);
    const unsigned bytes = inst_access_bytes(inst);
    const bool moves = !(inst->flags & FLAG_NO_DATA), loads = moves && inst->op == OP_LD;
    if (place.space == SPACE_GLOBAL) {
        const Allocation *buffer = prove_global(subgrid, place.address, bytes, bytes, facts);
        if (buffer && loads && facts->reads_global)
            load(subgrid, inst, bytes_of(subgrid, buffer),
                 value_plus(place.address, -(Wide)buffer->address), results);
        return buffer;
    }
    if (place.space == SPACE_PARAM) {
        const bool within = place.address.knowledge == KNOWN && inst->op == OP_LD &&
                            value_is_aligned(place.address, element_bytes(inst)) &&
                            value_most(place.address) + bytes <= launch->code->parameter_bytes;
        if (within)
            load(subgrid, inst, launch->parameters, place.address, results);
        return within;
    }
    if (!prove_same_in_blocks(&subgrid->domain, place.address) || subgrid->domain.split)
        return false;
    if (place.space == SPACE_LOCAL && moves)
        access_local(subgrid, inst, place.address, results);
    for (unsigned i = 0; place.space != SPACE_LOCAL && loads && i < inst->dst_count; i++)
        results[i].knowledge = facts->shared_is_same ? OPAQUE : UNKNOWN;
    return true;
}

static bool prove_async_copy(Subgrid *subgrid, const Inst *inst, MemoryFacts *facts)
{
    const Value bytes = read_word(subgrid, &inst->src[2], false);
    if (!prove_same_in_blocks(&subgrid->domain, subgrid_read(subgrid, &inst->src[0])) ||
        !prove_constant(&subgrid->domain, bytes))
        return false;
    const Place from = place_of(subgrid, &inst->src[1], SPACE_GLOBAL, inst->source_offset);
    return bytes.constant == 0 ||
           prove_global(subgrid, from.address, bytes.constant, inst->mode, facts);
}

static const uint8_t *find_tensor_map(Subgrid *subgrid, const Inst *inst, const MemoryFacts *facts)
{
    const Launch *launch = subgrid->launch;
    const Place place = place_of(subgrid, &inst->src[BULK_FAR], SPACE_GENERIC, 0);
    if (!prove_constant(&subgrid->domain, place.address))
        return NULL;
    const Wide at = place.address.constant;
    if (place.space == SPACE_PARAM)
        return at + TENSOR_MAP_BYTES <= launch->code->parameter_bytes ? launch->parameters + at
                                                                      : NULL;
    const Allocation *buffer = place.space == SPACE_GLOBAL && facts->reads_global
                                   ? prove_within_buffer(subgrid, place.address, TENSOR_MAP_BYTES)
                                   : NULL;
    return buffer ? bytes_of(subgrid, buffer) + (at - buffer->address) : NULL;
}

/* A box is clipped to its tensor, so it is within bounds if the tensor is. Blocks whose boxes are
 * clipped are told from those whose boxes are not. */
static bool prove_tensor_copy(Subgrid *subgrid, const Inst *inst, MemoryFacts *facts)
{
    Domain *domain = &subgrid->domain;
    const uint8_t *bytes = find_tensor_map(subgrid, inst, facts);
    if (!bytes || inst->mode & (BULK_FOUR_ROWS | BULK_IM2COL))
        return false;
    const TensorMap map = tensor_map_decode(bytes);
    if (!tensor_map_check(&map, NULL) || map.interleave || map.packed_bits ||
        map.rank + BULK_EXTENT != inst->src_count ||
        !prove_within_buffer(subgrid, value_of(map.address), tensor_map_extent(&map)))
        return false;
    for (unsigned i = 0; i < map.rank; i++) {
        const Value corner = read_word(subgrid, &inst->src[BULK_EXTENT + i], true);
        const Wide last = (Wide)map.size[i] - map.box[i];
        facts->linear &= !corner.terms[BY_BLOCK] || corner.terms[BY_BLOCK]->linear;
        if (!value_is_aligned(corner, i ? 1 : BULK_MULTIPLE * 8 / type_bits(map.type)) ||
            !prove_same_in_blocks(domain, value_at_least(domain, corner, 0)) ||
            !prove_same_in_blocks(domain, value_at_least(domain, corner, last + 1)))
            return false;
    }
    return true;
}

static bool prove_bulk_copy(Subgrid *subgrid, const Inst *inst, MemoryFacts *facts)
{
    const bool remote = (inst->mode & BULK_DIRECTION) == BULK_REMOTE;
    for (unsigned i = 0; i < (remote ? inst->src_count : BULK_EXTENT); i++)
        if ((i != BULK_FAR || remote) &&
            !prove_same_in_blocks(&subgrid->domain, subgrid_read(subgrid, &inst->src[i])))
            return false;
    if (remote)
        return true;
    if (inst->mode & BULK_TENSOR)
        return prove_tensor_copy(subgrid, inst, facts);
    const Value bytes = read_word(subgrid, &inst->src[BULK_EXTENT], false);
    const Place far = place_of(subgrid, &inst->src[BULK_FAR], SPACE_GLOBAL, 0);
    return prove_constant(&subgrid->domain, bytes) &&
           prove_global(subgrid, far.address, bytes.constant, BULK_MULTIPLE, facts);
}

bool prove_access(Subgrid *subgrid, const Inst *inst, MemoryFacts *facts, Value *results)
{
    for (unsigned i = 0; i < inst->dst_count; i++)
        results[i] = value_unknown();
    if (inst->op == OP_BULK_COPY)
        return prove_bulk_copy(subgrid, inst, facts);
    return inst->op == OP_CP_ASYNC ? prove_async_copy(subgrid, inst, facts)
                                   : prove_load_or_store(subgrid, inst, facts, results);
}
