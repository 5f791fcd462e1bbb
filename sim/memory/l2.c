/* A request joins the queue of every unit on its way at the moment it is sent, and waits for the
 * longest of them. That keeps each queue in order with no events; it understates the delay when
 * several units are each nearly full. Only the fabric is booked for later. Address translation is
 * omitted. */
#include "sim/memory/l2.h"

#include <string.h>

#include "isa/pages.h"
#include "sim/memory/cache.h"
#include "sim/memory/dram.h"
#include "sim/memory/host_link.h"
#include "sim/memory/l2_costs.h"
#include "sim/memory/mapping.h"
#include "sim/memory/recent.h"
#include "sim/memory/timetable.h"

enum { MERGE_ENTRIES = 2048, READER_BITS = 28 };

/* How many requests lie between two stages of asking the host for their state. */
static const size_t AHEAD = 6;

typedef struct {
    uint32_t filled; /* the cycle when `filling` is here, counted round and round over launches */
    uint32_t valid : 4, dirty : 4, filling : 4;
    uint32_t written : 20; /* for each sector that is not yet valid, five bits count its bytes */
} Line;

/* The latest floating-point atomic of a slice. Its sum is not ready for the next one at once. */
typedef struct {
    uint32_t line, sectors;
    Tick ready;
} Sum;

typedef struct {
    Cache cache;
    Line *lines;
    Tick *slice_free, *port_free;
    Sum *sums;
    Timetable *fabric; /* the links into it */
    Recent partial, dirty;
} Partition;

/* A read that is on its way to a group. */
typedef struct {
    uint32_t line;
    uint32_t sectors : 4,
        readers : READER_BITS; /* the second has a bit for each of the group's SMs */
    Tick leaves;               /* its slice */
} Flight;

typedef struct {
    Partition *partition;
    Tick link_free, requests_free;
    Flight flights[MERGE_ENTRIES];
} Group;

struct L2 {
    const Arch *arch;
    const Topology *topology;
    Tally *tally;
    Mapping mapping;
    Dram *dram;
    HostLink host;
    Partition *partitions;
    Group *groups;
    uint32_t slices, links; /* in each partition */
    unsigned far_age;       /* in ways */
    Cycle epoch, horizon;   /* the launch's start, and the latest fill, since the first began */

    Tick nearest, spread, sm_spread, far_latency;
    L2Costs costs;
};

/* A request on its way. */
typedef struct {
    uint32_t line, slice;
    unsigned wanted; /* sectors */
    Tick now;
    Tick queued; /* the longest wait so far */
} Transit;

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
    l2->partitions = g_new0(Partition, arch->l2_partitions);
    for (uint32_t i = 0; i < arch->l2_partitions; i++) {
        Partition *partition = &l2->partitions[i];
        cache_init_ways(&partition->cache, lines, arch->l2_ways, arch->l2_replacement);
        cache_keep_low_bits(&partition->cache, lines_shift(arch->l2_unhashed));
        partition->lines = pages_new(cache_places(&partition->cache) * sizeof(Line));
        partition->fabric = g_new(Timetable, l2->links);
        partition->slice_free = g_new(Tick, l2->slices);
        partition->port_free = g_new(Tick, l2->slices);
        partition->sums = g_new(Sum, l2->slices);
        partition->partial = recent_new(lines, arch->l2_partial_lines);
        partition->dirty = recent_new(lines, arch->l2_dirty_lines);
    }
    return l2;
}

void l2_free(L2 *l2)
{
    for (uint32_t i = 0; i < l2->arch->l2_partitions; i++) {
        pages_free(l2->partitions[i].lines, cache_places(&l2->partitions[i].cache) * sizeof(Line));
        cache_destroy(&l2->partitions[i].cache);
        g_free(l2->partitions[i].fabric);
        g_free(l2->partitions[i].slice_free);
        g_free(l2->partitions[i].port_free);
        g_free(l2->partitions[i].partial.lines);
        g_free(l2->partitions[i].dirty.lines);
        g_free(l2->partitions[i].sums);
    }
    g_free(l2->partitions);
    g_free(l2->groups);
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

void l2_start(L2 *l2, double clock_hz, Tally *tally)
{
    const Arch *arch = l2->arch;
    const double top_cycle = clock_hz / arch->sm_clock;
    const double beyond_l1 = MAX((double)arch->l2_latency - arch->l1_latency, 8) * top_cycle;
    l2->tally = tally;
    l2->epoch = l2->horizon;
    l2->spread = to_ticks(MIN(arch->l2_spread * top_cycle, beyond_l1));
    l2->nearest = to_ticks(beyond_l1) - l2->spread / 2;
    l2->sm_spread = to_ticks(arch->link_spread * top_cycle);
    l2->far_latency = to_ticks(arch->l2_far_latency * top_cycle);
    l2->costs = l2_costs_in_whole_ticks(arch, clock_hz);
    memset(l2->groups, 0, l2->topology->group_count * sizeof(Group));
    for (uint32_t i = 0; i < l2->topology->group_count; i++)
        l2->groups[i].partition = &l2->partitions[spread(i, divisor_of(arch->l2_partitions))];
    for (uint32_t i = 0; i < arch->l2_partitions; i++) {
        memset(l2->partitions[i].slice_free, 0, l2->slices * sizeof(Tick));
        memset(l2->partitions[i].port_free, 0, l2->slices * sizeof(Tick));
        memset(l2->partitions[i].sums, 0, l2->slices * sizeof(Sum));
        memset(l2->partitions[i].fabric, 0, l2->links * sizeof(Timetable));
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

static Partition *near_partition(const L2 *l2, const Request *request)
{
    return l2->groups[l2->topology->group_of[request->sm]].partition;
}

/* The partition whose channels hold the line. */
static Partition *home_partition(const L2 *l2, Partition *near, uint32_t line)
{
    if (l2->arch->l2_private)
        return near;
    return &l2->partitions[home_of(&l2->mapping, line).home];
}

static void queue_at(Transit *transit, Tick *free_at, Tick cost)
{
    transit->queued = later(transit->queued, take_turn(free_at, transit->now, cost) - transit->now);
}

static void use_slice(L2 *l2, Partition *partition, Transit *transit, double cycles)
{
    const Tick cost = to_ticks(MAX(cycles, l2->costs.slice_cycle));
    queue_at(transit, &partition->slice_free[transit->slice], cost);
    l2->tally->busy[RESOURCE_L2] += cost;
}

static void use_port(L2 *l2, Partition *near, Transit *transit, unsigned sectors, bool extra_word)
{
    queue_at(transit, &near->port_free[transit->slice],
             to_ticks(l2_port_cycles(&l2->costs, sectors, extra_word)));
}

/* Returns when the message sets out. That and `ready` count from the request's sending. */
static Tick cross_fabric(L2 *l2, Partition *to, const Transit *transit, Tick ready, double cycles)
{
    const Tick cost = to_ticks(cycles);
    l2->tally->busy[RESOURCE_FABRIC] += cost;
    Timetable *link = &to->fabric[transit->slice % l2->links];
    return timetable_book(link, transit->now + ready, cost * l2->links) - transit->now;
}

/* `extra` is in sectors' worth of the link. */
static Tick carry_sectors(L2 *l2, Partition *to, const Transit *transit, Tick ready,
                          unsigned sectors, double extra)
{
    l2->tally->counters.l2_fabric_sectors += sector_count(sectors);
    return cross_fabric(l2, to, transit, ready,
                        l2_fabric_cycles(&l2->costs, sector_count(sectors) + extra, 0));
}

static void send_home(L2 *l2, Partition *home, Transit *transit, unsigned sectors, double extra)
{
    transit->queued = carry_sectors(l2, home, transit, transit->queued, sectors, extra);
}

/* Memory takes only whole sectors, so those partly written are read first. */
static Tick write_back(L2 *l2, Line *entry, uint32_t line, Tick now)
{
    if (entry->dirty & ~entry->valid)
        dram_read(l2->dram, line, entry->dirty & ~entry->valid, now);
    const Tick wait = dram_write(l2->dram, line, entry->dirty, now);
    entry->valid |= entry->dirty;
    entry->dirty = 0;
    return wait;
}

static inline CacheUse use_aged(Partition *partition, uint32_t line, unsigned age)
{
    return cache_use_in(&partition->cache, cache_set(&partition->cache, line), line, age);
}

/* `wait` grows to what the eviction took, which holds up a write but not a read. */
static Line *use_line(L2 *l2, Partition *partition, const Transit *transit, unsigned age,
                      Tick *wait)
{
    const CacheUse use = use_aged(partition, transit->line, age);
    Line *entry = &partition->lines[use.place];
    if (!use.hit) {
        if (entry->dirty)
            *wait = later(*wait, write_back(l2, entry, use.evicted, transit->now));
        *entry = (Line){0};
    }
    return entry;
}

/* Makes sectors present in a partition; returns how long after `now` they are. */
static Tick fetch(L2 *l2, Partition *partition, Transit *transit, unsigned sectors, unsigned age)
{
    Tick unused = 0;
    Line *entry = use_line(l2, partition, transit, age, &unused);
    const Cycle now = l2->epoch + transit->now / TICKS_PER_CYCLE;
    uint32_t filled_in = entry->filled - (uint32_t)now;
    if (!entry->filling || filled_in > l2->horizon - sooner(now, l2->horizon)) {
        entry->filling = 0;
        filled_in = 0;
    }
    Tick delay = sectors & entry->filling ? (Tick)filled_in * TICKS_PER_CYCLE : 0;
    unsigned missing = sectors & ~entry->valid;
    if (!missing)
        return delay;

    Partition *home = home_partition(l2, partition, transit->line);
    missing = widen_sectors(missing, l2->arch->l2_fetch) & ~entry->valid;
    if (home == partition) {
        l2->tally->counters.l2_hit_sectors -= sector_count(missing & transit->wanted);
        delay = later(delay, dram_read(l2->dram, transit->line, missing, transit->now));
    } else {
        use_slice(l2, home, transit, l2_read_cycles(&l2->costs, sector_count(missing)));
        const Tick at_home = fetch(l2, home, transit, missing, l2->far_age),
                   way = l2->far_latency / 2;
        const Tick ready = way + later(at_home, transit->queued);
        delay = later(delay, carry_sectors(l2, partition, transit, ready, missing, 0) + way);
    }

    const Tick fill = to_ticks(l2->costs.fill);
    partition->slice_free[transit->slice] += fill;
    l2->tally->busy[RESOURCE_L2] += fill;
    entry->valid |= missing;
    entry->filling |= missing;
    const Cycle filled = now + later(filled_in, delay / TICKS_PER_CYCLE);
    entry->filled = (uint32_t)filled;
    l2->horizon = later(l2->horizon, filled);
    return delay;
}

static Flight *flight_of(const L2 *l2, const Request *request)
{
    Group *group = &l2->groups[l2->topology->group_of[request->sm]];
    return &group->flights[scale_below(scramble(request->line), MERGE_ENTRIES)];
}

static Tick serve_read(L2 *l2, const Request *request, Transit *transit)
{
    Group *group = &l2->groups[l2->topology->group_of[request->sm]];
    Flight *flight = flight_of(l2, request);
    const unsigned count = sector_count(request->sectors);
    const Tick window = (Tick)l2->arch->link_merge_window * TICKS_PER_CYCLE;
    const uint32_t reader = 1U << request->sm % READER_BITS;
    queue_at(transit, &group->requests_free, to_ticks(l2->costs.group_request));
    if (window && flight->line == transit->line && flight->leaves + window > transit->now &&
        !(request->sectors & ~flight->sectors) && !(flight->readers & reader) &&
        (unsigned)__builtin_popcount(flight->readers) < l2->arch->link_merge_reads) {
        flight->readers |= reader;
        return later(flight->leaves, transit->now + transit->queued) - transit->now;
    }

    Partition *near = near_partition(l2, request);
    l2->tally->counters.l2_read_sectors += count;
    l2->tally->counters.l2_hit_sectors += count;
    use_slice(l2, near, transit, l2_read_cycles(&l2->costs, count));
    const Tick fetched = fetch(l2, near, transit, request->sectors, 0);
    if (request->kind == REQUEST_PREFETCH)
        return 0;
    queue_at(transit, &group->link_free, to_ticks(count * l2->costs.group_sector));
    const Tick delay = later(fetched, transit->queued);
    *flight = (Flight){transit->line, request->sectors, reader, transit->now + delay};
    return delay;
}

/* Writes back the line that drops out of `recent` for this one, if it is still dirty or, with
 * `partial`, partly written. Returns how long that holds up the writer. */
static Tick clean_oldest(L2 *l2, Partition *home, Recent *recent, const Transit *transit,
                         bool partial)
{
    const uint32_t oldest = recent_add(recent, transit->line);
    cache_prefetch(&home->cache, recent->lines[MIN(recent->oldest + AHEAD, recent->count - 1)]);
    const uint32_t place =
        oldest == transit->line ? CACHE_ABSENT : cache_find(&home->cache, oldest);
    if (place == CACHE_ABSENT)
        return 0;
    Line *entry = &home->lines[place];
    const unsigned sectors = partial ? entry->dirty & ~entry->valid : entry->dirty;
    return sectors ? write_back(l2, entry, oldest, transit->now) : 0;
}

/* Counts bytes without asking which, so writing the same ones again and again fills a sector. */
static void merge_bytes(Line *entry, const Request *request)
{
    unsigned written = 0, whole = 0;
    for (unsigned i = 0; i < LINE_SECTORS; i++) {
        const unsigned bytes = (entry->written >> 5 * i) % SECTOR_BYTES + request->bytes[i];
        written |= bytes % SECTOR_BYTES << 5 * i;
        whole |= (bytes >= SECTOR_BYTES) << i;
    }
    entry->written = written;
    entry->valid |= whole;
}

/* Drops another partition's copy of the sectors; false if it had none. */
static bool drop_copy(Partition *other, uint32_t line, unsigned sectors)
{
    const uint32_t place = cache_find(&other->cache, line);
    if (place == CACHE_ABSENT || !(other->lines[place].valid & sectors))
        return false;
    other->lines[place].valid &= ~sectors;
    return true;
}

/* Each copy of sectors that changed takes a message, and a cycle of its slice. */
static void invalidate_copies(L2 *l2, const Partition *home, const Partition *kept,
                              const Transit *transit)
{
    for (uint32_t i = 0; i < l2->arch->l2_partitions && !l2->arch->l2_private; i++) {
        Partition *other = &l2->partitions[i];
        if (other == home || other == kept || !drop_copy(other, transit->line, transit->wanted))
            continue;
        cross_fabric(l2, other, transit, 0, l2->costs.fabric_sector);
        use_slice(l2, other, &(Transit){.slice = transit->slice, .now = transit->now}, 0);
    }
}

/* Returns how long the evictions that it causes hold up the writer. */
static Tick apply_write(L2 *l2, Partition *near, Partition *home, const Request *request,
                        const Transit *transit)
{
    Tick wait = 0;
    if (near != home)
        merge_bytes(use_line(l2, near, transit, 0, &wait), request);
    invalidate_copies(l2, home, near, transit);
    Line *entry = use_line(l2, home, transit, 0, &wait);
    const bool was_dirty = entry->dirty, was_partial = entry->dirty & ~entry->valid;
    merge_bytes(entry, request);
    entry->dirty |= request->sectors;
    if (!was_partial && (entry->dirty & ~entry->valid))
        wait = later(wait, clean_oldest(l2, home, &home->partial, transit, true));
    if (!was_dirty)
        wait = later(wait, clean_oldest(l2, home, &home->dirty, transit, false));
    return wait;
}

/* One that joins an earlier write costs only the sectors that it adds. */
static Tick serve_write(L2 *l2, const Request *request, Transit *transit)
{
    Partition *near = near_partition(l2, request), *home = home_partition(l2, near, transit->line);
    const unsigned sectors = request->sectors & ~request->held;
    if (sectors) {
        const unsigned count = sector_count(sectors);
        const double cost =
            request->held ? count * l2->costs.sector : l2_write_cycles(&l2->costs, count);
        const bool masked = !request->held && is_partial_write(request);
        use_port(l2, near, transit, count, masked);
        if (near != home) {
            use_slice(l2, near, transit, cost);
            send_home(l2, home, transit, sectors, masked * l2->arch->l2_fabric_mask);
        }
        use_slice(l2, home, transit, cost);
    }
    l2->tally->counters.l2_write_sectors += sector_count(sectors);
    l2->tally->counters.l2_hit_sectors += sector_count(sectors);
    const Tick wait = apply_write(l2, near, home, request, transit);
    return later(wait, transit->queued);
}

static void await_sum(const L2 *l2, Partition *home, const Request *request, Transit *transit)
{
    Sum *sum = &home->sums[transit->slice];
    if (sum->line != request->line || sum->sectors != request->sectors)
        *sum = (Sum){request->line, request->sectors, 0};
    const unsigned repeats = request->turns / sector_count(request->sectors);
    queue_at(transit, &sum->ready, to_ticks(repeats * l2->costs.float_atomic));
}

static Tick serve_atomic(L2 *l2, const Request *request, Transit *transit)
{
    Partition *near = near_partition(l2, request), *home = home_partition(l2, near, transit->line);
    const unsigned count = sector_count(request->sectors);
    l2->tally->counters.l2_write_sectors += count;
    l2->tally->counters.l2_hit_sectors += count;
    use_port(l2, near, transit, request->turns, request->turns > 1);
    if (near != home)
        send_home(l2, home, transit, request->sectors, request->turns - count + (count > 1));
    use_slice(l2, home, transit,
              request->turns * (request->even ? l2->costs.slice_cycle : l2->costs.atomic));
    if (request->floats)
        await_sum(l2, home, request, transit);
    invalidate_copies(l2, home, NULL, transit);
    const Tick fetched = fetch(l2, home, transit, request->sectors, 0);
    Tick done = later(fetched, transit->queued);
    Line *entry = &home->lines[cache_find(&home->cache, transit->line)];
    const bool was_dirty = entry->dirty;
    entry->dirty |= request->sectors;
    if (!was_dirty)
        done = later(done, clean_oldest(l2, home, &home->dirty, transit, false));
    if (near == home || request->kind != REQUEST_ATOMIC)
        return done;
    return carry_sectors(l2, near, transit, done, request->sectors, 0) + l2->far_latency;
}

static void serve(L2 *l2, Request *request)
{
    Transit transit = {.line = request->line,
                       .wanted = request->sectors,
                       .slice = slice_of(&l2->mapping, home_of(&l2->mapping, request->line)),
                       .now = request->sent * TICKS_PER_CYCLE};
    Tick delay;
    if (G_UNLIKELY(l2->host.lines) && host_link_carries(&l2->host, request))
        delay = host_link_serve(&l2->host, request);
    else if (request->kind == REQUEST_READ || request->kind == REQUEST_PREFETCH)
        delay = serve_read(l2, request, &transit);
    else if (request->kind == REQUEST_WRITE)
        delay = serve_write(l2, request, &transit);
    else if (request->kind == REQUEST_FENCE)
        delay = l2->far_latency;
    else
        delay = serve_atomic(l2, request, &transit);
    const Tick distance = scale_below(scramble(transit.slice << 16 | request->sm), l2->spread) +
                          scale_below(request->sm * 0x9E3779B1U, l2->sm_spread);
    request->answered = to_cycles(transit.now + l2->nearest + distance + delay);
}

static void prefetch_tags(const L2 *l2, const Request *request)
{
    Partition *near = near_partition(l2, request);
    cache_prefetch(&near->cache, request->line);
    for (uint32_t i = 0; i < l2->arch->l2_partitions && !l2->arch->l2_private; i++)
        if (&l2->partitions[i] != near)
            cache_prefetch(&l2->partitions[i].cache, request->line);
    host_prefetch(flight_of(l2, request));
}

static void prefetch_lines(const L2 *l2, const Request *request)
{
    Partition *near = near_partition(l2, request);
    const CacheUse use = cache_peek(&near->cache, request->line);
    host_prefetch(&near->lines[use.place]);
    if (use.hit && request->kind == REQUEST_READ)
        return;
    Partition *home = home_partition(l2, near, request->line);
    if (home != near)
        host_prefetch(&home->lines[cache_peek(&home->cache, request->line).place]);
}

void l2_serve(L2 *l2, Request *const *requests, size_t count)
{
    for (size_t i = 0; i < count + 3 * AHEAD; i++) {
        if (i < count)
            host_prefetch(requests[i]);
        if (i >= AHEAD && i - AHEAD < count)
            prefetch_tags(l2, requests[i - AHEAD]);
        if (i >= 2 * AHEAD && i - 2 * AHEAD < count)
            prefetch_lines(l2, requests[i - 2 * AHEAD]);
        if (i >= 3 * AHEAD)
            serve(l2, requests[i - 3 * AHEAD]);
    }
}

Cycle l2_finish(L2 *l2, Cycle now)
{
    if (!l2_is_written_back(l2->arch))
        return now;
    Partition *const end = l2->partitions + l2->arch->l2_partitions;
    Tick wait = 0;
    for (Partition *own = l2->partitions; own < end; own++)
        for (uint32_t place = 0; place < cache_places(&own->cache); place++) {
            Line *entry = &own->lines[place];
            if (!entry->dirty)
                continue;
            const uint32_t line = own->cache.tags[place] - 1;
            wait = later(wait, write_back(l2, entry, line, now * TICKS_PER_CYCLE));
            for (Partition *other = l2->partitions; other < end; other++)
                if (other != own)
                    drop_copy(other, line, ALL_SECTORS);
        }
    return now + to_cycles(wait);
}

/* What it pushes out was written back long ago too. */
static void forget_oldest_write(Partition *home, uint32_t line)
{
    const uint32_t oldest = cache_find(&home->cache, recent_add(&home->dirty, line));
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
    for (uint32_t i = 0; i < l2->arch->l2_partitions && !l2->arch->l2_private; i++)
        if (&l2->partitions[i] != home)
            drop_copy(&l2->partitions[i], line, ALL_SECTORS);
    leave_dirty(home, line);
}

bool l2_holds(const L2 *l2, uint32_t line)
{
    for (uint32_t i = 0; i < l2->arch->l2_partitions; i++)
        if (cache_find(&l2->partitions[i].cache, line) != CACHE_ABSENT)
            return true;
    return false;
}
