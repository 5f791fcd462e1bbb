/* Hands an issue group's first instruction to the unit that carries it out. */
#pragma once

#include "sim/sm/sm.h"

void start_group(Sm *sm, WarpSlot *warp, const IssueGroup *group, Cycle now);
