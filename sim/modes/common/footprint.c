#include "sim/modes/common/footprint.h"

#include "sim/memory/hash.h"

enum { SEEN_LINES = 1 << 15, PRELOAD_ROUNDS = 64 };

struct SeenLine {
    uint32_t block;
    uint8_t sectors[2]; /* read, written */
};

void footprint_init(Footprint *footprint, const DeviceMemory *memory)
{
    *footprint = (Footprint){memory, .uses = g_array_new(false, true, sizeof(BufferUse))};
    cache_init(&footprint->seen, SEEN_LINES);
    footprint->seen_lines = g_new0(SeenLine, cache_places(&footprint->seen));
}

void footprint_destroy(Footprint *footprint)
{
    g_array_unref(footprint->uses);
    cache_destroy(&footprint->seen);
    g_free(footprint->seen_lines);
}

static BufferUse *use_at(const Footprint *footprint, unsigned index)
{
    return &g_array_index(footprint->uses, BufferUse, index);
}

BufferUse *footprint_find(Footprint *footprint, uint32_t line)
{
    const uint64_t address = GLOBAL_START + (uint64_t)line * LINE_BYTES;
    for (unsigned i = 0; i < footprint->uses->len; i++)
        if (address - use_at(footprint, i)->buffer->address < use_at(footprint, i)->buffer->size)
            return use_at(footprint, i);
    const BufferUse use = {.buffer = device_memory_locate(footprint->memory, address)};
    if (!use.buffer)
        return NULL;
    g_array_append_val(footprint->uses, use);
    return use_at(footprint, footprint->uses->len - 1);
}

void footprint_add(Footprint *footprint, BufferUse *use, uint32_t line, unsigned sectors,
                   bool written)
{
    const CacheUse place = cache_use(&footprint->seen, line);
    SeenLine *seen = &footprint->seen_lines[place.place];
    if (!place.hit || seen->block != footprint->block)
        *seen = (SeenLine){.block = footprint->block};
    Traffic *traffic = written ? &use->written : &use->read;
    traffic->moved += sector_count(sectors) * SECTOR_BYTES * footprint->weight;
    traffic->by_block +=
        sector_count(sectors & ~seen->sectors[written]) * SECTOR_BYTES * footprint->weight;
    traffic->lines += seen->sectors[written] ? 0 : LINE_BYTES * footprint->weight;
    seen->sectors[written] |= sectors;
}

static double span_of(const BufferUse *use)
{
    return MIN(MAX(use->read.lines, use->written.lines), (double)use->buffer->size);
}

static bool is_read_by_many(const BufferUse *use)
{
    return use->read.by_block >= 2.0 * (double)use->buffer->size;
}

double footprint_copies(const BufferUse *use, const Arch *arch)
{
    const double partitions = arch->l2_partitions;
    /* A line lies in the partition that asked for it, and in its home. */
    const double lone_copies = arch->l2_private ? 1 : 2 - 1 / partitions;
    return is_read_by_many(use) ? partitions : lone_copies;
}

FootprintSize footprint_size(const Footprint *footprint, const Arch *arch)
{
    FootprintSize size = {0};
    for (unsigned i = 0; i < footprint->uses->len; i++) {
        const BufferUse *use = use_at(footprint, i);
        size.read += distinct_bytes(use, &use->read);
        size.written += distinct_bytes(use, &use->written);
        size.cached += span_of(use) * footprint_copies(use, arch);
    }
    return size;
}

static void preload_lines(const BufferUse *use, double from, double to, const Arch *arch, L2 *l2)
{
    const double lines = span_of(use) / LINE_BYTES;
    const uint32_t first = (uint32_t)(use->buffer->address / LINE_BYTES);
    for (uint32_t i = (uint32_t)(from * lines); i < (uint32_t)(to * lines); i++) {
        const unsigned asker = scale_below(scramble(i), arch->l2_partitions);
        for (unsigned partition = 0; partition < arch->l2_partitions; partition++)
            if (partition == asker || is_read_by_many(use))
                l2_preload(l2, first + i, partition, use->written.moved > 0);
    }
}

void footprint_preload(const Footprint *footprint, const Arch *arch, L2 *l2)
{
    /* What comes before the last two fillings of L2 would leave no trace in it. */
    const double share =
        MIN(2.0 * (double)arch->l2_size / footprint_size(footprint, arch).cached, 1);
    for (unsigned left = PRELOAD_ROUNDS; left > 0; left--)
        for (unsigned i = 0; i < footprint->uses->len; i++)
            preload_lines(use_at(footprint, i), 1 - share * left / PRELOAD_ROUNDS,
                          1 - share * (left - 1) / PRELOAD_ROUNDS, arch, l2);
}
