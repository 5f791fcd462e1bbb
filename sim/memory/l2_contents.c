/* Making an L2, and putting lines into it outside of time. */
#include <string.h>

#include "isa/pages.h"
#include "sim/memory/l2_state.h"

L2 *l2_new(const Arch *arch, const Topology *topology)
{
    L2 *l2 = g_new0(L2, 1);
    const uint64_t lines = arch->l2_size / LINE_BYTES / arch->l2_partitions;
    l2->arch = arch;
    l2->topology = topology;
    l2->dram = dram_new(arch);
    l2->mapping = mapping_of(arch);
    l2->slices = l2->mapping.slices.value;
    l2->links = MAX(l2->slices / arch->l2_fabric_slices, 1);
    l2->far_age = (unsigned)(arch->l2_far_age * (arch->l2_ways - 1) + 0.5);
    l2->groups = g_new(Group, topology->group_count);
    l2->senders = g_new(Sender, arch->sm_count);
    l2->link_of = g_new(uint32_t, l2->slices);
    for (uint32_t slice = 0; slice < l2->slices; slice++)
        l2->link_of[slice] = slice % l2->links;
    l2->partitions = g_new0(Partition, arch->l2_partitions);
    l2->coherent_end = l2->partitions + (arch->l2_private ? 0 : arch->l2_partitions);
    for (uint32_t i = 0; i < arch->l2_partitions; i++) {
        Partition *partition = &l2->partitions[i];
        cache_init_ways(&partition->cache, lines, arch->l2_ways, arch->l2_replacement);
        cache_keep_low_bits(&partition->cache, lines_shift(arch->l2_unhashed));
        partition->lines = pages_new(table_bytes(cache_places(&partition->cache) * sizeof(Line)));
        partition->fabric = g_new(Link, l2->links);
        partition->slices = g_new(Slice, l2->slices);
        partition->waiting = g_new(Tick, (size_t)l2->slices * arch->l2_waiting_writes);
        partition->partial = recent_new(lines, arch->l2_partial_lines);
        partition->dirty = recent_new(lines, arch->l2_dirty_lines);
    }
    return l2;
}

void l2_free(L2 *l2)
{
    for (uint32_t i = 0; i < l2->arch->l2_partitions; i++) {
        pages_free(l2->partitions[i].lines,
                   table_bytes(cache_places(&l2->partitions[i].cache) * sizeof(Line)));
        cache_destroy(&l2->partitions[i].cache);
        g_free(l2->partitions[i].fabric);
        g_free(l2->partitions[i].slices);
        g_free(l2->partitions[i].waiting);
        g_free(l2->partitions[i].partial.lines);
        g_free(l2->partitions[i].dirty.lines);
    }
    g_free(l2->partitions);
    g_free(l2->groups);
    g_free(l2->senders);
    g_free(l2->link_of);
    dram_free(l2->dram);
    host_link_clear(&l2->host);
    g_free(l2);
}

void l2_copy(L2 *to, const L2 *from)
{
    for (uint32_t i = 0; i < from->arch->l2_partitions; i++) {
        Partition *copy = &to->partitions[i];
        const Partition *partition = &from->partitions[i];
        cache_copy(&copy->cache, &partition->cache);
        memcpy(copy->lines, partition->lines, cache_places(&partition->cache) * sizeof(Line));
        recent_copy(&copy->partial, &partition->partial);
        recent_copy(&copy->dirty, &partition->dirty);
    }
    to->horizon = from->horizon;
    dram_copy(to->dram, from->dram);
}

/* For those that a launch left which was not simulated to its end. */
static void forget_writes(Partition *partition)
{
    for (uint32_t place = 0; place < cache_places(&partition->cache); place++)
        if (partition->lines[place].dirty)
            partition->lines[place].dirty = 0;
}

static L2Ticks ticks_of(const Arch *arch, const L2Costs *costs)
{
    L2Ticks ticks = {.slice_cycle = to_ticks(costs->slice_cycle),
                     .sector_in = to_ticks(costs->sector_in),
                     .fill = to_ticks(costs->fill),
                     .fabric_sector = to_ticks(costs->fabric_sector),
                     .group_request = to_ticks(costs->group_request),
                     .merge_window = (Tick)arch->link_merge_window * TICKS_PER_CYCLE};
    for (unsigned count = 0; count <= LINE_SECTORS; count++) {
        ticks.read[count] = to_ticks(l2_read_cycles(costs, count));
        ticks.write[count] = later(to_ticks(l2_write_cycles(costs, count)), ticks.slice_cycle);
        ticks.joined_write[count] = later(to_ticks(count * costs->sector), ticks.slice_cycle);
        ticks.later_sectors[count] =
            (Tick)(count - (count != 0)) * arch->link_sector_latency * TICKS_PER_CYCLE;
        ticks.group_sector[count] = to_ticks(count * costs->group_sector);
    }
    return ticks;
}

static void place_senders(L2 *l2, Tick sm_spread)
{
    for (uint32_t sm = 0; sm < l2->arch->sm_count; sm++) {
        const uint32_t group = l2->topology->group_of[sm];
        l2->senders[sm] = (Sender){
            &l2->groups[group], &l2->partitions[spread(group, divisor_of(l2->arch->l2_partitions))],
            l2->nearest + scale_below(sm * 0x9E3779B1U, sm_spread)};
    }
}

void l2_start(L2 *l2, double clock_hz, Tally *tally)
{
    const Arch *arch = l2->arch;
    const double top_cycle = clock_hz / arch->sm_clock;
    const double beyond_l1 = MAX((double)arch->l2_latency - arch->l1_latency, 8) * top_cycle;
    l2->tally = tally;
    l2->epoch = l2->horizon;
    l2->spread = to_ticks(MIN(arch->l2_spread * top_cycle, beyond_l1));
    l2->nearest = to_ticks(beyond_l1) - l2->spread / 2;
    l2->far_latency = to_ticks(arch->l2_far_latency * top_cycle);
    l2->costs = l2_costs_in_whole_ticks(arch, clock_hz);
    l2->ticks = ticks_of(arch, &l2->costs);
    memset(l2->groups, 0, l2->topology->group_count * sizeof(Group));
    place_senders(l2, to_ticks(arch->link_spread * top_cycle));
    for (uint32_t i = 0; i < arch->l2_partitions; i++) {
        memset(l2->partitions[i].slices, 0, l2->slices * sizeof(Slice));
        memset(l2->partitions[i].waiting, 0, sizeof(Tick) * l2->slices * arch->l2_waiting_writes);
        memset(l2->partitions[i].fabric, 0, l2->links * sizeof(Link));
        if (l2_is_written_back(arch))
            forget_writes(&l2->partitions[i]);
    }
    dram_start(l2->dram, clock_hz, tally);
    host_link_start(&l2->host, arch, clock_hz, tally);
}

void l2_map_host(L2 *l2, const DeviceMemory *memory)
{
    if (!l2->arch->host_unified)
        host_link_map(&l2->host, memory);
}

Cycle l2_lookahead(const L2 *l2)
{
    return later(l2->nearest / TICKS_PER_CYCLE, 1);
}

static CacheUse use_aged(Partition *partition, uint32_t line, unsigned age)
{
    return cache_use_in(&partition->cache, cache_set(&partition->cache, line), line, age);
}

/* What it pushes out was written back long ago too. */
static void forget_oldest_write(Partition *home, uint32_t line)
{
    const RecentLine dropped =
        recent_add(&home->dirty, (RecentLine){line, cache_set(&home->cache, line)});
    const uint32_t oldest = cache_find_in(&home->cache, dropped.set, dropped.line);
    if (oldest != CACHE_ABSENT)
        home->lines[oldest].dirty &= ~home->lines[oldest].valid;
}

static void leave_dirty(Partition *home, uint32_t line)
{
    forget_oldest_write(home, line);
    home->lines[cache_use(&home->cache, line).place] =
        (Line){.valid = ALL_SECTORS, .dirty = ALL_SECTORS};
}

void l2_preload(L2 *l2, uint32_t line, unsigned partition, bool written)
{
    Partition *near = &l2->partitions[partition], *home = home_partition(l2, near, line);
    near->lines[cache_use(&near->cache, line).place] = (Line){.valid = ALL_SECTORS};
    if (written)
        leave_dirty(home, line);
    else if (home != near)
        home->lines[use_aged(home, line, l2->far_age).place] = (Line){.valid = ALL_SECTORS};
}

static Line *touch_line(Partition *partition, uint32_t line, unsigned sectors, unsigned age)
{
    const CacheUse use = use_aged(partition, line, age);
    Line *entry = &partition->lines[use.place];
    if (!use.hit)
        *entry = (Line){0};
    entry->valid |= sectors;
    return entry;
}

void l2_touch(L2 *l2, uint32_t line, unsigned sectors, unsigned partition, bool written)
{
    Partition *near = &l2->partitions[partition], *home = home_partition(l2, near, line);
    const unsigned valid = written ? sectors : widen_sectors(sectors, l2->arch->l2_fetch);
    touch_line(near, line, valid, 0);
    Line *entry = touch_line(home, line, valid, written ? 0 : l2->far_age);
    if (written && !entry->dirty)
        forget_oldest_write(home, line);
    entry->dirty |= written ? sectors : 0;
}

void l2_deposit(L2 *l2, uint32_t line)
{
    Partition *home = home_partition(l2, l2->partitions, line);
    for (Partition *other = l2->partitions; other < l2->coherent_end; other++)
        if (other != home)
            drop_copy(other, cache_set(&home->cache, line), line, ALL_SECTORS);
    leave_dirty(home, line);
}

bool l2_holds(const L2 *l2, uint32_t line)
{
    for (uint32_t i = 0; i < l2->arch->l2_partitions; i++)
        if (cache_find(&l2->partitions[i].cache, line) != CACHE_ABSENT)
            return true;
    return false;
}
