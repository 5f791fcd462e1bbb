/* The written lines that wait to leave an SM, oldest first. A store to one of them joins it, and
 * keeps it waiting a little longer. */
#pragma once

#include "sim/sm/port.h"

enum { MOST_QUEUED_WRITES = 64, WRITE_HASHES = 128 };

typedef struct {
    Cycle ready;     /* to leave */
    Cycle sent;      /* on the link */
    uint32_t serial; /* of its request, which is sent at once and added to afterwards */
    uint32_t line;
    uint8_t sectors;
    uint8_t older; /* with the same hash, if it is still queued */
} QueuedWrite;

typedef struct {
    uint32_t head, tail;
    Tick link_free;
    uint8_t newest[WRITE_HASHES]; /* the low byte of its position */
    QueuedWrite writes[MOST_QUEUED_WRITES];
} WriteQueue;

/* Sends a store's line, which L1 looks up at `now` and has `written` into its data banks.
 * Returns when the queue has room for it. */
Cycle write_queue_add(WriteQueue *queue, Port *port, const Arch *arch, LineUse use, Cycle now,
                      Cycle written);
