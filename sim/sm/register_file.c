#include "sim/sm/register_file.h"

static uint8_t code_of(const uint8_t busy[BANK_SIDES])
{
    return MAX(busy[0], busy[1]) > SHORT_BUSY ? LONG_BUSY
                                              : 1 + busy[0] + (SHORT_BUSY + 1) * busy[1];
}

static void busy_after_idle(const BankState *state, Cycle idle, uint8_t busy[BANK_SIDES])
{
    const unsigned both = state->code - 1U;
    const uint8_t coded[BANK_SIDES] = {both % (SHORT_BUSY + 1), both / (SHORT_BUSY + 1)};
    for (unsigned side = 0; side < BANK_SIDES; side++)
        busy[side] =
            later((state->code == LONG_BUSY ? state->long_busy : coded)[side], idle) - idle;
}

BankTable *bank_table_new(uint32_t kinds)
{
    BankTable *table = g_malloc0(sizeof *table + (size_t)kinds * BANK_CASES * sizeof(BankOutcome));
    for (unsigned code = 1; code <= BUSY_CODES; code++)
        for (unsigned idle = 0; idle <= SHORT_BUSY; idle++) {
            uint8_t busy[BANK_SIDES];
            busy_after_idle(&(BankState){.code = code}, idle, busy);
            table->after_idle[code][idle] = code_of(busy);
        }
    for (unsigned mask = 0; mask < COLLECTOR_MASKS; mask++)
        table->first_case[mask] =
            (collectors_on(mask, 0) + (SIDE_COLLECTORS + 1) * collectors_on(mask, 1)) *
            (BUSY_CODES + 1);
    return table;
}

/* `conflicts` are the collectors that the first instruction reads into while the one before still
 * uses them. Returns the delay, and leaves `busy` as it is after the group's issue slots. */
static unsigned read_registers(const IssueGroup *group, const BankUse *use, unsigned conflicts,
                               uint8_t busy[BANK_SIDES])
{
    int32_t first[BANK_SIDES], own[BANK_SIDES];
    for (unsigned side = 0; side < BANK_SIDES; side++) {
        const int32_t waiting = (int32_t)collectors_on(conflicts, side);
        first[side] =
            MAX(busy[side] + use->first[side], waiting ? use->blocked[side] + waiting : 0);
    }
    const int32_t late = MAX(MAX(first[0], first[1]) - use->window, 0);
    for (unsigned side = 0; side < BANK_SIDES; side++)
        own[side] =
            MAX(first[side] + use->busy[side], use->end[side] + (use->busy[side] ? late : 0));
    const int32_t delay = MAX(MAX(own[0], own[1]) - group->read_by, use->delay + late);
    for (unsigned side = 0; side < BANK_SIDES; side++)
        busy[side] = MAX(own[side] - delay - group->slots, 0);
    return delay;
}

unsigned take_banks(BankTable *table, BankState *state, Cycle idle, const IssueGroup *group,
                    bool follows_own)
{
    const size_t short_idle = sooner(idle, SHORT_BUSY);
    BankOutcome *outcome = bank_outcome(table, state, short_idle, group, follows_own);
    if (outcome->code != LONG_BUSY) {
        state->code = outcome->code;
        return outcome->delay;
    }
    const BankUse *use = &group->banks[follows_own];
    const bool was_short = state->code != LONG_BUSY;
    busy_after_idle(state, idle, state->long_busy);
    const unsigned delay =
        read_registers(group, use, state->held[short_idle] & use->refilled, state->long_busy);
    state->code = code_of(state->long_busy);
    if (was_short && delay <= UINT8_MAX)
        *outcome = (BankOutcome){state->code, delay};
    return delay;
}
