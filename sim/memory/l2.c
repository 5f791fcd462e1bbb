/* A request joins the queue of every unit on its way at the moment it is sent, and waits for the
 * longest of them. That keeps each queue in order with no events; it understates the delay when
 * several units are each nearly full. Only the fabric is booked for later. Address translation is
 * omitted. */
#include "isa/exec/lanes.h"
#include "sim/memory/l2_state.h"

/* A request on its way. */
typedef struct {
    uint32_t line, set, slice;
    unsigned wanted; /* sectors */
    Partition *near, *home;
    Tick now;
    Tick queued; /* the longest wait so far */
    Tick taken;  /* as much of that as it spends in the crossbar */
} Transit;

static inline void prefetch_set(const Partition *partition, size_t set)
{
    const size_t first = set * partition->cache.stride;
    host_prefetch(&partition->cache.tags[first]);
    host_prefetch(&partition->cache.recency[set]);
    host_prefetch(&partition->lines[first]);
    host_prefetch_ahead(&partition->lines[first], HOST_LINE);
}

static inline void queue_at(Transit *transit, Tick *free_at, Tick cost)
{
    transit->queued = later(transit->queued, take_turn(free_at, transit->now, cost) - transit->now);
}

/* For a unit that has no room of its own for what waits. */
static inline void queue_in_crossbar(Transit *transit, Tick *free_at, Tick cost)
{
    transit->taken = later(transit->taken, take_turn(free_at, transit->now, cost) - transit->now);
    transit->queued = later(transit->queued, transit->taken);
}

static inline void use_slice(L2 *l2, Partition *partition, Transit *transit, Tick cost)
{
    queue_in_crossbar(transit, &partition->slices[transit->slice].free, cost);
    l2->tally->busy[RESOURCE_L2] += cost;
}

static inline void use_port(L2 *l2, Transit *transit, const Request *request)
{
    queue_in_crossbar(transit, &transit->near->slices[transit->slice].port_free,
                      request_words(request) * l2->ticks.sector_in);
}

static Link *link_into(const L2 *l2, const Partition *to, const Transit *transit)
{
    return &to->fabric[l2->link_of[transit->slice]];
}

/* Returns when the message sets out. That and `ready` count from the request's sending. */
static inline Tick cross_fabric(L2 *l2, Partition *to, const Transit *transit, Tick ready,
                                Tick cost)
{
    l2->tally->busy[RESOURCE_FABRIC] += cost;
    Timetable *link = &link_into(l2, to, transit)->timetable;
    return timetable_book(link, transit->now + ready, cost * l2->links) - transit->now;
}

static Tick carry_sectors(L2 *l2, Partition *to, const Transit *transit, Tick ready,
                          unsigned sectors)
{
    l2->tally->counters.l2_fabric_sectors += sector_count(sectors);
    return cross_fabric(l2, to, transit, ready, sector_count(sectors) * l2->ticks.fabric_sector);
}

/* Writes take turns with the answers to reads, so they wait in the crossbar only for each other,
 * at half the link's rate at worst. `extra` is in sectors' worth of the link. */
static void send_home(L2 *l2, Transit *transit, unsigned sectors, double extra)
{
    const double cycles = l2_fabric_cycles(&l2->costs, sector_count(sectors) + extra, 0);
    l2->tally->counters.l2_fabric_sectors += sector_count(sectors);
    transit->queued = cross_fabric(l2, transit->home, transit, transit->queued, to_ticks(cycles));
    Tick *free_at = &link_into(l2, transit->home, transit)->writes_free;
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
    const CacheUse use = cache_use_in(&partition->cache, transit->set, transit->line, age);
    Line *entry = &partition->lines[use.place];
    if (!use.hit) {
        if (entry->dirty)
            *wait = later(*wait, write_back(l2, entry, use.evicted, entry->dirty, transit->now));
        *entry = (Line){0};
    }
    return entry;
}

/* What a partition has of some sectors. */
typedef struct {
    Line *entry;
    unsigned missing; /* with those that are fetched along with them */
    Tick delay;       /* until the others are here */
} Found;

static Found look_up(L2 *l2, Partition *partition, const Transit *transit, unsigned sectors,
                     unsigned age)
{
    Tick unused = 0;
    Line *entry = use_line(l2, partition, transit, age, &unused);
    const Tick delay = sectors & entry->filling ? filling_time(l2, entry, transit->now) : 0;
    const unsigned missing = sectors & ~entry->valid;
    return (Found){entry, missing ? widen_sectors(missing, l2->arch->l2_fetch) & ~entry->valid : 0,
                   delay};
}

/* The missing sectors come `delay` after the request was sent. */
static void fill(L2 *l2, Partition *partition, const Transit *transit, Found *found, Tick delay)
{
    partition->slices[transit->slice].free += l2->ticks.fill;
    l2->tally->busy[RESOURCE_L2] += l2->ticks.fill;
    found->delay = later(found->delay, delay);
    expect_fill(l2, found->entry, found->missing, transit->now, found->delay);
}

/* Makes sectors present in their home partition. */
static Found fetch_at_home(L2 *l2, Transit *transit, unsigned sectors, unsigned age)
{
    Found found = look_up(l2, transit->home, transit, sectors, age);
    if (found.missing) {
        l2->tally->counters.l2_hit_sectors -= sector_count(found.missing & transit->wanted);
        fill(l2, transit->home, transit, &found,
             dram_read(l2->dram, transit->line, found.missing, transit->now) +
                 l2->ticks.later_sectors[sector_count(transit->wanted)]);
    }
    return found;
}

/* Makes the wanted sectors present in the near partition; returns how long after `now` they are. */
static Tick fetch(L2 *l2, Transit *transit)
{
    if (transit->near == transit->home)
        return fetch_at_home(l2, transit, transit->wanted, 0).delay;
    Found found = look_up(l2, transit->near, transit, transit->wanted, 0);
    if (found.missing) {
        use_slice(l2, transit->home, transit, l2->ticks.read[sector_count(found.missing)]);
        const Tick at_home = fetch_at_home(l2, transit, found.missing, l2->far_age).delay;
        const Tick way = l2->far_latency / 2, ready = way + later(at_home, transit->queued);
        fill(l2, transit->near, transit, &found,
             carry_sectors(l2, transit->near, transit, ready, found.missing) + way);
    }
    return found.delay;
}

static Flight *flight_of(const L2 *l2, const Request *request)
{
    Group *group = l2->senders[request->sm].group;
    return &group->flights[scale_below(scramble(request->line), MERGE_ENTRIES)];
}

static Tick serve_read(L2 *l2, const Request *request, Transit *transit)
{
    Group *group = l2->senders[request->sm].group;
    Flight *flight = flight_of(l2, request);
    const unsigned count = sector_count(request->sectors);
    const Tick window = l2->ticks.merge_window;
    const uint32_t reader = 1U << request->sm % READER_BITS;
    queue_at(transit, &group->requests_free, l2->ticks.group_request);
    if (flight->line == transit->line && window && flight->leaves + window > transit->now &&
        !(request->sectors & ~flight->sectors) && !(flight->readers & reader) &&
        (unsigned)__builtin_popcount(flight->readers) < l2->arch->link_merge_reads) {
        flight->readers |= reader;
        return later(flight->leaves, transit->now + transit->queued) - transit->now;
    }

    l2->tally->counters.l2_read_sectors += count;
    l2->tally->counters.l2_hit_sectors += count;
    use_slice(l2, transit->near, transit, l2->ticks.read[count]);
    const Tick fetched = fetch(l2, transit);
    if (request->kind == REQUEST_PREFETCH)
        return 0;
    queue_at(transit, &group->link_free, l2->ticks.group_sector[count]);
    const Tick delay = later(fetched, transit->queued) + l2->ticks.later_sectors[count];
    *flight = (Flight){transit->line, request->sectors, reader, transit->now + delay};
    return delay;
}

/* Writes back the dirty sectors or, with `partial`, the partly written ones of the line that drops
 * out of `recent` for this one. Returns how long that holds up the writer. */
static Tick clean_oldest(L2 *l2, Recent *recent, const Transit *transit, bool partial)
{
    Partition *home = transit->home;
    const RecentLine oldest = recent_add(recent, (RecentLine){transit->line, transit->set});
    prefetch_set(home, recent->lines[MIN(recent->oldest + 6, recent->count - 1)].set);
    const uint32_t place = oldest.line == transit->line
                               ? CACHE_ABSENT
                               : cache_find_in(&home->cache, oldest.set, oldest.line);
    if (place == CACHE_ABSENT)
        return 0;
    Line *entry = &home->lines[place];
    const unsigned sectors = partial ? entry->dirty & ~entry->valid : entry->dirty;
    return sectors ? write_back(l2, entry, oldest.line, sectors, transit->now) : 0;
}

/* Counts bytes without asking which, so writing the same ones again and again fills a sector. */
static void merge_bytes(Line *entry, const Request *request)
{
    unsigned whole = whole_sectors(request->bytes);
    for (unsigned partial = request->sectors & ~whole; partial; partial &= partial - 1) {
        const unsigned sector = __builtin_ctz(partial), shift = WRITTEN_BITS * sector;
        const unsigned before = (entry->written >> shift) % SECTOR_BYTES;
        const unsigned bytes = before + request->bytes[sector];
        entry->written ^= (before ^ bytes % SECTOR_BYTES) << shift;
        whole |= bytes / SECTOR_BYTES << sector;
    }
    entry->valid |= whole;
}

/* Each copy of sectors that changed takes a message, and a cycle of its slice. */
static void invalidate_copies(L2 *l2, const Partition *kept, const Transit *transit)
{
    for (Partition *other = l2->partitions; other < l2->coherent_end; other++) {
        if (other == transit->home || other == kept ||
            !drop_copy(other, transit->set, transit->line, transit->wanted))
            continue;
        cross_fabric(l2, other, transit, 0, l2->ticks.fabric_sector);
        use_slice(l2, other, &(Transit){.slice = transit->slice, .now = transit->now},
                  l2->ticks.slice_cycle);
    }
}

/* A partial write cannot be merged into a line that is being fetched. The slice sets it aside until
 * then, and stalls if it has no room for that. */
static void await_fill(L2 *l2, Partition *partition, Line *entry, const Request *request,
                       Transit *transit)
{
    const Tick wait = entry->filling ? filling_time(l2, entry, transit->now) : 0;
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
static Tick apply_write(L2 *l2, const Request *request, Transit *transit)
{
    Partition *near = transit->near, *home = transit->home;
    Tick wait = 0;
    if (near != home) {
        Line *copy = use_line(l2, near, transit, 0, &wait);
        await_fill(l2, near, copy, request, transit);
        merge_bytes(copy, request);
    }
    invalidate_copies(l2, near, transit);
    Line *entry = use_line(l2, home, transit, 0, &wait);
    await_fill(l2, home, entry, request, transit);
    const bool was_dirty = entry->dirty, was_partial = entry->dirty & ~entry->valid;
    merge_bytes(entry, request);
    entry->dirty |= request->sectors;
    if (!was_partial && (entry->dirty & ~entry->valid))
        wait = later(wait, clean_oldest(l2, &home->partial, transit, true));
    if (!was_dirty)
        wait = later(wait, clean_oldest(l2, &home->dirty, transit, false));
    return wait;
}

/* One that joins an earlier write costs only the sectors that it adds. */
static Tick serve_write(L2 *l2, const Request *request, Transit *transit)
{
    Partition *near = transit->near, *home = transit->home;
    const unsigned sectors = sent_sectors(request);
    if (sectors) {
        const unsigned count = sector_count(sectors);
        const Tick cost = (request->held ? l2->ticks.joined_write : l2->ticks.write)[count];
        use_port(l2, transit, request);
        if (near != home) {
            use_slice(l2, near, transit, cost);
            send_home(l2, transit, sectors, sends_mask(request) * l2->arch->l2_fabric_mask);
        }
        use_slice(l2, home, transit, cost);
    }
    l2->tally->counters.l2_write_sectors += sector_count(sectors);
    l2->tally->counters.l2_hit_sectors += sector_count(sectors);
    const Tick wait = apply_write(l2, request, transit);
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
    Partition *near = transit->near, *home = transit->home;
    const unsigned count = sector_count(request->sectors);
    const AtomicPackets atomic = request->atomic;
    const unsigned acknowledged = request->kind == REQUEST_REDUCE ? atomic.packets : 0;
    l2->tally->counters.l2_write_sectors += count;
    l2->tally->counters.l2_hit_sectors += count;
    use_port(l2, transit, request);
    if (near != home)
        send_home(l2, transit, request->sectors,
                  atomic.words - count + acknowledged * l2->arch->l2_fabric_mask);
    const double turn = packets_are_even(atomic) ? l2->costs.slice_cycle : l2->costs.atomic;
    use_slice(l2, home, transit, later(to_ticks(atomic.turns * turn), l2->ticks.slice_cycle));
    if (request->floats)
        await_sum(l2, home, request, transit);
    invalidate_copies(l2, NULL, transit);
    const Found found = fetch_at_home(l2, transit, request->sectors, 0);
    Tick done = later(found.delay, transit->queued);
    Line *entry = found.entry;
    const bool was_dirty = entry->dirty;
    entry->dirty |= request->sectors;
    if (!was_dirty)
        done = later(done, clean_oldest(l2, &home->dirty, transit, false));
    if (near == home || request->kind != REQUEST_ATOMIC)
        return done;
    return carry_sectors(l2, near, transit, done, request->sectors) + l2->far_latency;
}

void l2_locate(const L2 *l2, Request *request)
{
    const Partition *near = l2->senders[request->sm].near;
    const Home home = home_of(&l2->mapping, request->line);
    request->home = l2->arch->l2_private ? near - l2->partitions : home.home;
    request->slice = slice_of(&l2->mapping, home);
    request->set = cache_set(&near->cache, request->line);
}

ALWAYS_INLINE Tick serve(L2 *l2, Request *request, Tick (*way)(L2 *, const Request *, Transit *))
{
    const Sender *sender = &l2->senders[request->sm];
    Transit transit = {.line = request->line,
                       .set = request->set,
                       .slice = request->slice,
                       .wanted = request->sectors,
                       .near = sender->near,
                       .home = &l2->partitions[request->home],
                       .now = request->sent * TICKS_PER_CYCLE};
    const Tick distance = sender->nearest + scale_below(scramble(transit.slice + 1), l2->spread);
    request->answered = to_cycles(transit.now + distance + way(l2, request, &transit));
    /* Reads are short, and a slice has room for many. */
    return transit.now + (request->kind == REQUEST_READ ? 0 : transit.taken);
}

static Tick serve_rest(L2 *l2, const Request *request, Transit *transit)
{
    if (l2->host.lines && host_link_carries(&l2->host, request))
        return host_link_serve(&l2->host, request);
    if (request->kind == REQUEST_READ || request->kind == REQUEST_PREFETCH)
        return serve_read(l2, request, transit);
    if (request->kind == REQUEST_WRITE)
        return serve_write(l2, request, transit);
    return request->kind == REQUEST_FENCE ? l2->far_latency : serve_atomic(l2, request, transit);
}

/* Plain reads and writes are each compiled into one piece, with no calls within L2. */
IN_ONE_PIECE static Tick serve_plain_read(L2 *l2, Request *request)
{
    return serve(l2, request, serve_read);
}

IN_ONE_PIECE static Tick serve_plain_write(L2 *l2, Request *request)
{
    return serve(l2, request, serve_write);
}

__attribute__((noinline)) static Tick serve_any(L2 *l2, Request *request)
{
    return serve(l2, request, serve_rest);
}

Tick l2_serve(L2 *l2, Request *request)
{
    if (G_UNLIKELY(l2->host.lines || request->kind > REQUEST_WRITE))
        return serve_any(l2, request);
    return request->kind == REQUEST_READ ? serve_plain_read(l2, request)
                                         : serve_plain_write(l2, request);
}

void l2_prefetch(const L2 *l2, const Request *request)
{
    const size_t set = request->set;
    prefetch_set(l2->senders[request->sm].near, set);
    prefetch_set(&l2->partitions[request->home], set);
    if (request->kind == REQUEST_READ) {
        host_prefetch(flight_of(l2, request));
        return;
    }
    for (const Partition *other = l2->partitions; other < l2->coherent_end; other++)
        host_prefetch(&other->cache.tags[set * other->cache.stride]);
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
                    drop_copy(other, place / own->cache.stride, line, ALL_SECTORS);
        }
    return now + to_cycles(wait);
}
