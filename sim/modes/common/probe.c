#include "sim/modes/common/probe.h"

#include "isa/tensor_forms.h"

struct CachedLine {
    uint32_t block;
    uint8_t sectors;
};

static size_t warp_count(const SmPlan *plan)
{
    return dim3_volume(plan->launch->cluster) * WARP_LANES;
}

void probe_init(Probe *probe, const SmPlan *plan, const Skeleton *skeleton, Footprint *footprint)
{
    const Arch *arch = plan->arch;
    const SmProgram *program = plan->program;
    *probe = (Probe){plan,
                     skeleton,
                     footprint,
                     .packed = g_new0(PackedTrace, warp_count(plan)),
                     .link_costs = link_costs(arch),
                     .l2_costs = l2_costs(arch, arch->l2_clock)};
    coalescer_init(&probe->coalescer, arch, program);
    /* A block has its share of L1. */
    const uint64_t sharers = sooner(plan->occupancy.blocks_per_sm,
                                    (dim3_volume(plan->launch->grid) - 1) / arch->sm_count + 1);
    cache_init(&probe->l1,
               l1_bytes(plan) / LINE_BYTES / sharers * dim3_volume(plan->launch->cluster));
    probe->l1_lines = g_new0(CachedLine, cache_places(&probe->l1));
}

void probe_destroy(Probe *probe)
{
    for (size_t i = 0; i < warp_count(probe->plan); i++)
        g_free(probe->packed[i].words);
    g_free(probe->packed);
    coalescer_destroy(&probe->coalescer);
    cache_destroy(&probe->l1);
    g_free(probe->l1_lines);
}

/* Returns the sectors that L1 lacked. */
static unsigned use_l1(Probe *probe, uint32_t line, unsigned sectors)
{
    const CacheUse use = cache_use(&probe->l1, line);
    CachedLine *cached = &probe->l1_lines[use.place];
    if (!use.hit || cached->block != probe->footprint->block)
        *cached = (CachedLine){.block = probe->footprint->block};
    const unsigned missing = sectors & ~cached->sectors;
    cached->sectors |= sectors;
    return missing;
}

static unsigned byte_count(const LineUse *line)
{
    return line->bytes[0] + line->bytes[1] + line->bytes[2] + line->bytes[3];
}

/* An atomic's line has turns in place of bytes. */
static void charge_request(Probe *probe, const LineUse *line, unsigned sectors, Route route,
                           Type type)
{
    const LinkCosts *link = &probe->link_costs;
    const L2Costs *l2 = &probe->l2_costs;
    const unsigned count = sector_count(sectors);
    if (route < ROUTE_STORE || route == ROUTE_PREFETCH) {
        probe->tally.counters.l2_read_sectors += count;
        probe->read_slice_cycles += l2_read_cycles(l2, count);
        probe->link_in += (double)link_read_time(link, count) / TICKS_PER_CYCLE;
        probe->link_out += (double)link->request / TICKS_PER_CYCLE;
        return;
    }
    probe->tally.counters.l2_write_sectors += count;
    if (route == ROUTE_STORE) {
        const bool partial = byte_count(line) < count * SECTOR_BYTES;
        probe->link_out += (double)link_write_time(link, count, partial) / TICKS_PER_CYCLE;
        probe->partial_writes += partial;
        probe->write_slice_cycles += l2_write_cycles(l2, count);
        return;
    }
    const Request request = {.kind = REQUEST_REDUCE,
                             .atomic = atomic_packets(line, type == TYPE_F64)};
    probe->link_out += (double)link_request_time(link, &request) / TICKS_PER_CYCLE;
    probe->write_slice_cycles += l2_atomic_cycles(l2, request.atomic.turns);
}

/* With no sectors, it only notes that the line steers. */
static void send(Probe *probe, const LineUse *line, unsigned sectors, Route route, Type type,
                 bool steers)
{
    const bool written = route >= ROUTE_STORE && route != ROUTE_PREFETCH;
    if (probe->warms) {
        const unsigned partition =
            scale_below(scramble(probe->footprint->block), probe->plan->arch->l2_partitions);
        if (sectors)
            l2_touch(probe->warms, line->line, sectors, partition, written);
        return;
    }
    if (sectors)
        charge_request(probe, line, sectors, route, type);
    BufferUse *use = footprint_find(probe->footprint, line->line);
    if (!use)
        return;
    footprint_add(probe->footprint, use, line->line, sectors, written);
    if (route == ROUTE_STORE)
        use->stored += byte_count(line) * probe->footprint->weight;
    else if (written)
        use->turns += atomic_packets(line, type == TYPE_F64).turns * probe->footprint->weight;
    use->steers |= steers;
}

/* Returns whether any line went to L2. */
static bool count_lines(Probe *probe, AccessWord word, const uint32_t *tail, const Inst *inst)
{
    const bool steers = !(inst->flags & FLAG_NO_DATA) && word.route < ROUTE_STORE;
    bool sent = false;
    for (unsigned i = 0; i < word.lines; i++) {
        LineUse line = line_of(word, (const LineUse *)tail, i);
        for (unsigned j = 0; inst->flags & FLAG_AGGREGATED && j < LINE_SECTORS; j++)
            line.bytes[j] = line.bytes[j] != 0;
        const unsigned wanted = line_sectors(&line);
        unsigned sectors = wanted;
        if (word.route == ROUTE_LOAD)
            sectors = use_l1(probe, line.line, wanted);
        else if (word.route == ROUTE_STORE)
            use_l1(probe, line.line, wanted);
        probe->tally.counters.l1_sectors += sector_count(wanted);
        probe->tally.counters.l1_hit_sectors += sector_count(wanted & ~sectors);
        sent |= sectors != 0;
        if (sectors || steers)
            send(probe, &line, sectors, word.route, inst->type, steers);
    }
    return sent;
}

static uint32_t *count_access(Probe *probe, const Inst *inst, uint32_t *at)
{
    AccessWord word;
    memcpy(&word, at, sizeof word);
    if (word.route != ROUTE_CONSTANT)
        probe->tally.busy[RESOURCE_MEMORY_PIPE] += (Tick)access_cycles(word) * TICKS_PER_CYCLE;
    if (word.route > ROUTE_CONSTANT && count_lines(probe, word, at + 1, inst) &&
        word.route == ROUTE_LOAD) {
        word.route = ROUTE_UNCACHED_LOAD;
        memcpy(at, &word, sizeof word);
    }
    return at + 1 + access_tail_words(word);
}

static void count_packed(Probe *probe, PackedTrace *packed)
{
    const SmProgram *program = probe->plan->program;
    for (uint32_t *at = packed->words; at && at < packed->words + packed->length;) {
        RunWord word;
        memcpy(&word, at++, sizeof word);
        const CodeRun *run = &program->runs[word.run];
        for (uint32_t i = run->first_access; i < run->first_access + run->access_count; i++) {
            const Inst *inst = code_inst(&probe->skeleton->code, program->accesses[i].pc);
            if (!(inst->flags & FLAG_FREE))
                at = count_access(probe, inst, at);
        }
    }
}

static void count_range(Probe *probe, ByteRange range, bool written, bool steers)
{
    const uint64_t end = range.address + range.bytes;
    for (uint64_t at = range.address; at < end; at = (at / LINE_BYTES + 1) * LINE_BYTES) {
        LineUse line = {(uint32_t)(at / LINE_BYTES), {0}};
        for (uint64_t i = at % LINE_BYTES / SECTOR_BYTES;
             i <= sooner(end - 1, at | (LINE_BYTES - 1)) % LINE_BYTES / SECTOR_BYTES; i++)
            line.bytes[i] = SECTOR_BYTES;
        send(probe, &line, line_sectors(&line), written ? ROUTE_STORE : ROUTE_LOAD, TYPE_B8,
             steers);
        probe->tally.busy[RESOURCE_BULK_COPY] += to_ticks(probe->plan->arch->tma_line_cycles);
    }
}

static void count_async(Probe *probe, const Trace *trace)
{
    for (uint32_t i = 0; i < trace->async_count; i++) {
        const TraceAsync *work = &trace->async[i];
        const bool hollow =
            code_inst(&probe->skeleton->code, trace->runs[0].pc)->flags & FLAG_NO_DATA;
        for (uint32_t j = 0; j < work->range_count; j++)
            count_range(probe, work->ranges[j], work->kind == ASYNC_STORE,
                        work->kind == ASYNC_LOAD && !hollow);
        if (work->kind == ASYNC_MMA)
            probe->tally.counters.tensor_flops += (uint64_t)matrix_operations(&work->matrix);
    }
}

const PackedTrace *probe_count(Probe *probe, unsigned rank, unsigned warp, const Trace *trace)
{
    const size_t index = (size_t)rank * WARP_LANES + warp;
    PackedTrace *packed = &probe->packed[index];
    coalesce_trace(&probe->coalescer, trace, lone_local_base(probe->plan, index), packed);
    count_packed(probe, packed);
    count_async(probe, trace);
    return packed;
}
