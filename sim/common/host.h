/* Hints to the host's cache and compiler. None changes a result. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { HOST_LINE = 64 };

/* A function into which all that it calls is inlined, and which is not inlined itself. */
#ifdef UNSPECIALISED
#define IN_ONE_PIECE
#else
#define IN_ONE_PIECE __attribute__((flatten, noinline))
#endif

static inline void host_prefetch(const void *address)
{
    __builtin_prefetch(address, 1);
    /* GCC would take a function that only prefetches for one with no effect, and drop its calls. */
    __asm__ volatile("");
}

/* It may lie outside any object. */
static inline void host_prefetch_ahead(const void *start, size_t bytes)
{
    host_prefetch((const void *)((uintptr_t)start + bytes));
}

static inline void host_prefetch_bytes(const void *start, size_t bytes)
{
    for (size_t i = 0; i < bytes; i += HOST_LINE)
        host_prefetch_ahead(start, i);
}
