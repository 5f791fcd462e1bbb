/* Notes what happens in an engine whose plan `records`. It changes no timing. */
#pragma once

#include "sim/sm/sm.h"

/* Gives the SM a recording, of its blocks and, on the first SM, of its warps. */
void record_start(Sm *sm);
void recording_free(Recording *recording);

/* Called before the warp's next group issues at `now`. `throttle` is the stall for a closed gate.
 */
void record_issue(Sm *sm, const WarpSlot *warp, Cycle now, Cycle delay);
void record_block_end(const BlockSlot *block);

/* Moves what the SM recorded into the inspection. */
void record_hand_over(Sm *sm, Inspection *inspection);
