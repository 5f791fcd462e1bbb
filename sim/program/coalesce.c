#include "sim/program/coalesce.h"

#include <string.h>

#include "isa/exec/lanes.h"
#include "isa/pages.h"
#include "sim/program/copies.h"
#include "sim/program/shapes.h"
#include "sim/program/what_if.h"

enum {
    FIRST_CAPACITY = 32,
    LONGEST_DELAY = 511, /* that a RunWord holds */
    MOST_ACCESS_WORDS = 3 + LINE_WORDS * WARP_LANES * LINE_SECTORS,
    MOST_WORDS = WAVE_WARPS * (TRACE_RUNS + TRACE_ACCESSES * MOST_ACCESS_WORDS),
};

/* One instruction's accesses by the PTX warps of a warp slot, as they are added up. */
typedef struct {
    AccessWord word;
    LineUse *lines;
    unsigned line_count, cycles, tags, replays;
} Combined;

void coalescer_init(Coalescer *coalescer, const Arch *arch, const SmProgram *program)
{
    *coalescer = (Coalescer){
        .arch = arch,
        .program = program,
        .shared_banks = shared_banks(arch),
        .l1_banks = {MAX((uint32_t)arch->l1_width / WORD_BYTES, 1), WORD_BYTES, PHASES_PAIRED},
        .skew_mask = arch->shared_bank_width & (arch->shared_bank_width - 1)
                         ? UINT32_MAX
                         : arch->shared_bank_width - 1,
        .shapes = pages_new(SHAPES * sizeof(Shape)),
        .words = g_new(uint32_t, MOST_WORDS),
        .runs = g_new0(RunCount, program->run_count),
        .guards = g_new0(GuardCount, program->code->insts->len),
        .accesses = g_new0(AccessCount, program->access_count),
        .last_shared = g_new0(LastShared, program->access_count),
        .regrouped = program->regroups ? g_new(Trace, WAVE_WARPS) : NULL,
    };
    l1_sets_init(&coalescer->l1_sets, arch);
}

void coalescer_destroy(Coalescer *coalescer)
{
    pages_free(coalescer->shapes, SHAPES * sizeof(Shape));
    g_free(coalescer->words);
    g_free(coalescer->runs);
    g_free(coalescer->guards);
    g_free(coalescer->accesses);
    g_free(coalescer->last_shared);
    g_free(coalescer->regrouped);
}

static inline void list_lines(Combined *all, const Shape *shape, uint32_t first_line,
                              AccessCount *count)
{
    for (unsigned i = 0; i < shape->line_count; i++) {
        all->lines[all->line_count] = shape->lines[i];
        all->lines[all->line_count++].line += first_line;
    }
    count->sectors += shape->sectors;
    count->ideal_sectors += shape->ideal;
}

static inline void add_lines(const Coalescer *coalescer, Combined *all, const Shape *shape,
                             uint32_t first_line, AccessCount *count)
{
    list_lines(all, shape, first_line, count);
    all->cycles += shape->wavefronts;
    const TagLookup lookup = look_up_tags(coalescer, shape, first_line);
    all->tags += lookup.cycles;
    all->replays += replays(shape, lookup);
}

static void add_global(Coalescer *coalescer, const Access *source, const TraceAccess *access,
                       Combined *all, AccessCount *count)
{
    const Shape *shape = global_shape(coalescer, access, source->banked);
    if (!source->ideal || shape->sectors == shape->ideal) {
        add_lines(coalescer, all, shape, (uint32_t)(access->base / LINE_BYTES), count);
        return;
    }
    const unsigned lines = coalesced_lines(access, all->lines + all->line_count);
    all->line_count += lines;
    all->tags += 1;
    all->cycles += MAX(lines, WARP_LANES * WORD_BYTES / coalescer->arch->l1_width);
    count->sectors += shape->ideal;
    count->ideal_sectors += shape->ideal;
}

static const Shape *copy_shape(Coalescer *coalescer, const TraceAccess *from, const TraceAccess *to)
{
    const uint32_t skew = from->base % LINE_BYTES, to_skew = to->base % LINE_BYTES;
    const uint32_t variant = (to->pattern->slot * LINE_BYTES + to_skew) / 16 * 2 + 1;
    bool known;
    Shape *shape = find_shape(coalescer, from, variant << 10 | skew << 3, &known);
    if (known && shape->target == to->pattern->serial)
        return shape;
    LaneAddresses sources, targets;
    place_lanes(from, MIDDLE + skew, &sources);
    place_lanes(to, MIDDLE + to_skew, &targets);
    const CopySplit split = split_copy(&sources, &targets, coalescer->arch->l1_tags, shape->lines);
    shape->target = to->pattern->serial;
    shape->line_count = split.requests;
    shape->sectors = split.sectors;
    shape->wavefronts = split.tag_cycles;
    shape->ideal = MIN(split.sectors, (__builtin_popcount(sources.lanes) + 1U) / 2);
    return shape;
}

/* It takes the pipe to write its bytes, with no conflicts between banks. */
static void add_bypassing_copy(Coalescer *coalescer, const TraceAccess *from, const TraceAccess *to,
                               Combined *all, AccessCount *count)
{
    const Shape *shape = copy_shape(coalescer, from, to);
    list_lines(all, shape, (uint32_t)(from->base / LINE_BYTES), count);
    all->cycles += MAX((shape->ideal + LINE_SECTORS - 1) / LINE_SECTORS, 1);
    all->tags += shape->wavefronts;
}

/* Local memory is interleaved, so that the lanes' copies of one word fill a line. */
static void add_local(Coalescer *coalescer, const TraceAccess *access, uint64_t local_base,
                      BankedAccess kind, Combined *all, AccessCount *count)
{
    LaneAddresses lanes = {.lanes = access->pattern->lanes,
                           .bytes = MIN(access->bytes, WORD_BYTES)};
    for (unsigned part = 0; part < access->bytes && part < LINE_SECTORS * WORD_BYTES;
         part += WORD_BYTES) {
        for (unsigned lane = 0; lane < WARP_LANES; lane++) {
            const uint64_t own = access->base + access->pattern->offset[lane] + part;
            lanes.address[lane] = local_base + own / WORD_BYTES * LINE_BYTES +
                                  (uint64_t)lane * WORD_BYTES + own % WORD_BYTES;
        }
        Shape shape;
        derive_lines(coalescer, &lanes, kind, &shape);
        add_lines(coalescer, all, &shape, 0, count);
        count->local_sectors += shape.sectors;
    }
}

/* Each distinct address takes a turn of its own. */
static void add_constant(const TraceAccess *access, Combined *all)
{
    const AccessPattern *pattern = access->pattern;
    for (uint32_t left = pattern->lanes; left;) {
        const int64_t offset = pattern->offset[__builtin_ctz(left)];
        all->lines[all->line_count++] = (LineUse){(access->base + offset) / CONSTANT_LINE, {0}};
        for (unsigned lane = 0; lane < WARP_LANES; lane++)
            left &= ~((uint32_t)(pattern->offset[lane] == offset) << lane);
    }
    all->word.route = ROUTE_CONSTANT;
}

static void add_shared(Coalescer *coalescer, const Access *source, const TraceAccess *access,
                       Combined *all, AccessCount *count)
{
    const unsigned atomic_cycles = coalescer->arch->shared_atomic_cycles;
    const Shape *shape = shared_shape(coalescer, access, source->banked);
    count->wavefronts += shape->wavefronts;
    count->ideal_wavefronts += shape->ideal;
    if (source->banked < BANKED_ATOMIC) {
        all->cycles += source->ideal ? shape->ideal : shape->wavefronts;
    } else if (source->retries) {
        all->word.route = ROUTE_RETRIED;
        all->word.lines = MIN(shape->wavefronts, WARP_LANES);
        all->cycles += shape->wavefronts * coalescer->arch->shared_retry_wavefronts * atomic_cycles;
    } else {
        all->cycles += shape->wavefronts * atomic_cycles << (source->banked == BANKED_HALF_RATE);
    }
    if (access->space == SPACE_CLUSTER)
        all->word.route = ROUTE_REMOTE;
}

/* A place in one warp's trace. */
typedef struct {
    const TraceRun *run, *end;
    const TraceAccess *access;
    uint64_t local_base;
} Reader;

static void add_copy(Coalescer *coalescer, const Access *source, const TraceAccess *from,
                     const TraceAccess *to, Combined *all, AccessCount *count)
{
    Combined writing = {0};
    add_shared(coalescer, source, to, &writing, count);
    all->word.copies = true;
    if (source->route != ROUTE_LOAD && !source->ideal) {
        add_bypassing_copy(coalescer, from, to, all, count);
        return;
    }
    const Combined before = *all;
    add_global(coalescer, source, from, all, count);
    /* Through L1, each line is moved in a wavefront of its own. */
    const unsigned moving =
        MAX(MAX(all->cycles - before.cycles, writing.cycles), all->line_count - before.line_count);
    all->cycles = before.cycles +
                  (source->route == ROUTE_LOAD ? moving + coalescer->arch->shared_copy_cycles : 1);
    all->replays = before.replays;
}

static void add_access(Coalescer *coalescer, const Access *source, Reader *reader, Combined *all,
                       AccessCount *count)
{
    const TraceAccess *access = reader->access++;
    if (access->space == SPACE_SHARED || access->space == SPACE_CLUSTER) {
        add_shared(coalescer, source, access, all, count);
        if (source->paired)
            add_shared(coalescer, source, reader->access++, all, count);
        return;
    }
    if (access->space == SPACE_CONST || access->space == SPACE_PARAM) {
        add_constant(access, all);
        return;
    }
    all->word.route = source->route;
    if (source->copies)
        add_copy(coalescer, source, access, reader->access++, all, count);
    else if (access->space == SPACE_LOCAL)
        add_local(coalescer, access, reader->local_base, source->banked, all, count);
    else
        add_global(coalescer, source, access, all, count);
}

static inline uint32_t *put_access(uint32_t *out, AccessWord word)
{
    memcpy(out, &word, sizeof word);
    return out + 1;
}

/* Any access, of any number of warps. */
__attribute__((noinline)) static uint32_t *
put_combined(Coalescer *coalescer, uint32_t index, Reader **readers, unsigned count, uint32_t *out)
{
    const Access *source = &coalescer->program->accesses[index];
    Combined all = {.lines = (LineUse *)(out + 1)};
    for (unsigned warp = 0; warp < count; warp++)
        add_access(coalescer, source, readers[warp], &all, &coalescer->accesses[index]);
    if (source->free)
        return out;
    all.word.cycles = pipe_cycles(coalescer->arch, all.cycles);
    all.word.tags = MIN(all.tags, MOST_TAG_CYCLES);
    all.line_count = MIN(all.line_count, UINT8_MAX);
    all.word.lines |= all.line_count;
    out = put_access(out, all.word) + (size_t)LINE_WORDS * all.line_count;
    *out = all.replays;
    return out + has_replays(all.word);
}

__attribute__((noinline)) static void work_out_shared(Coalescer *coalescer, const Access *source,
                                                      const TraceAccess *access, LastShared *last)
{
    const Shape *shape = shared_shape(coalescer, access, source->banked);
    const AccessWord word = {.cycles = pipe_cycles(coalescer->arch, shape->wavefronts)};
    *last = (LastShared){access->pattern->serial, access->base & coalescer->skew_mask, word,
                         shape->wavefronts, shape->ideal};
}

__attribute__((noinline)) static uint32_t *put_lines(const Coalescer *coalescer, const Shape *shape,
                                                     AccessWord word, uint32_t first_line,
                                                     uint32_t *out)
{
    const TagLookup lookup = look_up_tags(coalescer, shape, first_line);
    word.tags = lookup.cycles;
    out = put_access(out, word);
    for (unsigned i = 0; i < (shape->strided ? 1 : shape->line_count); i++, out += LINE_WORDS) {
        out[0] = shape->lines[i].line + first_line;
        memcpy(&out[1], shape->lines[i].bytes, LINE_SECTORS);
    }
    *out = shape->lines[1].line - shape->lines[0].line;
    out += shape->strided;
    *out = replays(shape, lookup);
    return out + has_replays(word);
}

ALWAYS_INLINE uint32_t *put_global(Coalescer *coalescer, const Access *source,
                                   const TraceAccess *access, AccessCount *count, uint32_t *out)
{
    const Shape *shape = global_shape(coalescer, access, source->banked);
    count->sectors += shape->sectors;
    count->ideal_sectors += shape->ideal;
    const uint32_t first_line = (uint32_t)(access->base / LINE_BYTES);
    AccessWord word = shape->word;
    word.route = source->route;
    if (!shape->is_simple)
        return put_lines(coalescer, shape, word, first_line, out);
    LineUse *lines = memcpy(put_access(out, word), shape->lines, 2 * sizeof *lines);
    lines[0].line += first_line;
    lines[1].line += shape->strided ? -shape->lines[0].line : first_line;
    return out + 1 + (shape->strided ? LINE_WORDS + 1 : LINE_WORDS * shape->line_count);
}

/* The accesses from `index` on that repeat their instruction's last, up to `end`. Returns where
 * they end. */
ALWAYS_INLINE size_t put_repeats(Coalescer *coalescer, size_t index, size_t end,
                                 const TraceAccess **from, uint32_t **out)
{
    const uint32_t mask = coalescer->skew_mask;
    const LastShared *restrict last = &coalescer->last_shared[index];
    AccessCount *restrict count = &coalescer->accesses[index];
    for (; index != end && last->serial == (*from)->pattern->serial &&
           last->skew == ((*from)->base & mask);
         index++, last++, count++, ++*from) {
        count->wavefronts += last->wavefronts;
        count->ideal_wavefronts += last->ideal;
        *out = put_access(*out, last->word);
    }
    return index;
}

/* Those of one warp. */
ALWAYS_INLINE uint32_t *put_accesses(Coalescer *coalescer, const CodeRun *run, Reader *reader,
                                     uint32_t *out)
{
    const TraceAccess *access = reader->access;
    for (size_t index = run->first_access, end = index + run->access_count; index != end;) {
        const Access *source = &coalescer->program->accesses[index];
        if (source->plain_shared) {
            const size_t first = index;
            index = put_repeats(coalescer, first, end, &access, &out);
            if (G_UNLIKELY(index == first))
                work_out_shared(coalescer, source, access, &coalescer->last_shared[index]);
        } else if (access->space == SPACE_GLOBAL &&
                   !(source->copies | source->free | source->ideal)) {
            out = put_global(coalescer, source, access++, &coalescer->accesses[index++], out);
        } else {
            Reader own = {.access = access, .local_base = reader->local_base};
            out = put_combined(coalescer, index++, &(Reader *){&own}, 1, out);
            access = own.access;
        }
    }
    reader->access = access;
    return out;
}

ALWAYS_INLINE bool narrows_exec(PackedTrace *packed, Reader *const *readers, unsigned count)
{
    const uint64_t before = packed->exec;
    packed->exec =
        readers[0]->run->lanes | (count > 1 ? (uint64_t)readers[1]->run->lanes << WARP_LANES : 0);
    return packed->exec && before & ~packed->exec && !(packed->exec & ~before);
}

/* An indirect branch is issued again for each further target. Returns what that costs. */
static unsigned place_lanes_of_jump(const Arch *arch, PackedTrace *packed, uint32_t lanes)
{
    const bool again = !packed->exit.indirect && packed->unplaced & lanes;
    packed->unplaced = (packed->unplaced | (packed->exit.indirect ? packed->lanes : 0)) & ~lanes;
    return again * (arch->branch_issue + arch->branch_taken + arch->branch_indirect);
}

ALWAYS_INLINE uint32_t *coalesce_run(Coalescer *coalescer, Reader **readers, unsigned count,
                                     PackedTrace *packed, uint32_t *out)
{
    const SmProgram *program = coalescer->program;
    const TraceRun *first = readers[0]->run;
    const uint32_t index = program->run_at[first->pc];
    const CodeRun *run = &program->runs[index];
    /* A wavefront that sets its own EXEC pays in instructions for diverging, not in delays. */
    const bool masks = program->code->wave_lanes;
    const uint32_t lanes = masks ? packed->lanes : first->lanes;
    unsigned delay = jump_delay(packed, first->pc, lanes);
    if (G_UNLIKELY(packed->exit.indirect | packed->unplaced))
        delay += place_lanes_of_jump(coalescer->arch, packed, lanes);
    const RunWord word = {index, MIN(delay, LONGEST_DELAY)};
    coalescer->divergent_branches +=
        masks ? narrows_exec(packed, readers, count) : has_diverged(packed, lanes);
    packed->follows_pc = run->pc + run->count;
    packed->lanes = lanes;
    packed->exit = run->exit;
    memcpy(out++, &word, sizeof word);
    coalescer->runs[index].executed++;
    for (unsigned warp = 0; warp < count; warp++) {
        const uint32_t own = readers[warp]->run++->lanes;
        coalescer->runs[index].lanes += own == UINT32_MAX ? WARP_LANES : __builtin_popcount(own);
    }
    if (count == 1)
        return put_accesses(coalescer, run, readers[0], out);
    for (uint32_t i = 0; i < run->access_count; i++)
        out = put_combined(coalescer, run->first_access + i, readers, count, out);
    return out;
}

static void count_guards(Coalescer *coalescer, const Trace *trace)
{
    for (uint32_t i = 0; i < trace->guard_count; i++) {
        GuardCount *count = &coalescer->guards[trace->guards[i].pc];
        count->off += __builtin_popcount(trace->guards[i].off);
        count->skipped += trace->guards[i].all;
    }
}

/* Of a warp slot's `half`th trace. */
ALWAYS_INLINE Reader start_reading(Coalescer *coalescer, const Trace *trace, unsigned half,
                                   uint64_t local_base, PackedTrace *packed)
{
    if (G_UNLIKELY(trace->matches))
        packed->match_values =
            MIN((trace->match_values + trace->matches / 2) / trace->matches, WARP_LANES);
    if (G_UNLIKELY(coalescer->regrouped)) {
        regroup_trace(coalescer->program, trace, local_base / LINE_BYTES,
                      &coalescer->regrouped[half]);
        trace = &coalescer->regrouped[half];
    }
    count_guards(coalescer, trace);
    if (half)
        local_base +=
            (uint64_t)code_function(coalescer->program->code, 0)->frame_bytes * WARP_LANES;
    return (Reader){trace->runs, trace->runs + trace->run_count, trace->accesses, local_base};
}

/* Until one of two traces ends. Leaves the other in `lower`. */
__attribute__((noinline)) static uint32_t *
coalesce_both(Coalescer *coalescer, Reader *lower, Reader upper, PackedTrace *packed, uint32_t *out)
{
    Reader *both[WAVE_WARPS] = {lower, &upper};
    while (lower->run != lower->end && upper.run != upper.end) {
        const uint32_t first = lower->run->pc, second = upper.run->pc;
        out = coalesce_run(coalescer, &both[second < first], first == second ? 2 : 1, packed, out);
    }
    if (lower->run == lower->end)
        *lower = upper;
    return out;
}

uint32_t coalesce_words(Coalescer *coalescer, const Trace *const *traces, unsigned count,
                        uint64_t local_base, PackedTrace *packed)
{
    if (!count)
        return 0;
    uint32_t *out = coalescer->words;
    unsigned accesses = traces[0]->access_count;
    Reader alone = start_reading(coalescer, traces[0], 0, local_base, packed);
    if (count > 1) {
        Reader lower = alone;
        out =
            coalesce_both(coalescer, &lower,
                          start_reading(coalescer, traces[1], 1, local_base, packed), packed, out);
        alone = lower;
        accesses = MAX(accesses, traces[1]->access_count);
    }
    while (alone.run != alone.end)
        out = coalesce_run(coalescer, &(Reader *){&alone}, 1, packed, out);
    const uint32_t length = out - coalescer->words;
    if (accesses > 1)
        packed->enough_accesses = accesses * PACKED_WORDS / length + 1;
    return length;
}

void coalesce_trace(Coalescer *coalescer, const Trace *trace, uint64_t local_base,
                    PackedTrace *packed)
{
    packed->length = coalesce_words(coalescer, &trace, 1, local_base, packed);
    if (G_UNLIKELY(packed->length > packed->capacity)) {
        g_free(packed->words);
        packed->capacity = MAX(packed->length + packed->length / 4, FIRST_CAPACITY);
        packed->words = g_new(uint32_t, packed->capacity);
    }
    if (packed->length)
        memcpy(packed->words, coalescer->words, packed->length * sizeof *packed->words);
}
