/* Coalesces the accesses of a warp's trace into wavefronts and lines, and counts them. Each host
 * thread has its own Coalescer. */
#pragma once

#include "isa/exec/trace.h"
#include "sim/program/l1_sets.h"
#include "sim/program/packed_trace.h"
#include "sim/program/program.h"

enum {
    WAVE_WARPS = 2
}; /* the most PTX warps in a warp slot: two make one of AMD's 64-lane waves */

typedef struct {
    uint64_t executed, lanes;
} RunCount;

typedef struct {
    uint64_t off, skipped;
} GuardCount;

typedef struct {
    uint64_t wavefronts, ideal_wavefronts;
    uint64_t sectors, ideal_sectors, local_sectors;
} AccessCount;

/* What an instruction's last access to shared memory came to, which its next will mostly repeat. */
typedef struct {
    uint64_t serial; /* of its pattern; 0 unless the instruction is `plain_shared` */
    uint32_t skew;   /* the base's bits that may matter */
    AccessWord word;
    uint64_t wavefronts, ideal;
} LastShared;

typedef struct Shape Shape;

typedef struct {
    const Arch *arch;
    const SmProgram *program;
    Banks shared_banks, l1_banks;
    uint32_t skew_mask; /* see LastShared */
    Shape *shapes;
    uint32_t *words; /* scratch, for the longest packed trace */
    RunCount *runs;
    GuardCount *guards;      /* by pc */
    AccessCount *accesses;   /* as SmProgram.accesses */
    LastShared *last_shared; /* likewise */
    Trace *regrouped;        /* scratch, if the program regroups */
    uint64_t divergent_branches;
    L1Sets l1_sets;
} Coalescer;

void coalescer_init(Coalescer *coalescer, const Arch *arch, const SmProgram *program);
void coalescer_destroy(Coalescer *coalescer);

/* Packs the traces of the `count` PTX warps of one warp slot, which run as one wherever they are at
 * the same place. `local_base` is where their local memory starts. The words follow on from those
 * of `packed`, but are left in Coalescer.words; returns how many they are. */
uint32_t coalesce_words(Coalescer *coalescer, const Trace *const *traces, unsigned count,
                        uint64_t local_base, PackedTrace *packed);

/* Replaces the words of `packed`, which the caller frees, with those of one warp's trace. */
void coalesce_trace(Coalescer *coalescer, const Trace *trace, uint64_t local_base,
                    PackedTrace *packed);

/* Whether the packed trace's last run ended in a branch that leaves only `lanes` running. */
static inline bool has_diverged(const PackedTrace *packed, uint32_t lanes)
{
    return packed->exit.branches && packed->lanes & ~lanes && !(lanes & ~packed->lanes);
}

/* What going on at `pc` with `lanes` costs after the last packed run. */
static inline unsigned jump_delay(const PackedTrace *packed, uint32_t pc, uint32_t lanes)
{
    if (has_diverged(packed, lanes))
        return packed->exit.diverged;
    return pc != packed->follows_pc || lanes & ~packed->lanes ? packed->exit.jump
                                                              : packed->exit.straight;
}
