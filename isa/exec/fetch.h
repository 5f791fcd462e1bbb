/* From memory into rows: each shape of pattern has its own way. `host` is where the first active
 * lane's bytes are. */
#pragma once

#include "isa/exec/pattern.h"
#include "isa/exec/shuffles.h"

ALWAYS_INLINE void fetch_windows(const Pattern *pattern, const uint8_t *host, unsigned part,
                                 unsigned windows, unsigned count, Words *words)
{
    const Words index = pattern->word_in_window.part[part];
    UNROLLED for (unsigned window = 0; window < windows; window++)
    {
        const Words memory = words_load(host + pattern->window_start[part][window]);
        UNROLLED for (unsigned word = 0; word < count; word++)
        {
            const Words picked = words_permute(memory, index + word);
            words[word] =
                window ? words_blend(pattern->window_lanes[window], part, picked, words[word])
                       : picked;
        }
    }
}

/* A vector for each of `count` words. Lanes narrower than a word lie where they do within the word
 * at their offset rounded down, unless the shape is scattered. */
ALWAYS_INLINE void fetch_part(const Pattern *pattern, const uint8_t *host, Shape shape,
                              unsigned part, unsigned count, Words *words)
{
    if (shape >= SHAPE_ONE_WINDOW)
        return fetch_windows(pattern, host, part, 1U << (shape - SHAPE_ONE_WINDOW), count, words);
    const int32_t *offsets = (const int32_t *)pattern->offsets.lane + (size_t)part * PART_LANES;
    if (HAS_QUADS && count == MAX_WORDS && (shape == SHAPE_SCATTERED || shape == SHAPE_DENSE))
        return words_of_quads(host, offsets, words);
    UNROLLED for (size_t i = 0; i < count; i++)
    {
        if (shape == SHAPE_BROADCAST)
            words[i] = words_of(word_load(host + 4 * i));
        else if (shape == SHAPE_PART_BROADCAST)
            words[i] = words_of(word_load(host + offsets[0] + 4 * i));
        else if (shape == SHAPE_DENSE)
            words[i] = words_load(host + ((size_t)part * count + i) * sizeof(Words));
        else
            words[i] = words_collect(host, offsets + i * PART_LANES / count, count);
    }
    if (shape == SHAPE_DENSE || shape == SHAPE_SCATTERED)
        words_unzip(words, count);
}

ALWAYS_INLINE void fetch_shape(const Pattern *pattern, const uint8_t *host, Shape shape,
                               unsigned count, Row *const *rows, uint32_t lanes)
{
    Words words[MAX_WORDS];
    FOR_EACH_PART (part) {
        if (shape != SHAPE_BROADCAST || !part)
            fetch_part(pattern, host, shape, part, count, words);
        UNROLLED for (unsigned word = 0; word < count; word++)
            row_write_part(rows[word], part, words[word], lanes);
    }
}

/* Has `with(constant)` done for the constant that `shape` is, so that each is compiled apart. */
#define FOR_SHAPE(shape, with) \
    do { \
        if (HAS_PERMUTES && (shape) == SHAPE_ONE_WINDOW) \
            with(SHAPE_ONE_WINDOW); \
        else if (HAS_PERMUTES && (shape) == SHAPE_PART_BROADCAST) \
            with(SHAPE_PART_BROADCAST); \
        else if ((shape) == SHAPE_BROADCAST) \
            with(SHAPE_BROADCAST); \
        else if ((shape) == SHAPE_DENSE) \
            with(SHAPE_DENSE); \
        else if (HAS_PERMUTES && (shape) == SHAPE_TWO_WINDOWS) \
            with(SHAPE_TWO_WINDOWS); \
        else if (HAS_PERMUTES && (shape) == SHAPE_FOUR_WINDOWS) \
            with(SHAPE_FOUR_WINDOWS); \
        else \
            with(SHAPE_SCATTERED); \
    } while (0)

ALWAYS_INLINE void fetch(const Pattern *pattern, const uint8_t *host, unsigned count,
                         Row *const *rows, uint32_t lanes)
{
#define FETCH(shape) fetch_shape(pattern, host, shape, count, rows, lanes)
    FOR_SHAPE(pattern->shape, FETCH);
#undef FETCH
}
