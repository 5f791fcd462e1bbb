/* A kernel as one GPU's schedulers see it: straight runs of code, cut into issue groups. */
#pragma once

#include "sim/program/accesses.h"
#include "sim/program/groups.h"

typedef struct {
    uint32_t pc, count;
    uint32_t first_group, group_count;
    uint32_t first_access, access_count; /* in SmProgram.accesses */
    uint32_t instructions;               /* that take an issue slot */
    RunExit exit;
} CodeRun;

typedef struct {
    Code *code; /* the launch's, with control words for this GPU */
    IssueGroup *groups;
    CodeRun *runs;
    uint32_t group_count, run_count, access_count, instructions;
    uint32_t bank_kinds; /* see IssueGroup.bank_cases */
    uint32_t *run_at;    /* for each leader's pc */
    uint8_t *slots;      /* for each pc: its issue slots, if no other warp comes between */
    Access *accesses;
    bool uses_tensor_cores; /* for anything but FP64, which leaves the clock as it is */
    bool regroups;          /* some run has FLAG_REGROUPED */
} SmProgram;

SmProgram *sm_program_new(const Arch *arch, const Code *code);
void sm_program_free(SmProgram *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmProgram, sm_program_free)
