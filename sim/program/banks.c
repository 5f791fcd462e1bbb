#include "sim/program/banks.h"

#include <string.h>

#include "sim/memory/hash.h"

enum { MOST_BANKS = 1024, MOST_WORDS = 32 * WARP_LANES };

Banks shared_banks(const Arch *arch)
{
    return (Banks){arch->shared_banks, (uint32_t)arch->shared_bank_width, arch->shared_phases};
}

/* Whether every active lane n has the address of lane n xor `distance`, where that is active. */
static bool lanes_pair(const LaneAddresses *access, unsigned distance)
{
    for (uint32_t left = access->lanes; left; left &= left - 1) {
        const unsigned lane = __builtin_ctz(left), other = lane ^ distance;
        if (access->lanes >> other & 1 && access->address[lane] != access->address[other])
            return false;
    }
    return true;
}

unsigned bank_phases(const Banks *banks, const LaneAddresses *access, BankedAccess kind,
                     uint32_t phases[WARP_LANES])
{
    unsigned lanes = CLAMP(banks->count * banks->width / access->bytes, 1, WARP_LANES);
    if (kind == BANKED_LOAD && banks->rule == PHASES_CDNA && lanes == 8) {
        static const uint32_t groups[] = {0x00F0000F, 0x000F00F0, 0xF0000F00, 0x0F00F000};
        memcpy(phases, groups, sizeof groups);
        return G_N_ELEMENTS(groups);
    }
    if (kind == BANKED_LOAD && banks->rule == PHASES_PAIRED && lanes < WARP_LANES &&
        (lanes_pair(access, 1) || lanes_pair(access, 2)))
        lanes = MIN(2 * lanes, WARP_LANES);
    unsigned count = 0;
    for (unsigned first = 0; first < WARP_LANES; first += lanes)
        phases[count++] = (uint32_t)((((uint64_t)1 << lanes) - 1) << first);
    return count;
}

/* The most distinct words that the lanes want from one bank. */
static unsigned phase_wavefronts(const Banks *banks, const LaneAddresses *access, uint32_t lanes,
                                 bool shares_words)
{
    /* Each bank's words form a list through `next`; index 0 ends it. */
    uint16_t head[MOST_BANKS], next[MOST_WORDS + 1];
    uint64_t words[MOST_WORDS + 1];
    const bool usual = banks->count == 32 && banks->width == 4; /* spares two divisions */
    unsigned used = 0, most = 0;
    memset(head, 0, usual ? 32 * sizeof *head : banks->count * sizeof *head);
    for (; lanes; lanes &= lanes - 1) {
        const uint64_t first = access->address[__builtin_ctz(lanes)];
        const uint64_t last = first + access->bytes - 1;
        const uint64_t last_word = usual ? last / 4 : last / banks->width;
        for (uint64_t word = usual ? first / 4 : first / banks->width; word <= last_word; word++) {
            uint16_t *bank = &head[usual ? word % 32 : word % banks->count];
            unsigned depth = 1, at = *bank;
            for (; at && !(shares_words && words[at] == word); at = next[at])
                depth++;
            if (at)
                continue;
            words[++used] = word;
            next[used] = *bank;
            *bank = used;
            most = MAX(most, depth);
        }
    }
    return most;
}

/* The same for lanes of at most a word, in 32 banks of a word each. */
static unsigned word_wavefronts(const LaneAddresses *access, uint32_t lanes, bool shares_words)
{
    enum { BANKS = 32, HASHES = 256 };
    uint8_t depths[BANKS] = {0}, seen[HASHES] = {0}; /* open hashing: a lane, plus one */
    unsigned most = 0;
    for (; lanes; lanes &= lanes - 1) {
        const unsigned lane = __builtin_ctz(lanes);
        const uint64_t word = access->address[lane] / 4;
        if (shares_words) {
            unsigned at = scale_below((uint32_t)word * 0x9E3779B1U, HASHES);
            while (seen[at] && access->address[seen[at] - 1] / 4 != word)
                at = (at + 1) % HASHES;
            if (seen[at])
                continue;
            seen[at] = lane + 1;
        }
        const unsigned depth = ++depths[word % BANKS];
        most = MAX(most, depth);
    }
    return most;
}

static bool is_within_words(const Banks *banks, const LaneAddresses *access)
{
    uint64_t all = 0;
    for (unsigned lane = 0; lane < WARP_LANES; lane++)
        all |= access->address[lane];
    return banks->count == 32 && banks->width == 4 && all % 4 + access->bytes <= 4;
}

unsigned bank_wavefronts(const Banks *banks, const LaneAddresses *access, BankedAccess kind)
{
    if (is_within_words(banks, access))
        return word_wavefronts(access, access->lanes, kind < BANKED_ATOMIC);
    uint32_t phases[WARP_LANES];
    const unsigned count = bank_phases(banks, access, kind, phases);
    unsigned wavefronts = 0;
    for (unsigned i = 0; i < count; i++)
        wavefronts +=
            phase_wavefronts(banks, access, phases[i] & access->lanes, kind < BANKED_ATOMIC);
    return wavefronts;
}

unsigned ideal_wavefronts(const Banks *banks, const LaneAddresses *access, unsigned wavefronts)
{
    const unsigned width = banks->count * banks->width;
    const unsigned needed = (__builtin_popcount(access->lanes) * access->bytes + width - 1) / width;
    return MIN(wavefronts, needed);
}
