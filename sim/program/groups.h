/* Cuts straight code into issue groups. A scheduler keeps to one warp for as long as that can issue
 * in every cycle, so a group is one event: any instruction, and the arithmetic that follows it with
 * no stall count, yield or scoreboard in between. */
#pragma once

#include "sim/program/operands.h"
#include "sim/program/units.h"

/* What an issue group's first instruction does, beyond taking its pipe. */
typedef enum {
    ISSUE_MATH,
    ISSUE_ACCESS,   /* the warp's packed trace says where it went */
    ISSUE_SHUFFLE,  /* passes through the load-store unit */
    ISSUE_SFU,      /* queues for its scheduler's special-function unit */
    ISSUE_CONSTANT, /* takes a turn in the SM's constant unit */
    ISSUE_DELAYED,  /* sets its scoreboard `latency` later */
    ISSUE_COUNTED,  /* one of those above, whose scoreboard a counter gives as it issues */
    ISSUE_OTHER,    /* rare, and told apart by the instruction itself */
} IssueKind;

/* The SM has short ways through the two commonest kinds, if another group of the run follows that
 * is plain. */
typedef enum { WAY_GENERAL, WAY_MATH, WAY_ACCESS } IssueWay;

enum { GROUP_PIPES = 2, PIPE_UNUSED = INT32_MIN };
/* The states in which reads may find a register file: see sim/sm/register_file.h. */
enum { BANK_CASES = 272 };

enum { TOOK_LIGHT = 1 << BANK_SIDES * SIDE_COLLECTORS };

/* Cycles of work for each pipe, and when that ends if it was idle: PIPE_UNUSED if it has none. Here
 * and below, times count from the group's issue. */
typedef struct {
    int32_t busy[GATE_COUNT];
    int32_t end[2]
               [GATE_COUNT]; /* by whether the instruction before took the FMA pipe's light half */
} PipeUse;

/* The same for the sides of the register file. How the first instruction fares depends on the one
 * that was issued before it, so its reads are apart from `busy`. */
typedef struct {
    uint8_t first[BANK_SIDES], busy[BANK_SIDES], end[BANK_SIDES];
    uint8_t blocked[BANK_SIDES]; /* when the first reads into collectors that the one before uses */
    uint8_t refilled;            /* the first's collectors */
    uint8_t window;              /* that the first has to read in */
    uint8_t delay;               /* that the group's own conflicts add to it */
} BankUse;

/* Where a gate's two bytes lie among those of all gates, for the host to shuffle. */
static inline uint16_t gate_selector(Gate gate)
{
    return gate * 0x202 + 0x100;
}

/* What every issue needs comes first. */
typedef struct {
    uint32_t bank_cases[2]; /* as `banks`: BANK_CASES times a number for that kind of reads */
    uint32_t pc, index;
    uint16_t waits;
    uint16_t duration; /* to the warp's next issue group, at the least */
    uint16_t latency, interval;
    uint16_t result_cycles; /* for which its result holds the way back from the memory pipe */
    uint16_t last_word;     /* of that result comes so long after the first */
    uint16_t rank_mask; /* 0, which outranks all, for a store after another with no yield between */
    uint8_t slots;
    uint8_t store_cycles;       /* for which its data holds L1 */
    uint8_t operand_cycles;     /* on the way to the memory pipe */
    uint8_t kind, counted_kind; /* the second is the first but for ISSUE_COUNTED */
    uint8_t gate, scoreboard, read_scoreboard;
    uint8_t stall;    /* of a warp that waits for its scoreboards */
    uint8_t throttle; /* of one that waits for its gate */
    bool alternates;  /* the gate is open in every other cycle of that wait */
    bool last;        /* of its run */
    bool streams;     /* its lines are the first to leave L1 */
    uint8_t way;
    uint8_t awaited[2];  /* `waits`, if it `is_plain`; or one that is never set */
    bool is_plain;       /* it waits for at most two scoreboards */
    bool nears_l1;       /* the run's next access, from this group on, may go to L1 */
    bool turns_to_l1;    /* and that was not so for the group before, or it was another */
    bool keeps;          /* its warp then outranks all, until another issues */
    uint8_t refilled[2]; /* as in `banks` */
    uint8_t read_by;     /* banks that are busy beyond this hold up the scheduler */
    uint8_t collectors;  /* of its last instruction */
    uint8_t fp32_run;  /* how many of its last instructions may take either half of the FMA pipe */
    uint8_t holds[2];  /* `collectors`, and TOOK_LIGHT if it ends on that half; as PipeUse.end */
    uint16_t selector; /* see gate_selector */
    _Alignas(16) PipeUse pipes;
    BankUse banks[2]; /* after another warp's instruction; after its own, with the reuse cache */
} IssueGroup;

typedef struct {
    const Arch *arch;
    const Code *code;
    GArray *groups;
    uint8_t *slots;               /* for each pc: see SmProgram */
    unsigned longest[GATE_COUNT]; /* that any of the kernel's instructions holds each pipe */
    double owed[GATE_COUNT];      /* fractions of a cycle not yet charged to each pipe */
    ReuseCache reuse[2];          /* as IssueGroup.banks */
    uint8_t unread, unset;        /* scoreboards that the kernel leaves unused, or NO_SCOREBOARD */
    int32_t ends[GATE_COUNT];     /* of the last group's own instructions in each pipe */
    bool storing;                 /* the next store keeps the warp's turn */
    bool open;                    /* the last group may take more */
} Grouper;

void grouper_init(Grouper *grouper, const Arch *arch, const Code *code, uint8_t *slots);
void grouper_add(Grouper *grouper, uint32_t pc);

/* Ends a run, which began at `pc` and with the group `first`. Every run has a group. */
void grouper_end_run(Grouper *grouper, uint32_t pc, uint32_t first);

/* Returns all the groups, for pages_free, and ends the grouper. */
IssueGroup *finish_groups(Grouper *grouper, uint32_t *count, uint32_t *bank_kinds);

/* Whether it only takes an arithmetic pipe, for a time that the compiler knows. */
bool is_fixed_arithmetic(const Arch *arch, const Inst *inst);
