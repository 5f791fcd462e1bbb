/* A launch's code as runs of actions. */
#pragma once

#include "isa/exec/action.h"

typedef enum {
    END_FALLS,
    END_BRANCHES,
    END_EXITS,
    END_JUMPS,
    END_CONVERGES,
    END_YIELDS,
    END_CALLS,
    END_RETURNS
} RunEnd;

/* From one instruction up to the next leader. Execution starts at other instructions than leaders
 * only when lanes go on from a collective at which they had to wait. */
typedef struct {
    const Action *first, *end;
    uint32_t next, target, join, iteration_join;
    OperandRef guard; /* of the jump that ends it */
    uint32_t guard_flip;
    OperandRef operand; /* of that jump: an address, or a mask to wait for */
    uint16_t accesses;
    uint8_t ending;
    uint8_t spin_weight; /* how much an ordered instruction here suggests a spin loop */
    bool leads, ordered, is_join;
    bool writes_all_lanes; /* it has an instruction of the uniform datapath */
} ActionRun;

enum { SPIN_LIMIT = 255 };

/* What follows a Warp in memory. */
enum { SINK_ROWS = 2, SCRATCH_ROWS = 8 };
typedef struct {
    OperandRef predicates, sink, registers, scratch, local, end;
} WarpLayout;

WarpLayout warp_layout(const Code *code);

/* The operands of a call, a return or a service, as a row for each word. */
typedef struct {
    uint32_t source_count, result_count;
    OperandRef *sources, *results;
} WordLists;

struct Executable {
    const Launch *launch;
    const ExecOptions *options;
    WarpLayout layout;
    ActionRun *runs; /* by pc */
    GArray *actions;
    uint32_t *action_index;   /* by pc: the instruction's own action, after any guard */
    const WordLists **words;  /* by pc, for calls and returns */
    const uint8_t *constants; /* the end of the pool */
    GArray *constant_values;
    GHashTable *constant_refs;
    GArray *owned;
    uint8_t *spare; /* what executable_allocate has left */
    size_t spare_bytes;
    GPtrArray *memops; /* of the run being built, whose address registers are unchanged */
    bool uses_tensor;
    bool allocates_in_pairs; /* machine code with tcgen05.alloc.cta_group::2 */
};

/* Fails, as bad input, on an instruction that has no handler. */
Executable *executable_new(const Launch *launch, const ExecOptions *options, GError **error);
void executable_free(Executable *executable);

/* Lays out the constants, once all have been asked for. */
void executable_pool_constants(Executable *executable);
void executable_free_allocations(Executable *executable);

WordLists *executable_word_lists(Executable *executable, const Inst *inst);

/* chains.c. `starts` holds each instruction's first action, which stays right wherever lanes can
 * begin to run. */
void executable_lengthen_chains(Executable *executable, const uint32_t *starts);
bool actions_can_chain(const Code *code, const Action *first, const Action *second);

/* Whether arithmetic_select serves it. */
bool inst_is_arithmetic(const Inst *inst);
bool inst_writes_all_lanes(const Inst *inst);

/* Whether it is a collective that waits for lanes, and where its member mask is. */
bool inst_has_members(const Inst *inst);
OperandRef executable_members(Executable *executable, const Inst *inst);

static inline const Action *executable_action(const Executable *executable, uint32_t pc)
{
    return &g_array_index(executable->actions, Action, executable->action_index[pc]);
}

/* The parts of core_select. */
DECLARE_VECTORIZED(Selector, load_select);
DECLARE_VECTORIZED(Selector, store_select);
DECLARE_VECTORIZED(Selector, copy_select);
DECLARE_VECTORIZED(Selector, collective_select);
DECLARE_VECTORIZED(Selector, special_select);
Selector barrier_select, library_select;
