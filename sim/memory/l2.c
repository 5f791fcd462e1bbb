/* A request joins the queue of every unit on its way at the moment it is sent, and waits for the
 * longest of them. That keeps each queue in order with no events; it understates the delay when
 * several units are each nearly full. Only the fabric is booked for later. Address translation is
 * omitted. */
#include "sim/memory/l2_state.h"

/* A request on its way. */
typedef struct {
    uint32_t line, slice;
    unsigned wanted; /* sectors */
    Tick now;
    Tick queued; /* the longest wait so far */
    Tick taken;  /* as much of that as it spends in the crossbar */
} Transit;

static Partition *near_partition(const L2 *l2, const Request *request)
{
    return l2->groups[l2->topology->group_of[request->sm]].partition;
}

static inline void prefetch_set(const Partition *partition, size_t set)
{
    const size_t first = set * partition->cache.stride;
    host_prefetch(&partition->cache.tags[first]);
    host_prefetch(&partition->cache.recency[set]);
    host_prefetch(&partition->lines[first]);
    host_prefetch(&partition->lines[first + partition->cache.stride - 1]);
}

static void queue_at(Transit *transit, Tick *free_at, Tick cost)
{
    transit->queued = later(transit->queued, take_turn(free_at, transit->now, cost) - transit->now);
}

/* For a unit that has no room of its own for what waits. */
static void queue_in_crossbar(Transit *transit, Tick *free_at, Tick cost)
{
    transit->taken = later(transit->taken, take_turn(free_at, transit->now, cost) - transit->now);
    transit->queued = later(transit->queued, transit->taken);
}

static void use_slice(L2 *l2, Partition *partition, Transit *transit, double cycles)
{
    const Tick cost = to_ticks(MAX(cycles, l2->costs.slice_cycle));
    queue_in_crossbar(transit, &partition->slices[transit->slice].free, cost);
    l2->tally->busy[RESOURCE_L2] += cost;
}

static void use_port(L2 *l2, Partition *near, Transit *transit, const Request *request)
{
    queue_in_crossbar(transit, &near->slices[transit->slice].port_free,
                      to_ticks(request_words(request) * l2->costs.sector_in));
}

/* Returns when the message sets out. That and `ready` count from the request's sending. */
static Tick cross_fabric(L2 *l2, Partition *to, const Transit *transit, Tick ready, double cycles)
{
    const Tick cost = to_ticks(cycles);
    l2->tally->busy[RESOURCE_FABRIC] += cost;
    Timetable *link = &to->fabric[transit->slice % l2->links].timetable;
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

/* Writes take turns with the answers to reads, so they wait in the crossbar only for each other,
 * at half the link's rate at worst. */
static void send_home(L2 *l2, Partition *home, Transit *transit, unsigned sectors, double extra)
{
    transit->queued = carry_sectors(l2, home, transit, transit->queued, sectors, extra);
    Tick *free_at = &home->fabric[transit->slice % l2->links].writes_free;
    const double cycles = l2_fabric_cycles(&l2->costs, sector_count(sectors) + extra, 0);
    *free_at = sooner(*free_at, transit->now + transit->queued);
    queue_in_crossbar(transit, free_at, to_ticks(2 * cycles) * l2->links);
}

static inline Cycle cycle_of(const L2 *l2, Tick now)
{
    return l2->epoch + now / TICKS_PER_CYCLE;
}

/* How long after `now` the sectors that the line waits for are here. */
static inline Tick filling_time(const L2 *l2, Line *entry, Tick now)
{
    const Cycle cycle = cycle_of(l2, now);
    const uint32_t filled_in = entry->filled - (uint32_t)cycle;
    if (entry->filling && filled_in <= l2->horizon - sooner(cycle, l2->horizon))
        return (Tick)filled_in * TICKS_PER_CYCLE;
    entry->filling = 0;
    return 0;
}

static inline void expect_fill(L2 *l2, Line *entry, unsigned sectors, Tick now, Tick delay)
{
    const Cycle filled =
        cycle_of(l2, now) + later(filling_time(l2, entry, now), delay) / TICKS_PER_CYCLE;
    entry->valid |= sectors;
    entry->filling |= sectors;
    entry->filled = (uint32_t)filled;
    l2->horizon = later(l2->horizon, filled);
}

/* Memory takes only whole sectors, so those partly written are read first. */
static Tick write_back(L2 *l2, Line *entry, uint32_t line, unsigned sectors, Tick now)
{
    const unsigned partial = sectors & ~entry->valid;
    if (partial)
        expect_fill(l2, entry, partial, now, dram_read(l2->dram, line, partial, now));
    entry->dirty &= ~sectors;
    return dram_write(l2->dram, line, sectors, now);
}

/* `wait` grows to what the eviction took, which holds up a write but not a read. */
static Line *use_line(L2 *l2, Partition *partition, const Transit *transit, unsigned age,
                      Tick *wait)
{
    const CacheUse use = use_aged(partition, transit->line, age);
    Line *entry = &partition->lines[use.place];
    if (!use.hit) {
        if (entry->dirty)
            *wait = later(*wait, write_back(l2, entry, use.evicted, entry->dirty, transit->now));
        *entry = (Line){0};
    }
    return entry;
}

/* Makes sectors present in a partition; returns how long after `now` they are. */
static Tick fetch(L2 *l2, Partition *partition, Transit *transit, unsigned sectors, unsigned age)
{
    Tick unused = 0;
    Line *entry = use_line(l2, partition, transit, age, &unused);
    Tick delay = sectors & entry->filling ? filling_time(l2, entry, transit->now) : 0;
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
    partition->slices[transit->slice].free += fill;
    l2->tally->busy[RESOURCE_L2] += fill;
    expect_fill(l2, entry, missing, transit->now, delay);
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

/* Writes back the dirty sectors or, with `partial`, the partly written ones of the line that drops
 * out of `recent` for this one. Returns how long that holds up the writer. */
static Tick clean_oldest(L2 *l2, Partition *home, Recent *recent, const Transit *transit,
                         bool partial)
{
    const uint32_t oldest = recent_add(recent, transit->line);
    prefetch_set(
        home, cache_set(&home->cache, recent->lines[MIN(recent->oldest + 6, recent->count - 1)]));
    const uint32_t place =
        oldest == transit->line ? CACHE_ABSENT : cache_find(&home->cache, oldest);
    if (place == CACHE_ABSENT)
        return 0;
    Line *entry = &home->lines[place];
    const unsigned sectors = partial ? entry->dirty & ~entry->valid : entry->dirty;
    return sectors ? write_back(l2, entry, oldest, sectors, transit->now) : 0;
}

/* Counts bytes without asking which, so writing the same ones again and again fills a sector. */
static void merge_bytes(Line *entry, const Request *request)
{
    unsigned written = 0, whole = 0;
#pragma GCC unroll 4
    for (unsigned i = 0; i < LINE_SECTORS; i++) {
        const unsigned bytes =
            (entry->written >> WRITTEN_BITS * i) % SECTOR_BYTES + request->bytes[i];
        written |= bytes % SECTOR_BYTES << WRITTEN_BITS * i;
        whole |= (bytes >= SECTOR_BYTES) << i;
    }
    entry->written = written;
    entry->valid |= whole;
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

/* A partial write cannot be merged into a line that is being fetched. The slice sets it aside until
 * then, and stalls if it has no room for that. */
static void await_fill(L2 *l2, Partition *partition, Line *entry, const Request *request,
                       Transit *transit)
{
    const Tick wait = filling_time(l2, entry, transit->now);
    if (wait <= transit->queued || !is_partial_write(request))
        return;
    const size_t room = l2->arch->l2_waiting_writes;
    Slice *slice = &partition->slices[transit->slice];
    Tick *done = &partition->waiting[transit->slice * room + slice->oldest];
    slice->oldest = (slice->oldest + 1) % room;
    Tick stalled = sooner(*done, transit->now + wait);
    *done = transit->now + wait;
    slice->free = later(slice->free, stalled);
    queue_in_crossbar(transit, &stalled, 0);
}

/* Returns how long the evictions that it causes hold up the writer. */
static Tick apply_write(L2 *l2, Partition *near, Partition *home, const Request *request,
                        Transit *transit)
{
    Tick wait = 0;
    if (near != home) {
        Line *copy = use_line(l2, near, transit, 0, &wait);
        await_fill(l2, near, copy, request, transit);
        merge_bytes(copy, request);
    }
    invalidate_copies(l2, home, near, transit);
    Line *entry = use_line(l2, home, transit, 0, &wait);
    await_fill(l2, home, entry, request, transit);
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
    const unsigned sectors = sent_sectors(request);
    if (sectors) {
        const unsigned count = sector_count(sectors);
        const double cost =
            request->held ? count * l2->costs.sector : l2_write_cycles(&l2->costs, count);
        use_port(l2, near, transit, request);
        if (near != home) {
            use_slice(l2, near, transit, cost);
            send_home(l2, home, transit, sectors, sends_mask(request) * l2->arch->l2_fabric_mask);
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
    Sum *sum = &home->slices[transit->slice].sum;
    if (sum->line != request->line || sum->sectors != request->sectors)
        *sum = (Sum){request->line, request->sectors, 0};
    const unsigned repeats = request->atomic.turns / sector_count(request->sectors);
    queue_in_crossbar(transit, &sum->ready, to_ticks(repeats * l2->costs.float_atomic));
}

static Tick serve_atomic(L2 *l2, const Request *request, Transit *transit)
{
    Partition *near = near_partition(l2, request), *home = home_partition(l2, near, transit->line);
    const unsigned count = sector_count(request->sectors);
    const AtomicPackets atomic = request->atomic;
    const unsigned acknowledged = request->kind == REQUEST_REDUCE ? atomic.packets : 0;
    l2->tally->counters.l2_write_sectors += count;
    l2->tally->counters.l2_hit_sectors += count;
    use_port(l2, near, transit, request);
    if (near != home)
        send_home(l2, home, transit, request->sectors,
                  atomic.words - count + acknowledged * l2->arch->l2_fabric_mask);
    use_slice(l2, home, transit,
              atomic.turns * (atomic.even ? l2->costs.slice_cycle : l2->costs.atomic));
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

Tick l2_serve(L2 *l2, Request *request)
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
    /* Reads are short, and a slice has room for many. */
    return transit.now + (request->kind == REQUEST_READ ? 0 : transit.taken);
}

void l2_prefetch(const L2 *l2, const Request *request)
{
    Partition *near = near_partition(l2, request), *home = home_partition(l2, near, request->line);
    const size_t set = cache_set(&near->cache, request->line); /* in every partition */
    prefetch_set(near, set);
    prefetch_set(home, set);
    if (request->kind == REQUEST_READ) {
        host_prefetch(flight_of(l2, request));
        return;
    }
    for (uint32_t i = 0; i < l2->arch->l2_partitions && !l2->arch->l2_private; i++)
        host_prefetch(&l2->partitions[i].cache.tags[set * near->cache.stride]);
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
            wait = later(wait, write_back(l2, entry, line, entry->dirty, now * TICKS_PER_CYCLE));
            for (Partition *other = l2->partitions; other < end; other++)
                if (other != own)
                    drop_copy(other, line, ALL_SECTORS);
        }
    return now + to_cycles(wait);
}
