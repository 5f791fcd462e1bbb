/* A miss is charged its wavefronts when it is looked up, not when its data returns. */
#include "sim/sm/l1.h"

#include "isa/exec/lanes.h"
#include "sim/sm/waiting.h"

enum { RECENT_HITS = 64, HAND_STEP = 149 };
enum { HAND_AHEAD = 8, LINES_AHEAD = 4 }; /* how far the host is asked to fetch sets ahead */

typedef struct {
    uint32_t serial;       /* of the request that brings its coming sectors */
    uint8_t valid, coming; /* masks of sectors; those coming count as valid too */
    uint8_t written;       /* in part or whole */
} L1Line;

/* A set seen as a cache of its own. */
typedef struct {
    Cache cache;
    L1Line *lines;
} L1Set;

/* A load of many lines that all hit, remembered to spare looking them up again. */
struct RecentHit {
    LineUse first;
    uint32_t stride, lines;
    uint32_t evictions; /* that L1 had made by then */
};

static inline char *set_bytes_at(const L1 *l1, uint32_t index)
{
    return l1->sets + (size_t)index * l1->set_bytes;
}

static inline unsigned stride_for(const L1 *l1)
{
    return l1->ways <= FEW_WAYS ? FEW_WAYS : CACHE_WAYS;
}

static inline L1Set set_at(const L1 *l1, uint32_t index, unsigned stride)
{
    uint32_t *tags = (uint32_t *)(void *)set_bytes_at(l1, index);
    uint64_t *recency = (uint64_t *)(void *)(tags + stride);
    return (L1Set){{.tags = tags,
                    .recency = recency,
                    .stride = stride,
                    .ways = l1->ways,
                    .replacement = l1->replacement,
                    .misses = l1->misses},
                   (L1Line *)(void *)(recency + 1)};
}

void l1_init(L1 *l1, const SmPlan *plan, Pool *pool)
{
    const Arch *arch = plan->arch;
    *l1 = (L1){.set_count = l1_set_count(arch),
               .ways = arch->l1_ways,
               .replacement = arch->l1_replacement,
               .latency = arch->l1_latency,
               .line_count = l1_line_count(plan)};
    const size_t bytes = stride_for(l1) * (sizeof(uint32_t) + sizeof(L1Line)) + sizeof(uint64_t);
    l1->set_bytes = (bytes + HOST_LINE - 1) / HOST_LINE * HOST_LINE;
    l1->sets = pool_take(pool, (size_t)l1->set_count * l1->set_bytes);
    for (uint32_t i = 0; i < l1->set_count; i++)
        *set_at(l1, i, stride_for(l1)).cache.recency = 0xFEDCBA9876543210U;
    l1->recent_hits = pool_take(pool, RECENT_HITS * sizeof(RecentHit));
}

void l1_invalidate(L1 *l1)
{
    for (uint32_t i = 0; l1->used_lines && i < l1->set_count; i++)
        for (unsigned way = 0; way < stride_for(l1); way += FEW_WAYS)
            memset(set_at(l1, i, stride_for(l1)).cache.tags + way, 0, FEW_WAYS * sizeof(uint32_t));
    l1->used_lines = 0;
    l1->evictions++;
}

static inline uint32_t set_of(const Sm *sm, uint32_t line)
{
    return l1_set_of(&sm->worker->coalescer.l1_sets, line);
}

static inline uint32_t hand_after(const L1 *l1, unsigned steps)
{
    return (l1->hand + steps * HAND_STEP) & (l1->set_count - 1);
}

/* For a tag that was free. If no line is, the sets take turns to give up their oldest. */
ALWAYS_INLINE void take_line(L1 *l1, uint32_t own_set, unsigned stride)
{
    if (l1->used_lines < l1->line_count) {
        l1->used_lines++;
        return;
    }
    l1->evictions++;
    for (uint32_t i = 0; i < l1->set_count; i++) {
        l1->hand = hand_after(l1, 1);
        host_prefetch(set_bytes_at(l1, hand_after(l1, HAND_AHEAD)));
        L1Set set = set_at(l1, l1->hand, stride);
        if (l1->hand != own_set && cache_drop_oldest(&set.cache, 0))
            return;
    }
}

ALWAYS_INLINE L1Line *use_set(L1 *l1, uint32_t index, unsigned stride, uint32_t line, bool streams)
{
    L1Set set = set_at(l1, index, stride);
    const CacheUse use = cache_use_in(&set.cache, 0, line, streams ? l1->ways - 1 : 0);
    L1Line *entry = &set.lines[use.place];
    if (use.hit)
        return entry;
    l1->misses++;
    *entry = (L1Line){0};
    if (use.evicted == CACHE_ABSENT)
        take_line(l1, index, stride);
    else
        l1->evictions++;
    return entry;
}

/* Whether an access needs nothing but the usual way through the tags, for which the code below is
 * compiled apart. A line that streams is the first of its set to go. */
static inline bool is_usual(const L1 *l1, const IssueGroup *group)
{
    return stride_for(l1) == FEW_WAYS && !group->streams;
}

ALWAYS_INLINE L1Line *use_l1(Sm *sm, uint32_t line, const IssueGroup *group, bool usual)
{
    return usual ? use_set(&sm->l1, set_of(sm, line), FEW_WAYS, line, false)
                 : use_set(&sm->l1, set_of(sm, line), stride_for(&sm->l1), line, group->streams);
}

static inline void prefetch_sets(const Sm *sm, LineWalk walk)
{
    for (; walk.left; walk_on(&walk))
        host_prefetch(set_bytes_at(&sm->l1, set_of(sm, walk_line(&walk))));
}

static inline RecentHit *recent_hit_of(const L1 *l1, const LineUse *lines)
{
    return &l1->recent_hits[scale_below(scramble(lines->line * ALL_SECTORS + line_sectors(lines)),
                                        RECENT_HITS)];
}

void l1_prefetch(const Sm *sm, const WarpSlot *warp)
{
    const AccessWord word = next_access(warp);
    const LineUse *lines = (const LineUse *)(warp->cursor + 1);
    if (word.route <= ROUTE_CONSTANT)
        return;
    host_prefetch(&warp->loads);
    if (word.strided)
        host_prefetch(recent_hit_of(&sm->l1, lines));
    LineWalk first = walk_lines(word, lines);
    first.left = MIN(first.left, LINES_AHEAD);
    prefetch_sets(sm, first);
}

/* The request, still on its way, that a load has hit on. Of several, only the last counts. */
typedef struct {
    uint32_t serial;
    bool any;
    unsigned lines; /* that it hit on in this way */
} Joined;

/* Returns the sectors that L1 lacks. */
ALWAYS_INLINE unsigned look_up(Sm *sm, L1Line *entry, unsigned sectors, Joined *joined, Cycle now)
{
    if (entry->coming && port_received_at(&sm->port, entry->serial) <= now)
        entry->coming = 0;
    if (sectors & entry->coming) {
        const bool is_last = !joined->any || (int32_t)(entry->serial - joined->serial) > 0;
        *joined = (Joined){is_last ? entry->serial : joined->serial, true, joined->lines + 1};
    }
    if (!(sectors & ~entry->valid))
        return 0;
    const unsigned missing =
        widen_sectors(sectors & ~entry->valid, sm->plan->arch->l1_fetch) & ~entry->valid;
    entry->valid |= missing;
    entry->coming |= missing;
    entry->serial = sm->port.requests.tail;
    return missing;
}

/* The same lines all hit, and none has been replaced since. */
static inline bool hits_again(const Sm *sm, const RecentHit *recent, const LineWalk *walk)
{
    return !memcmp(&recent->first, walk->use, sizeof *walk->use) &&
           recent->stride == walk->stride && recent->lines == walk->left &&
           recent->evictions == sm->l1.evictions;
}

ALWAYS_INLINE PipeTime enter(Sm *sm, WarpSlot *warp, const IssueGroup *group, AccessWord word,
                             Cycle now)
{
    lsu_await_credits(&sm->lsu);
    return lsu_enter(&sm->lsu, warp, group, word.cycles, word.tags, now);
}

/* By AMD's vmcnt, which has lent it a scoreboard. */
static inline bool is_counted(const IssueGroup *group)
{
    return group->scoreboard >= FIRST_COMMIT_SCOREBOARD;
}

/* What looking up a load's lines came to. */
typedef struct {
    Joined joined;
    unsigned requests;
} Looked;

ALWAYS_INLINE Looked look_up_lines(Sm *sm, const IssueGroup *group, LineWalk walk, bool cached,
                                   bool usual, Credits *credits, const PipeTime *turn)
{
    Looked looked = {0};
    unsigned wanted = 0;
    Counters *counters = &sm->worker->tally.counters;
    if (cached && walk.left > LINES_AHEAD)
        prefetch_sets(sm, walk);
    for (; walk.left; walk_on(&walk)) {
        const uint32_t line = walk_line(&walk);
        const unsigned sectors = line_sectors(walk.use);
        const unsigned missing = cached ? look_up(sm, use_l1(sm, line, group, usual), sectors,
                                                  &looked.joined, turn->start)
                                        : sectors;
        wanted += sector_count(sectors);
        if (!missing)
            continue;
        counters->l1_hit_sectors -= sector_count(sectors & missing);
        port_send_read(&sm->port, line, missing, next_waiter(&sm->waiters), turn->charged, credits);
        looked.requests++;
    }
    counters->l1_sectors += wanted;
    counters->l1_hit_sectors += wanted;
    return looked;
}

/* The load's result comes no sooner than `as_hit`, once L2 has answered. */
ALWAYS_INLINE void await_answers(Sm *sm, WarpSlot *warp, AccessWord word, Looked looked,
                                 const PipeTime *turn, unsigned scoreboard, Cycle as_hit)
{
    Waiter waiter = {.warp = warp,
                     .chain = &warp->loads,
                     .floor = as_hit,
                     .missing = looked.requests,
                     .after = sm->l1.latency + word.cycles - 1 +
                              (looked.requests ? turn->start - turn->charged : 0),
                     .cycles = word.copies ? word.cycles : word.cycles * sm->lsu.result_cycles,
                     .scoreboard = scoreboard};
    if (looked.joined.any)
        waiter_join(&sm->waiters, port_request(&sm->port, looked.joined.serial), &waiter);
    waiter_add_load(sm, &waiter);
}

/* `usual` implies ROUTE_LOAD, and no cp.async. */
ALWAYS_INLINE void load(Sm *sm, WarpSlot *warp, const IssueGroup *group, const AccessWord *word,
                        bool usual, Cycle now)
{
    const PipeTime turn = enter(sm, warp, group, *word, now);
    const LineUse *lines = (const LineUse *)(word + 1);
    const bool cached = usual || word->route == ROUTE_LOAD, copies = !usual && word->copies;
    /* cp.async.cg lands in shared memory, and so needs no line of L1 meanwhile. */
    const bool takes_lines = !copies || cached;
    const unsigned scoreboard =
        copies && !is_counted(group) ? commit_scoreboard(warp, COMMIT_CP_ASYNC) : group->scoreboard;
    Cycle as_hit = lsu_return_result(warp, group, turn) + sm->l1.latency;

    const LineWalk walk = walk_lines(*word, lines);
    RecentHit *recent = walk.step ? NULL : recent_hit_of(&sm->l1, lines);
    if (recent && cached && hits_again(sm, recent, &walk)) {
        Counters *counters = &sm->worker->tally.counters;
        counters->l1_sectors += walk.left * sector_count(line_sectors(lines));
        counters->l1_hit_sectors += walk.left * sector_count(line_sectors(lines));
        set_scoreboard(warp, scoreboard, as_hit);
        return;
    }
    Looked looked =
        look_up_lines(sm, group, walk, cached, usual, takes_lines ? &sm->port.reads : NULL, &turn);
    const Joined joined = looked.joined;
    if (!looked.requests && !joined.any) {
        if (recent)
            *recent = (RecentHit){lines[0], stride_of(lines), word->lines, sm->l1.evictions};
        set_scoreboard(warp, scoreboard, as_hit);
        return;
    }
    lsu_pass_on(&sm->lsu, looked.requests, word->tags);
    if (takes_lines)
        lsu_replay(&sm->lsu, word->cycles,
                   MIN(replays_of(*word, lines), looked.requests + joined.lines));
    if (joined.any && port_is_answered(&sm->port, joined.serial)) {
        as_hit = later(as_hit, port_request(&sm->port, joined.serial)->answered + sm->l1.latency +
                                   word->cycles - 1);
        looked.joined.any = false;
    }
    if (looked.requests || looked.joined.any)
        await_answers(sm, warp, *word, looked, &turn, scoreboard, as_hit);
    else
        set_scoreboard(warp, scoreboard, as_hit);
    if (looked.requests)
        lsu_back_up(&sm->lsu, &sm->port, now);
}

/* What is on its way to a sector is stale once that is written, so later loads ask again. */
static void outdate_coming(Sm *sm, L1Line *entry, unsigned sectors, Cycle now)
{
    if (port_received_at(&sm->port, entry->serial) <= now)
        return;
    entry->valid &= ~(entry->coming & sectors);
    entry->coming &= ~sectors;
    sm->l1.evictions++;
}

/* Stores go through to L2, and leave in L1 the sectors that they fill. */
ALWAYS_INLINE void store(Sm *sm, WarpSlot *warp, const IssueGroup *group, const AccessWord *word,
                         bool usual, Cycle now)
{
    Counters *counters = &sm->worker->tally.counters;
    const Cycle start = enter(sm, warp, group, *word, now).charged;
    lsu_pass_on(&sm->lsu, word->lines, word->tags);
    const Cycle written = start + access_cycles(*word) + group->store_cycles;
    LineWalk walk = walk_lines(*word, (const LineUse *)(word + 1));
    if (walk.left > LINES_AHEAD)
        prefetch_sets(sm, walk);
    for (; walk.left; walk_on(&walk)) {
        LineUse use = *walk.use;
        use.line = walk_line(&walk);
        const unsigned sectors = line_sectors(walk.use);
        L1Line *entry = use_l1(sm, use.line, group, usual);
        counters->l1_sectors += sector_count(sectors);
        counters->l1_hit_sectors += sector_count(sectors & (entry->valid | entry->written));
        entry->written |= sectors;
        if (G_UNLIKELY(entry->coming & sectors))
            outdate_coming(sm, entry, sectors, start);
        entry->valid |= whole_sectors(walk.use->bytes);
        lsu_hold_pipe(&sm->lsu, write_queue_add(&sm->l1.writes, &sm->port, sm->plan->arch, use,
                                                start, written));
    }
    warp->stored = sm->port.out_free / TICKS_PER_CYCLE;
    lsu_follow_credits(&sm->lsu, &sm->port, now);
}

/* Atomics and prefetches bypass L1. */
static void send_past_l1(Sm *sm, WarpSlot *warp, const IssueGroup *group, AccessWord word,
                         const LineUse *lines, Cycle now)
{
    const PipeTime turn = enter(sm, warp, group, word, now);
    const Inst *inst = code_inst(sm->plan->program->code, group->pc);
    const RequestKind kind = word.route == ROUTE_ATOMIC   ? REQUEST_ATOMIC
                             : word.route == ROUTE_REDUCE ? REQUEST_REDUCE
                                                          : REQUEST_PREFETCH;
    const unsigned latency = sm->plan->arch->l1_latency;
    Waiter waiter = {.warp = warp,
                     .floor = turn.start + latency,
                     .chain = &warp->loads,
                     .missing = word.lines,
                     .after = latency + (turn.start - turn.charged),
                     .cycles = 1,
                     .scoreboard = group->scoreboard};
    for (unsigned i = 0; i < word.lines; i++) {
        const LineUse use = line_of(word, lines, i);
        const Request request = {.line = use.line,
                                 .waiter = kind == REQUEST_ATOMIC ? next_waiter(&sm->waiters) : 0,
                                 .kind = kind,
                                 .sectors = line_sectors(&use),
                                 .atomic =
                                     inst->flags & FLAG_AGGREGATED
                                         ? (AtomicPackets){.packets = 1, .words = 1, .turns = 1}
                                         : atomic_packets(&use, inst->type == TYPE_F64),
                                 .floats = type_kind(inst->type) == 'f'};
        const L1Set set = set_at(&sm->l1, set_of(sm, use.line), stride_for(&sm->l1));
        const uint32_t place = cache_find_in(&set.cache, 0, use.line);
        if (place != CACHE_ABSENT && kind != REQUEST_PREFETCH) {
            set.lines[place].valid &= ~request.sectors;
            sm->l1.evictions++;
        }
        port_send(&sm->port, request, turn.charged, &sm->port.writes);
    }
    if (kind == REQUEST_REDUCE)
        warp->stored = sm->port.out_free / TICKS_PER_CYCLE;
    if (kind == REQUEST_ATOMIC)
        waiter_add(sm, &waiter);
    lsu_back_up(&sm->lsu, &sm->port, now);
}

IN_ONE_PIECE static void usual_load(Sm *sm, WarpSlot *warp, const IssueGroup *group,
                                    const AccessWord *word, Cycle now)
{
    load(sm, warp, group, word, true, now);
}

IN_ONE_PIECE static void usual_store(Sm *sm, WarpSlot *warp, const IssueGroup *group,
                                     const AccessWord *word, Cycle now)
{
    store(sm, warp, group, word, true, now);
}

__attribute__((noinline)) static void other_access(Sm *sm, WarpSlot *warp, const IssueGroup *group,
                                                   const AccessWord *word, Cycle now)
{
    if (word->route == ROUTE_LOAD || word->route == ROUTE_UNCACHED_LOAD)
        load(sm, warp, group, word, false, now);
    else if (word->route == ROUTE_STORE)
        store(sm, warp, group, word, false, now);
    else
        send_past_l1(sm, warp, group, *word, (const LineUse *)(word + 1), now);
}

void l1_access(Sm *sm, WarpSlot *warp, const IssueGroup *group, const AccessWord *word, Cycle now)
{
    if (is_usual(&sm->l1, group) && word->route == ROUTE_LOAD && !word->copies)
        usual_load(sm, warp, group, word, now);
    else if (is_usual(&sm->l1, group) && word->route == ROUTE_STORE)
        usual_store(sm, warp, group, word, now);
    else
        other_access(sm, warp, group, word, now);
}
