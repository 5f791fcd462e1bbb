/* A kernel sliced down to its control flow and addresses. What decides a branch, an address or a
 * wait is still computed; other arithmetic becomes fillers, and other accesses move no data. Every
 * instruction keeps its pc, so the skeleton leaves the same trace as the kernel, but not its
 * outputs. */
#pragma once

#include "isa/code.h"

/* Sets of memories. */
enum {
    MEMORY_GLOBAL = 1 << 0,
    MEMORY_SHARED = 1 << 1,
    MEMORY_LOCAL = 1 << 2,
    MEMORY_TENSOR = 1 << 3,
    MEMORY_ALL = (1 << 4) - 1,
};

typedef struct {
    Code code;         /* borrows all but its instructions from the kernel */
    unsigned steering; /* those whose contents decide a branch, an address or a wait */
    unsigned trusted;  /* those of them whose stores move no data all the same */
    unsigned writes;   /* those that it does store data in */
    bool polls;        /* a loop depends on what other blocks write as it runs */
    bool timed;        /* the clock, or which SM runs a block, steers it */
    bool prints, reads_block_index, reads_tensor_maps;
} Skeleton;

/* `trusted` names memories in which, the caller believes, no steering load reads what the kernel
 * stores. The caller must check that from the trace: the steering loads are those without
 * FLAG_NO_DATA. */
Skeleton *skeleton_new(const Code *code, unsigned trusted);

/* One that also computes the guards of the arithmetic that it drops, and traces them. */
Skeleton *skeleton_with_guards(const Code *code);

void skeleton_free(Skeleton *skeleton);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Skeleton, skeleton_free)

/* Whether the trace depends on a source even where the instruction's data does not matter. */
bool source_steers(const Inst *inst, unsigned source);
