/* Gathers the lanes of an access into the lines and sectors that it touches. */
#pragma once

#include <string.h>

#include "sim/memory/request.h"
#include "sim/program/banks.h"

typedef struct {
    uint32_t line;
    uint8_t bytes[LINE_SECTORS]; /* touched in each sector; for an atomic, the turns it takes */
} LineUse;

/* Added to an atomic's turns in a sector if its lanes have several addresses there. */
enum { SEVERAL_ADDRESSES = 0x80 };

/* In the order of the first lane to touch each; returns how many. No lane's bytes cross a line.
 * `words` gets a bit for each word that is touched in each. */
unsigned coalesce_lanes(const LaneAddresses *access, BankedAccess kind, LineUse lines[WARP_LANES],
                        uint32_t words[WARP_LANES]);

/* `doubles` take a turn for each half of a sector, but travel together. */
AtomicPackets atomic_packets(const LineUse *use, bool doubles);

static inline unsigned line_sectors(const LineUse *use)
{
    uint32_t bytes;
    memcpy(&bytes, use->bytes, sizeof bytes);
    /* Each byte's top bit says whether it is set, and the product gathers those. */
    const uint32_t tops = (((bytes & 0x7F7F7F7FU) + 0x7F7F7F7FU) | bytes) & 0x80808080U;
    return tops * 0x00204081U >> 28;
}
