/* A memory instruction's operands, and a cache of its last address pattern and allocation. */
#pragma once

#include "isa/exec/pattern.h"
#include "isa/exec/services.h"
#include "isa/exec/write.h"

/* Host memory that a range of addresses leads to. */
typedef struct {
    uint64_t begin, size;
    uint8_t *host;
} Region;

struct MemoryOp {
    /* An earlier access of the run with the same lanes and the same addresses, but for the offset.
     * Its pattern and first address serve this one too. */
    const MemoryOp *address_from;
    Pattern *pattern;
    uint64_t first; /* the first active lane's address operand */
    int64_t offset;
    OperandRef address;
    uint8_t space;
    uint8_t bytes;       /* for each lane */
    uint8_t used_bytes;  /* up to the last element that is not unused */
    bool wide;           /* the address has 64 bits */
    OperandRef words[4]; /* the data, if it is whole registers */

    Region region; /* the allocation that it last reached */
    uint64_t last_base;
    Update update;
    bool has_results, moves_data;
    Elements data, results; /* a compare-and-swap's data is both its operands */
};

/* src[source] is the address. */
MemoryOp *executable_memop_at(Executable *executable, const Inst *inst, unsigned source,
                              Space space, int64_t offset, unsigned lane_bytes);

/* Follows each instruction: an access whose address register it writes can be no later one's
 * `address_from`. */
void executable_forget_memops(Executable *executable, const Inst *inst);

Elements executable_elements(Executable *executable, const Inst *inst, const Operand *operands,
                             unsigned count, bool sources);

/* For LD, ST, ATOM and RED; NULL if the form is not supported. */
MemoryOp *executable_data_memop(Executable *executable, const Inst *inst);

typedef struct {
    MemoryOp *from, *to;
} CopyOps;

/* lanewise.c: each does all that the instruction asks, one lane at a time. */
Handler load_lanewise, update_lanewise, copy_lanewise, prefetch_lanewise;
uint8_t *locate_shared_lanewise(const Action *action, MemoryOp *memop, Warp *warp, uint32_t lanes,
                                const int32_t **offsets);

/* Makes the allocation at `address` the instruction's region, if there is one. */
void memop_find_region(MemoryOp *memop, const Warp *warp, uint64_t address);

ALWAYS_INLINE void trace_access(Warp *warp, const Pattern *pattern, Space space, uint64_t base,
                                unsigned bytes)
{
    TraceAccess *access = warp->next_access++;
    access->pattern = &pattern->traced;
    access->base = base;
    access->space = (uint8_t)space;
    access->bytes = (uint8_t)bytes;
}
