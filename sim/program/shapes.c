#include "sim/program/shapes.h"

#include <string.h>

/* Each phase of a wide load is looked up on its own. Its lines are taken to meet in the banks as
 * often as random ones do, which costs a wavefront for every two. */
static unsigned missed_wavefronts(const LaneAddresses *lanes)
{
    const unsigned together = LINE_BYTES / lanes->bytes;
    unsigned phases = 0, lines = 0;
    for (unsigned first = 0; first < WARP_LANES; first += together) {
        uint32_t left = lanes->lanes & ((1U << together) - 1) << first;
        phases += left != 0;
        for (; left; lines++) {
            const uint64_t line = lanes->address[__builtin_ctz(left)] / LINE_BYTES;
            for (unsigned lane = first; lane < first + together; lane++)
                left &= ~((uint32_t)(lanes->address[lane] / LINE_BYTES == line) << lane);
        }
    }
    return (phases + lines) / 2;
}

void derive_lines(const Coalescer *coalescer, const LaneAddresses *lanes, BankedAccess kind,
                  Shape *shape)
{
    const Arch *arch = coalescer->arch;
    const unsigned active = __builtin_popcount(lanes->lanes);
    shape->line_count = coalesce_lanes(lanes, kind, shape->lines, shape->words);
    shape->sectors = 0;
    shape->strided = shape->line_count > 2;
    for (unsigned i = 0; i < shape->line_count; i++) {
        const LineUse *lines = shape->lines;
        shape->sectors += sector_count(line_sectors(&lines[i]));
        shape->strided = shape->strided && !memcmp(lines[i].bytes, lines[0].bytes, LINE_SECTORS) &&
                         lines[i].line - lines[0].line == i * (lines[1].line - lines[0].line);
    }
    shape->ideal = MIN(shape->sectors, (active * lanes->bytes + SECTOR_BYTES - 1) / SECTOR_BYTES);
    const unsigned data =
        bank_wavefronts(&coalescer->l1_banks, lanes, kind == BANKED_LOAD ? BANKED_STORE : kind);
    const bool wide = kind == BANKED_LOAD && lanes->bytes > WORD_BYTES;
    shape->missed = wide && shape->line_count > arch->l1_tags ? missed_wavefronts(lanes) : 0;
    const bool packed = lanes->bytes <= WORD_BYTES && shape->sectors <= shape->ideal + 1;
    unsigned addresses = packed ? 1 : (active + arch->l1_lanes - 1) / arch->l1_lanes;
    /* Single words that are taken together have only as many banks as lanes. */
    if (!packed && lanes->bytes == WORD_BYTES && arch->l1_lanes < WARP_LANES)
        addresses = bank_wavefronts(&(Banks){arch->l1_lanes, WORD_BYTES, PHASES_PAIRED}, lanes,
                                    BANKED_STORE);
    shape->wavefronts = CLAMP(MAX(data, addresses), 1, MOST_ACCESS_CYCLES);
}

void work_out_global(const Coalescer *coalescer, const TraceAccess *access, BankedAccess kind,
                     Shape *shape)
{
    LaneAddresses lanes;
    place_lanes(access, MIDDLE + access->base % LINE_BYTES, &lanes);
    derive_lines(coalescer, &lanes, kind, shape);
    shape->word =
        (AccessWord){.cycles = pipe_cycles(coalescer->arch, shape->wavefronts),
                     .tags = needs_hashing(shape) ? 0 : look_up_tags(coalescer, shape, 0).cycles,
                     .lines = shape->line_count,
                     .strided = shape->strided};
    shape->is_simple = shape->word.tags == 1 && (shape->line_count <= 2 || shape->strided);
}
