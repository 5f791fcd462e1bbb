#include "sim/program/lines.h"

#include <string.h>

#include "sim/memory/hash.h"

enum { TABLE_SIZE = 128 };

/* How many of the lanes up to this one share its address. */
static unsigned lanes_at_address(const LaneAddresses *access, unsigned lane)
{
    unsigned count = 1;
    for (unsigned other = 0; other < lane; other++)
        count += access->lanes >> other & (access->address[other] == access->address[lane]);
    return count;
}

unsigned coalesce_lanes(const LaneAddresses *access, BankedAccess kind, LineUse lines[WARP_LANES],
                        uint32_t words[WARP_LANES])
{
    uint8_t table[TABLE_SIZE] = {0};            /* open hashing: an index into `lines`, plus one */
    uint32_t touched[WARP_LANES][LINE_SECTORS]; /* a bit for each byte */
    const uint32_t lane_bytes = (uint32_t)(((uint64_t)1 << MIN(access->bytes, SECTOR_BYTES)) - 1);
    const uint32_t lane_words = (1U << (MIN(access->bytes, SECTOR_BYTES) + 3) / 4) - 1;
    uint8_t turns[WARP_LANES][LINE_SECTORS][2]; /* an atomic's, in each half of a sector */
    unsigned count = 0;
    for (uint32_t left = access->lanes; left; left &= left - 1) {
        const unsigned lane = __builtin_ctz(left);
        const uint64_t address = access->address[lane];
        const uint32_t line = (uint32_t)(address / LINE_BYTES);
        unsigned at = scale_below(line * 0x9E3779B1U, TABLE_SIZE);
        while (table[at] && lines[table[at] - 1].line != line)
            at = (at + 1) % TABLE_SIZE;
        if (!table[at]) {
            lines[count] = (LineUse){.line = line};
            words[count] = 0;
            memset(touched[count], 0, sizeof *touched);
            memset(turns[count], 0, sizeof *turns);
            table[at] = ++count;
        }
        const unsigned index = table[at] - 1, sector = address % LINE_BYTES / SECTOR_BYTES;
        const uint32_t mine = lane_bytes << address % SECTOR_BYTES;
        const bool repeats = touched[index][sector] & mine;
        uint8_t *bytes = &lines[index].bytes[sector];
        touched[index][sector] |= mine;
        words[index] |= lane_words << address % LINE_BYTES / sizeof *words;
        if (kind >= BANKED_ATOMIC) {
            uint8_t *halves = turns[index][sector];
            uint8_t *own = &halves[kind == BANKED_HALF_RATE && address & SECTOR_BYTES / 2];
            const unsigned turn = repeats ? lanes_at_address(access, lane) : 1;
            *own = MAX(*own, turn);
            *bytes = halves[0] + halves[1] + (touched[index][sector] != mine) * SEVERAL_ADDRESSES;
        } else if (!repeats) {
            *bytes += MIN(access->bytes, SECTOR_BYTES);
        }
    }
    return count;
}

/* Where a sector has several addresses, all are taken to have as many lanes. */
AtomicPackets atomic_packets(const LineUse *use, bool doubles)
{
    AtomicPackets all = {0};
    for (unsigned sector = 0; sector < LINE_SECTORS; sector++) {
        const uint8_t turns = use->bytes[sector] % SEVERAL_ADDRESSES;
        const bool several = use->bytes[sector] >= SEVERAL_ADDRESSES;
        const uint8_t words = several && doubles ? (turns + 1) / 2 : turns;
        all.headers = MAX(all.headers, several ? words : MIN(words, all.packets));
        all.packets = MAX(all.packets, words);
        all.words += words;
        all.turns += turns;
    }
    return all;
}
