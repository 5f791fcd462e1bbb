/* Lanes that are predicated off in arithmetic, for the modes that run a skeleton: it drops that
 * arithmetic, and the guards with it. */
#pragma once

#include "sim/modes/common/simulator.h"

/* Runs a few scattered blocks with those guards, and leaves memory as it was. Returns a profile of
 * what they did, or NULL if the kernel has no guarded arithmetic. Free it. */
InstProfile *guards_sample(const Simulator *simulator, const Launch *launch);

/* Gives the result's guarded arithmetic the sample's share of lanes that are off. */
void guards_apply(const InstProfile *sample, LaunchResult *result);
