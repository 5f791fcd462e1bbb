/* Loads. */
#include "isa/exec/fetch.h"
#include "isa/exec/translate.h"

/* Each lane's bytes come to the bottom of its first word. */
static void fetch_local(const Translation *translation, const Warp *warp, unsigned count,
                        Row *const *rows, uint32_t lanes)
{
    const int32_t *offsets = pattern_offsets(translation->pattern);
    for (unsigned word = 0; word < count; word++) {
        if (translation->pattern->shape == SHAPE_BROADCAST && translation->base % 4 == 0) {
            row_write(rows[word], &warp->local[translation->base / 4 + word], lanes);
            continue;
        }
        FOR_EACH_LANE (lane, lanes) {
            const uint32_t address = (uint32_t)translation->base + (uint32_t)offsets[lane];
            rows[word]->lane[lane] = warp->local[address / 4 + word].lane[lane] >> address % 4 * 8;
        }
    }
}

ALWAYS_INLINE bool begin_load(MemoryOp *memop, Warp *warp, uint32_t lanes, Space space,
                              unsigned bytes, Translation *translation)
{
    if (G_UNLIKELY(!memop_translate(memop, warp, lanes, space, bytes, translation) ||
                   !translation_is_current(translation, warp, bytes)))
        return false;
    trace_translation(translation, warp, bytes);
    if (space == SPACE_GLOBAL)
        prefetch_ahead(memop, translation);
    return true;
}

ALWAYS_INLINE const Action *load_words(const Action *action, Warp *warp, uint32_t lanes,
                                       Space space, unsigned count)
{
    do {
        MemoryOp *memop = action->detail;
        Translation translation;
        if (!begin_load(memop, warp, lanes, space, 4 * count, &translation))
            return load_lanewise(action, warp, lanes);
        Row *rows[MAX_WORDS];
        UNROLLED for (unsigned word = 0; word < count; word++) rows[word] =
            register_row(warp, memop->words[word]);
        if (space == SPACE_GENERIC && translation.space == SPACE_LOCAL)
            fetch_local(&translation, warp, count, rows, lanes);
        else
            fetch(translation.pattern, translation.host, count, rows, lanes);
    } while (action++->chained);
    return action;
}

/* The loads of shared memory that follow `action` in its chain and differ from it only in their
 * offsets, as in an unrolled loop. Returns the last that it has run. */
ALWAYS_INLINE const Action *load_siblings(const Action *action, Warp *warp,
                                          const Translation *first, Shape shape, unsigned count)
{
    const MemoryOp *memop = action->detail, *leader = memop->address_from ?: memop;
    const Pattern *pattern = first->pattern;
    const int64_t origin = (int64_t)first->base - memop->offset;
    const int64_t lowest = SHARED_START - pattern->low;
    const int64_t highest = (int64_t)warp->block->shared_end - pattern->high - 4 * (int64_t)count;
    const uint8_t *shared = warp->block->shared;
    for (int64_t address = (int64_t)first->base;; action++) {
        trace_access(warp, pattern, SPACE_SHARED, address, 4 * count);
        Row *rows[MAX_WORDS];
        UNROLLED for (unsigned word = 0; word < count; word++) rows[word] =
            register_row(warp, memop->words[word]);
        fetch_shape(pattern, shared + address, shape, count, rows, ALL_LANES);
        if (!action->chained || (memop = action[1].detail)->address_from != leader)
            return action;
        address = origin + memop->offset;
        if (G_UNLIKELY(address < lowest || address > highest || address & (4 * count - 1)))
            return action;
    }
}

/* Nearly all loads have all their lanes and are like their last, and are much shorter for knowing
 * it. The others go on in `any`. */
ALWAYS_INLINE const Action *load_as_before(const Action *action, Warp *warp, Space space,
                                           unsigned count, Handler *any)
{
    do {
        MemoryOp *memop = action->detail;
        Translation to;
        if (G_UNLIKELY(!memop_try(memop, warp, ALL_LANES, space, 4 * count, TRY_AS_BEFORE, &to) ||
                       (space == SPACE_GLOBAL &&
                        write_log_spans(warp->block->log, to.host + to.pattern->low,
                                        to.host + to.pattern->high + 4 * count))))
            return any(action, warp, ALL_LANES);
        if (space == SPACE_SHARED) {
#define SIBLINGS(shape) action = load_siblings(action, warp, &to, shape, count)
            FOR_SHAPE(to.pattern->shape, SIBLINGS);
#undef SIBLINGS
            continue;
        }
        trace_translation(&to, warp, 4 * count);
        prefetch_ahead(memop, &to);
        Row *rows[MAX_WORDS];
        UNROLLED for (unsigned word = 0; word < count; word++) rows[word] =
            register_row(warp, memop->words[word]);
        fetch(to.pattern, to.host, count, rows, ALL_LANES);
    } while (action++->chained);
    return action;
}

#define LOAD_HANDLER(name, space, count) \
    static __attribute__((noinline)) \
    const Action *name##_any(const Action *action, Warp *warp, uint32_t lanes) \
    { \
        return load_words(action, warp, lanes, space, count); \
    } \
    static const Action *name(const Action *action, Warp *warp, uint32_t lanes) \
    { \
        if (space == SPACE_GENERIC || !HAS_PERMUTES || lanes != ALL_LANES) \
            return name##_any(action, warp, lanes); \
        return load_as_before(action, warp, space, count, name##_any); \
    }

LOAD_HANDLER(load_shared_1, SPACE_SHARED, 1)
LOAD_HANDLER(load_shared_2, SPACE_SHARED, 2)
LOAD_HANDLER(load_shared_4, SPACE_SHARED, 4)
LOAD_HANDLER(load_global_1, SPACE_GLOBAL, 1)
LOAD_HANDLER(load_global_2, SPACE_GLOBAL, 2)
LOAD_HANDLER(load_global_4, SPACE_GLOBAL, 4)
LOAD_HANDLER(load_any_1, SPACE_GENERIC, 1)
LOAD_HANDLER(load_any_2, SPACE_GENERIC, 2)
LOAD_HANDLER(load_any_4, SPACE_GENERIC, 4)

/* Spreads elements of up to 32 bits over their registers, extending each. */
static void unpack(const Elements *elements, Warp *warp, const Row *words, uint32_t lanes)
{
    const unsigned bits = 8U * elements->bytes;
    for (unsigned i = 0; i < elements->count; i++) {
        Row *row = register_row(warp, elements->refs[i]);
        FOR_EACH_PART (part) {
            const Words top = words[i * bits / 32].part[part] << (32 - bits - i * bits % 32);
            const Words value =
                elements->is_signed ? (Words)((Ints)top >> (32 - bits)) : top >> (32 - bits);
            row_write_part(row, part, value, lanes);
            if (elements->slots[i] > 1)
                row_write_part(row + 1, part,
                               elements->is_signed ? (Words)((Ints)top >> 31) : words_of(0), lanes);
        }
    }
}

/* For elements that are narrower than their registers. */
static const Action *load_elements(const Action *action, Warp *warp, uint32_t lanes)
{
    MemoryOp *memop = action->detail;
    Translation translation;
    if (!begin_load(memop, warp, lanes, SPACE_GENERIC, memop->bytes, &translation))
        return load_lanewise(action, warp, lanes);
    Row words[MAX_WORDS];
    Row *const rows[MAX_WORDS] = {&words[0], &words[1], &words[2], &words[3]};
    if (translation.space == SPACE_LOCAL) {
        memset(words, 0, sizeof words);
        fetch_local(&translation, warp, (memop->bytes + 3U) / 4, rows, lanes);
    } else if (memop->bytes <= 4) {
        fetch(translation.pattern, translation.host, 1, rows, ALL_LANES);
        if (translation.pattern->shape >= SHAPE_ONE_WINDOW)
            FOR_EACH_PART (part)
                words[0].part[part] >>= translation.pattern->offsets.part[part] % 4 * 8;
    } else if (memop->bytes == 8) {
        fetch(translation.pattern, translation.host, 2, rows, ALL_LANES);
    } else {
        fetch(translation.pattern, translation.host, 4, rows, ALL_LANES);
    }
    unpack(&memop->data, warp, words, lanes);
    return action + 1;
}

ALWAYS_INLINE const Action *trace_only(const Action *action, Warp *warp, uint32_t lanes,
                                       Space space)
{
    do {
        MemoryOp *memop = action->detail;
        Translation translation;
        if (G_UNLIKELY(!memop_translate(memop, warp, lanes, space, memop->bytes, &translation)))
            return load_lanewise(action, warp, lanes);
        trace_translation(&translation, warp, memop->bytes);
    } while (action++->chained);
    return action;
}

#define NO_DATA_HANDLER(name, space) \
    static const Action *name(const Action *action, Warp *warp, uint32_t lanes) \
    { \
        return trace_only(action, warp, lanes, space); \
    }

NO_DATA_HANDLER(no_data_shared, SPACE_SHARED)
NO_DATA_HANDLER(no_data_global, SPACE_GLOBAL)
NO_DATA_HANDLER(no_data_any, SPACE_GENERIC)

static bool fills_registers(const Elements *elements)
{
    for (unsigned i = 0; i < elements->count; i++)
        if (elements->slots[i] * 4 > elements->bytes)
            return false;
    return elements->bytes >= 4;
}

bool VECTORIZED(load_select)(Executable *executable, const Inst *inst, Action *action)
{
    static Handler *const handlers[][3] = {{load_shared_1, load_shared_2, load_shared_4},
                                           {load_global_1, load_global_2, load_global_4},
                                           {load_any_1, load_any_2, load_any_4}};
    static Handler *const no_data[] = {no_data_shared, no_data_global, no_data_any};
    const MemoryOp *memop = action->detail = executable_data_memop(executable, inst);
    if (!memop)
        return false;
    if (memop_goes_lanewise(memop))
        action->handler = load_lanewise;
    else if (inst->flags & FLAG_NO_DATA)
        action->handler = no_data[memop_family(memop)];
    else if (fills_registers(&memop->data))
        action->handler = handlers[memop_family(memop)][memop->bytes / 8];
    else
        action->handler = load_elements;
    return true;
}

uint8_t *VECTORIZED(memop_locate_shared)(const Action *action, MemoryOp *memop, Warp *warp,
                                         uint32_t lanes, const int32_t **offsets)
{
    Translation translation;
    if (G_UNLIKELY(!begin_load(memop, warp, lanes, SPACE_SHARED, memop->bytes, &translation)))
        return locate_shared_lanewise(action, memop, warp, lanes, offsets);
    *offsets = pattern_offsets(translation.pattern);
    return translation.host;
}
