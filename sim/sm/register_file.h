/* How an issue group's reads fare in its scheduler's register file. That depends only on the kind
 * of reads and on a few bits of state, so each host thread keeps a table of the outcomes that it
 * met. */
#pragma once

#include "sim/common/clock.h"
#include "sim/program/groups.h"

/* The table knows a bank that is busy for up to SHORT_BUSY cycles beyond the issue slot. A pair of
 * such times has a code from 1 to BUSY_CODES; any other has the code LONG_BUSY. */
enum { SHORT_BUSY = 3, BUSY_CODES = (SHORT_BUSY + 1) * (SHORT_BUSY + 1), LONG_BUSY = 0 };

enum { COLLECTOR_MASKS = TOOK_LIGHT };
G_STATIC_ASSERT(BANK_CASES == (SIDE_COLLECTORS + 1) * (SIDE_COLLECTORS + 1) * (BUSY_CODES + 1));

/* What the last issue has left behind, as of the end of its issue slots. */
typedef struct {
    uint8_t code;
    uint8_t long_busy[BANK_SIDES]; /* if that is LONG_BUSY */
    uint8_t held[SHORT_BUSY + 1];  /* IssueGroup.holds, by idle cycles since: 0 after any */
} BankState;

typedef struct {
    uint8_t code;  /* of the state after it; LONG_BUSY if the outcome has to be worked out */
    uint8_t delay; /* for which the banks hold up the scheduler */
} BankOutcome;

typedef struct {
    uint8_t after_idle[BUSY_CODES + 1][SHORT_BUSY + 1]; /* from one code to another */
    uint16_t first_case[COLLECTOR_MASKS];               /* with such conflicts */
    BankOutcome known[];                                /* BANK_CASES for each kind of reads */
} BankTable;

static inline BankState banks_unused(void)
{
    return (BankState){.code = 1};
}

/* For so many kinds of reads. Free it. */
BankTable *bank_table_new(uint32_t kinds);

/* `idle` is at most SHORT_BUSY. `follows_own` if the same warp issued last. */
static inline BankOutcome *bank_outcome(BankTable *table, const BankState *state, size_t idle,
                                        const IssueGroup *group, size_t follows_own)
{
    const size_t conflicts = state->held[idle] & group->refilled[follows_own];
    return &table->known[(size_t)group->bank_cases[follows_own] + table->first_case[conflicts] +
                         table->after_idle[state->code][idle]];
}

/* Updates all but `held`, whether or not the table knows how. Returns the delay. */
unsigned take_banks(BankTable *table, BankState *state, Cycle idle, const IssueGroup *group,
                    bool follows_own);
