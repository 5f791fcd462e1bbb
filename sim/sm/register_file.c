#include "sim/sm/register_file.h"

void bank_outcomes_init(BankOutcomes *outcomes)
{
    for (unsigned idle = 1; idle <= LONGEST_BANK_WAIT; idle++)
        outcomes->fading[idle] = (BankState){{{idle, idle}, UINT8_MAX}};
}

const BankOutcome *bank_outcomes_add(BankOutcomes *outcomes, const IssueGroup *group,
                                     bool follows_own, BankState before)
{
    const BankUse *use = &group->banks[follows_own];
    /* The collectors that the first instruction reads into while the one before still uses them. */
    const unsigned conflicts = before.held & use->refilled;
    int32_t first[BANK_SIDES], own[BANK_SIDES];
    for (unsigned side = 0; side < BANK_SIDES; side++) {
        const int32_t waiting = (int32_t)collectors_on(conflicts, side);
        first[side] =
            MAX(before.busy[side] + use->first[side], waiting ? use->blocked[side] + waiting : 0);
    }
    const int32_t late = MAX(MAX(first[0], first[1]) - use->window, 0);
    for (unsigned side = 0; side < BANK_SIDES; side++)
        own[side] =
            MAX(first[side] + use->busy[side], use->end[side] + (use->busy[side] ? late : 0));

    BankOutcome outcome = {.key = group->bank_keys[follows_own] + before.word,
                           .after.word = 0,
                           .after_light = before.held / TOOK_LIGHT,
                           .delay = MAX(MAX(own[0], own[1]) - group->read_by, use->delay + late)};
    for (unsigned side = 0; side < BANK_SIDES; side++)
        outcome.after.busy[side] = MAX(own[side] - outcome.delay - group->slots, 0);
    outcome.after.held = group->holds[outcome.after_light];
    BankOutcome *place = bank_outcome_place(outcomes, outcome.key);
    *place = outcome;
    return place;
}
