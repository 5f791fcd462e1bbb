/* Carries the SMs' requests to L2. It holds only link.crossbar_words of each SM, so a write that
 * waits for a busy slice soon holds up all that is behind it, wherever that goes. */
#pragma once

#include "sim/memory/l2.h"
#include "sim/sm/port.h"

typedef struct Crossbar Crossbar;

/* For windows of `window` cycles. */
Crossbar *crossbar_new(L2 *l2, const Arch *arch, Cycle window);
void crossbar_free(Crossbar *crossbar);

/* Works out where the port's new requests go. Any thread may, while it has the SM. */
void crossbar_address(const Crossbar *crossbar, Port *port);

/* Notes that the port may have requests to send in the window from `start` on. */
void crossbar_offer(Crossbar *crossbar, Port *port, Cycle start);

/* Has L2 answer those that get under way in that window, in the order in which they do. */
void crossbar_carry(Crossbar *crossbar, Cycle start);
