/* Everything beyond an SM's own link: the groups' links, L2 and the memory behind it. */
#pragma once

#include "sim/memory/request.h"
#include "sim/memory/topology.h"
#include "sim/metrics/tally.h"

typedef struct L2 L2;

L2 *l2_new(const Arch *arch, const Topology *topology);
void l2_free(L2 *l2);

/* Copies all that lasts from one launch to the next, into a new L2 of the same GPU. */
void l2_copy(L2 *to, const L2 *from);

/* Begins a launch at cycle 0: the contents stay, the queues are empty. */
void l2_start(L2 *l2, double clock_hz, Tally *tally);

/* After l2_start: requests for the memory's host buffers go over the host link. */
void l2_map_host(L2 *l2, const DeviceMemory *memory);

/* No request is answered sooner than this after it was sent. */
Cycle l2_lookahead(const L2 *l2);

/* Finds the request's home, slice and set, which the next two need. It changes nothing in L2, so
 * any thread may.
 */
void l2_locate(const L2 *l2, Request *request);

/* Requests come in the order in which they were sent. Returns when this one leaves the crossbar. */
Tick l2_serve(L2 *l2, Request *request);

/* Asks the host for what l2_serve will touch. */
void l2_prefetch(const L2 *l2, const Request *request);

/* Ends a launch whose last block ended at `now`. Private partitions write back what they changed,
 * which drops the others' copies. Returns when that is done. */
Cycle l2_finish(L2 *l2, Cycle now);

/* Leaves a line as if an SM of the partition had read or written all of it long ago. */
void l2_preload(L2 *l2, uint32_t line, unsigned partition, bool written);

/* The same for some of its sectors. It takes no time, even while a launch runs. */
void l2_touch(L2 *l2, uint32_t line, unsigned sectors, unsigned partition, bool written);

/* Leaves a line as a copy does that writes it: in its home partition alone. */
void l2_deposit(L2 *l2, uint32_t line);

bool l2_holds(const L2 *l2, uint32_t line);
