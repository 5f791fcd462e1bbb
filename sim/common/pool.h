/* Zeroed memory for objects that all end together. They share huge pages: on small ones, a GPU's
 * state is more than the host can translate without a walk. */
#pragma once

#include <glib.h>

#include "isa/pages.h"

typedef struct {
    Arena *arena;
    GPtrArray *held;
} Pool;

static inline void *pool_take(Pool *pool, size_t bytes)
{
    void *memory = arena_take(&pool->arena, bytes);
    if (!pool->held)
        pool->held = g_ptr_array_new_with_free_func((GDestroyNotify)arena_unref);
    g_ptr_array_add(pool->held, pool->arena);
    return memory;
}

static inline void pool_clear(Pool *pool)
{
    g_clear_pointer(&pool->held, g_ptr_array_unref);
    g_clear_pointer(&pool->arena, arena_unref);
}
