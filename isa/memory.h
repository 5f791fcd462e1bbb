/* The GPU's global memory: named allocations with unmapped gaps between them. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define GLOBAL_START UINT64_C(0x200000000000) /* allocations lie from here on */

/* As a driver's first, beyond what its context takes. L1's sets depend on the address. */
#define FIRST_ALLOCATION (GLOBAL_START + (8 << 20))

typedef struct DeviceMemory DeviceMemory;

/* Writes `size` bytes of a buffer's first contents, from `offset` on, over zeros. `bytes` is the
 * buffer's start, and the piece is whole elements. */
typedef void Filler(const void *recipe, void *bytes, uint64_t offset, uint64_t size);

typedef struct {
    char *name;
    uint64_t address, size;
    uint8_t *bytes; /* readable a little past both ends, for vector loads */
    bool borrowed;  /* the bytes are not ours to free */
    bool on_host;   /* kernels reach it over the host link */
    bool forgiving; /* reads just outside it give zeros, and set `overread` */
    bool overread;
    Filler *fill; /* see device_memory_reserve */
    const void *recipe;
    uint64_t claimed, filled; /* bytes; every thread that wants the buffer helps to fill it */
} Allocation;

DeviceMemory *device_memory_new(void);
void device_memory_free(DeviceMemory *memory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DeviceMemory, device_memory_free)

/* Zeroed, at an address that depends only on the allocations made before it. */
Allocation *device_memory_allocate(DeviceMemory *memory, const char *name, uint64_t size,
                                   GError **error);

/* As above, but it takes none of the host's memory until device_memory_find or
 * device_memory_nearest first returns it, which fills it. Only then may its bytes be used. */
Allocation *device_memory_reserve(DeviceMemory *memory, const char *name, uint64_t size,
                                  Filler *fill, const void *recipe, GError **error);

/* As device_memory_allocate, but the host's address of the bytes is the GPU's too. */
Allocation *device_memory_allocate_mapped(DeviceMemory *memory, const char *name, uint64_t size,
                                          GError **error);

/* Lets kernels reach memory of the host's, at its own address. NULL if it overlaps another. */
Allocation *device_memory_borrow(DeviceMemory *memory, const char *name, void *bytes,
                                 uint64_t size);

/* Makes `address` that of the next allocation, and returns what that would have been. The caller
 * keeps allocations from overlapping. */
uint64_t device_memory_seek(DeviceMemory *memory, uint64_t address);

/* Its address is never used again. */
void device_memory_release(DeviceMemory *memory, Allocation *allocation);

/* Of Allocation, in order of address. */
const GPtrArray *device_memory_allocations(const DeviceMemory *memory);

/* The allocation that holds `address`, or NULL. */
Allocation *device_memory_find(const DeviceMemory *memory, uint64_t address);

/* The same, for a caller that leaves its bytes alone, so that it need not be filled. */
Allocation *device_memory_locate(const DeviceMemory *memory, uint64_t address);

/* The allocation that is closest to `address`, or NULL if there is none at all. */
Allocation *device_memory_nearest(const DeviceMemory *memory, uint64_t address);

/* Where kernels' own malloc takes memory from, made on first use; NULL if the host has no room. */
Allocation *device_memory_heap(DeviceMemory *memory);
bool device_memory_has_heap(const DeviceMemory *memory);

/* Drops the heap. The next will have this size. */
void device_memory_reset_heap(DeviceMemory *memory, uint64_t bytes);

/* Puts back every byte as it was when the snapshot was taken, and frees the snapshot. */
typedef struct MemorySnapshot MemorySnapshot;
MemorySnapshot *device_memory_snapshot(const DeviceMemory *memory);
void device_memory_restore(DeviceMemory *memory, MemorySnapshot *snapshot);
void memory_snapshot_free(MemorySnapshot *snapshot);
