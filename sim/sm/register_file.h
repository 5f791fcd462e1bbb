/* How an issue group's reads fare in its scheduler's register file. That depends only on the kind
 * of reads and on a few bytes of state, so each host thread remembers the outcomes. */
#pragma once

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "sim/common/clock.h"
#include "sim/program/groups.h"

/* What the last issue has left behind, as of a scheduler's next issue slot. */
typedef union {
    struct {
        uint8_t busy[BANK_SIDES]; /* cycles */
        uint8_t held;             /* see IssueGroup.holds */
    };
    uint32_t word;
} BankState;

typedef struct {
    uint64_t key; /* IssueGroup.bank_keys, and the state before */
    BankState after;
    uint16_t delay;   /* for which the banks hold up the scheduler */
    bool after_light; /* see PipeUse.end */
} BankOutcome;

enum { BANK_OUTCOME_BITS = 12, LONGEST_BANK_WAIT = UINT8_MAX };

/* Zeroed, and then given to bank_outcomes_init. */
typedef struct {
    BankOutcome known[1 << BANK_OUTCOME_BITS];
    BankState fading[LONGEST_BANK_WAIT + sizeof(uint32_t)]; /* what so many idle cycles take off */
} BankOutcomes;

void bank_outcomes_init(BankOutcomes *outcomes);

/* Works it out. `follows_own` if the same warp issued last. */
const BankOutcome *bank_outcomes_add(BankOutcomes *outcomes, const IssueGroup *group,
                                     bool follows_own, BankState before);

/* Only an issue in the very next slot meets what the last one holds. */
static inline BankState banks_after_idle(const BankOutcomes *outcomes, BankState state, Cycle idle)
{
    const BankState *fading = &outcomes->fading[sooner(idle, LONGEST_BANK_WAIT)];
#ifdef __SSE2__
    state.word = (uint32_t)_mm_cvtsi128_si32(_mm_subs_epu8(
        _mm_cvtsi32_si128((int)state.word), _mm_loadu_si128((const __m128i *)fading)));
#else
    for (unsigned side = 0; side < BANK_SIDES; side++)
        state.busy[side] -= MIN(state.busy[side], fading->busy[side]);
    state.held &= ~fading->held;
#endif
    return state;
}

static inline BankOutcome *bank_outcome_place(BankOutcomes *outcomes, uint64_t key)
{
    return &outcomes->known[(uint32_t)key * 0x9E3779B1U >> (32 - BANK_OUTCOME_BITS)];
}
