#include "isa/pages.h"

#include <glib.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { VECTOR_ALIGNMENT = 128, HUGE_PAGE = 2 << 20, LARGEST_ARENA = 32 << 20 };

static size_t whole_pages(size_t bytes)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    return (bytes + page - 1) / page * page;
}

/* It starts where a huge page does. */
static void *map_pages(size_t bytes)
{
    if (bytes > SIZE_MAX / 2)
        return NULL;
    bytes = whole_pages(bytes);
    char *wide = mmap(NULL, bytes + HUGE_PAGE, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (wide == MAP_FAILED)
        return NULL;
    const size_t before = -(uintptr_t)wide % HUGE_PAGE;
    char *memory = wide + before;
    if (before)
        munmap(wide, before);
    munmap(memory + bytes, HUGE_PAGE - before);
#ifdef MADV_HUGEPAGE
    madvise(memory, bytes, MADV_HUGEPAGE);
#endif
    return memory;
}

void *pages_try_new(size_t bytes)
{
    if (bytes >= HUGE_PAGE)
        return map_pages(bytes);
    void *memory;
    if (posix_memalign(&memory, VECTOR_ALIGNMENT, MAX(bytes, 1)) != 0)
        return NULL;
    return memset(memory, 0, bytes);
}

void *pages_new(size_t bytes)
{
    void *memory = pages_try_new(bytes);
    if (!memory)
        g_error("out of memory for %zu bytes", bytes);
    return memory;
}

void pages_free(void *memory, size_t bytes)
{
    if (memory && bytes >= HUGE_PAGE)
        munmap(memory, bytes);
    else
        free(memory);
}

uint64_t host_memory_bytes(void)
{
    const long pages = sysconf(_SC_PHYS_PAGES);
    const uint64_t all = pages > 0 ? (uint64_t)pages * (uint64_t)sysconf(_SC_PAGESIZE) : G_MAXINT64;
    g_autofree char *text = NULL;
    const bool limited = g_file_get_contents("/sys/fs/cgroup/memory.max", &text, NULL, NULL) &&
                         g_ascii_isdigit(*text);
    return limited ? MIN(all, g_ascii_strtoull(text, NULL, 10)) : all;
}

struct Arena {
    char *memory;
    size_t size, used;
};

static void arena_clear(void *pointer)
{
    const Arena *arena = pointer;
    pages_free(arena->memory, arena->size);
}

void arena_unref(Arena *arena)
{
    if (arena)
        g_atomic_rc_box_release_full(arena, arena_clear);
}

/* The first holds one object, so that small jobs stay small. */
void *arena_take(Arena **arena, size_t bytes)
{
    bytes = (bytes + VECTOR_ALIGNMENT - 1) / VECTOR_ALIGNMENT * VECTOR_ALIGNMENT;
    if (!*arena || (*arena)->used + bytes > (*arena)->size) {
        const size_t size = *arena ? MAX(bytes, MIN(8 * (*arena)->size, LARGEST_ARENA)) : bytes;
        arena_unref(*arena);
        *arena = g_atomic_rc_box_new(Arena);
        **arena = (Arena){pages_new(size), size, 0};
    }
    g_atomic_rc_box_acquire(*arena);
    (*arena)->used += bytes;
    return (*arena)->memory + (*arena)->used - bytes;
}
