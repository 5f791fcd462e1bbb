#include "isa/memory.h"

#include "base/error.h"
#include "isa/pages.h"

#include <string.h>
#include <sys/mman.h>

enum {
    ALIGNMENT = 2 << 20, /* as the driver aligns large buffers */
    GAP = 1 << 20,       /* at least this much is unmapped after each allocation */
    HEAP_BYTES = 16 << 20,
    LEAST_HEAP_BYTES = 4 << 20, /* the driver gives no less */
    MARGIN = 256,               /* readable host bytes on each side */
};

struct DeviceMemory {
    GPtrArray *allocations; /* in order of address */
    Allocation *heap;
    uint64_t heap_bytes; /* 0 for HEAP_BYTES */
    uint64_t next_address;
    uint64_t spare_bytes; /* of the host's, beside those that are only reserved */
};

/* Pieces that are all zeros are not copied, so pages that nothing has touched stay unmapped. */
typedef struct {
    Allocation *allocation;
    bool unfilled;
    uint8_t *bytes;
    bool *copied; /* for each piece */
} Saved;

struct MemorySnapshot {
    unsigned count;
    Saved saved[];
};

enum { PIECE_BYTES = 64 << 10, FILLED_BYTES = 2 << 20 };
enum { MAPPED_MARGIN = 64 << 10 }; /* whole pages on any host */

static void allocation_free(void *pointer)
{
    Allocation *allocation = pointer;
    if (!allocation->borrowed && (uintptr_t)allocation->bytes == allocation->address)
        munmap(allocation->bytes - MAPPED_MARGIN, allocation->size + 2 * MAPPED_MARGIN);
    else if (!allocation->borrowed)
        pages_free(allocation->bytes - MARGIN, allocation->size + 2 * MARGIN);
    g_free(allocation->name);
    g_free(allocation);
}

DeviceMemory *device_memory_new(void)
{
    DeviceMemory *memory = g_new0(DeviceMemory, 1);
    memory->allocations = g_ptr_array_new_with_free_func(allocation_free);
    memory->next_address = FIRST_ALLOCATION;
    memory->spare_bytes = host_memory_bytes();
    return memory;
}

void device_memory_free(DeviceMemory *memory)
{
    if (!memory)
        return;
    g_ptr_array_unref(memory->allocations);
    g_free(memory);
}

/* How many allocations start at or below the address. */
static unsigned count_up_to(const DeviceMemory *memory, uint64_t address)
{
    unsigned low = 0, high = memory->allocations->len;
    while (low < high) {
        const unsigned middle = (low + high) / 2;
        const Allocation *allocation = memory->allocations->pdata[middle];
        if (allocation->address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static Allocation *insert(DeviceMemory *memory, Allocation allocation)
{
    Allocation *kept = g_memdup2(&allocation, sizeof allocation);
    g_ptr_array_insert(memory->allocations, (int)count_up_to(memory, kept->address), kept);
    memory->spare_bytes -= kept->borrowed ? 0 : kept->size;
    return kept;
}

static Allocation *place(DeviceMemory *memory, const char *name, uint64_t size, uint8_t *bytes,
                         GError **error)
{
    if (!bytes) {
        g_autofree char *wanted = g_format_size_full(size, G_FORMAT_SIZE_IEC_UNITS);
        fail_input(error, "buffer '%s' of %s does not fit in this computer's memory", name, wanted);
        return NULL;
    }
    const uint64_t address = memory->next_address;
    memory->next_address += (size + GAP + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    return insert(memory, (Allocation){g_strdup(name), address, size, .bytes = bytes});
}

Allocation *device_memory_allocate(DeviceMemory *memory, const char *name, uint64_t size,
                                   GError **error)
{
    const bool fits = size <= memory->spare_bytes;
    uint8_t *bytes = fits ? pages_try_new(size + 2 * MARGIN) : NULL;
    return place(memory, name, size, bytes ? bytes + MARGIN : NULL, error);
}

Allocation *device_memory_reserve(DeviceMemory *memory, const char *name, uint64_t size,
                                  Filler *fill, const void *recipe, GError **error)
{
    uint8_t *bytes = pages_try_new(size + 2 * MARGIN);
    Allocation *allocation = place(memory, name, size, bytes ? bytes + MARGIN : NULL, error);
    if (allocation) {
        memory->spare_bytes += size;
        allocation->fill = fill;
        allocation->recipe = recipe;
    }
    return allocation;
}

static Allocation *filled(Allocation *allocation)
{
    if (!allocation || !allocation->fill)
        return allocation;
    const uint64_t size = allocation->size;
    while (__atomic_load_n(&allocation->filled, __ATOMIC_ACQUIRE) < size) {
        const uint64_t at =
            __atomic_fetch_add(&allocation->claimed, FILLED_BYTES, __ATOMIC_RELAXED);
        if (at >= size) {
            g_thread_yield();
            continue;
        }
        const uint64_t piece = MIN(size - at, FILLED_BYTES);
        allocation->fill(allocation->recipe, allocation->bytes, at, piece);
        __atomic_fetch_add(&allocation->filled, piece, __ATOMIC_RELEASE);
    }
    return allocation;
}

static uint8_t *map_at(uint64_t address, uint64_t size)
{
    uint8_t *wanted = (uint8_t *)(uintptr_t)(address - MAPPED_MARGIN);
    const size_t length = size + 2 * MAPPED_MARGIN;
    void *given = mmap(wanted, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (given != wanted && given != MAP_FAILED)
        munmap(given, length);
    return given == wanted ? wanted + MAPPED_MARGIN : NULL;
}

Allocation *device_memory_allocate_mapped(DeviceMemory *memory, const char *name, uint64_t size,
                                          GError **error)
{
    const bool fits = size <= memory->spare_bytes;
    return place(memory, name, size, fits ? map_at(memory->next_address, size) : NULL, error);
}

Allocation *device_memory_borrow(DeviceMemory *memory, const char *name, void *bytes, uint64_t size)
{
    const uint64_t address = (uintptr_t)bytes;
    if (device_memory_locate(memory, address) ||
        count_up_to(memory, address) != count_up_to(memory, address + size - 1))
        return NULL;
    return insert(memory, (Allocation){g_strdup(name), address, size, bytes, .borrowed = true});
}

uint64_t device_memory_seek(DeviceMemory *memory, uint64_t address)
{
    const uint64_t before = memory->next_address;
    memory->next_address = address;
    return before;
}

void device_memory_release(DeviceMemory *memory, Allocation *allocation)
{
    memory->spare_bytes += allocation->borrowed || allocation->fill ? 0 : allocation->size;
    g_ptr_array_remove_index(memory->allocations, count_up_to(memory, allocation->address) - 1);
}

const GPtrArray *device_memory_allocations(const DeviceMemory *memory)
{
    return memory->allocations;
}

Allocation *device_memory_heap(DeviceMemory *memory)
{
    if (!memory->heap)
        memory->heap = device_memory_allocate(memory, "the malloc heap",
                                              memory->heap_bytes ?: HEAP_BYTES, NULL);
    return memory->heap;
}

bool device_memory_has_heap(const DeviceMemory *memory)
{
    return memory->heap;
}

void device_memory_reset_heap(DeviceMemory *memory, uint64_t bytes)
{
    if (memory->heap)
        device_memory_release(memory, g_steal_pointer(&memory->heap));
    memory->heap_bytes = MAX(bytes, LEAST_HEAP_BYTES);
}

Allocation *device_memory_locate(const DeviceMemory *memory, uint64_t address)
{
    const unsigned count = count_up_to(memory, address);
    Allocation *below = count ? memory->allocations->pdata[count - 1] : NULL;
    return below && address - below->address < below->size ? below : NULL;
}

Allocation *device_memory_find(const DeviceMemory *memory, uint64_t address)
{
    return filled(device_memory_locate(memory, address));
}

Allocation *device_memory_nearest(const DeviceMemory *memory, uint64_t address)
{
    const unsigned count = count_up_to(memory, address);
    Allocation *below = count ? memory->allocations->pdata[count - 1] : NULL;
    Allocation *above = count < memory->allocations->len ? memory->allocations->pdata[count] : NULL;
    if (!below || !above)
        return filled(below ? below : above);
    const uint64_t end = below->address + below->size;
    return filled(address < end || address - end <= above->address - address ? below : above);
}

static bool is_zero(const uint8_t *bytes, size_t size)
{
    return !bytes[0] && memcmp(bytes, bytes + 1, size - 1) == 0;
}

static Saved save(Allocation *allocation)
{
    Saved saved = {allocation, .unfilled = allocation->fill && !allocation->filled,
                   .copied = g_new0(bool, allocation->size / PIECE_BYTES + 1)};
    for (uint64_t at = 0; !saved.unfilled && at < allocation->size; at += PIECE_BYTES) {
        const size_t size = MIN(allocation->size - at, PIECE_BYTES);
        if (is_zero(allocation->bytes + at, size))
            continue;
        if (!saved.bytes)
            saved.bytes = pages_new(allocation->size);
        memcpy(saved.bytes + at, allocation->bytes + at, size);
        saved.copied[at / PIECE_BYTES] = true;
    }
    return saved;
}

MemorySnapshot *device_memory_snapshot(const DeviceMemory *memory)
{
    const unsigned count = memory->allocations->len;
    MemorySnapshot *snapshot = g_malloc(sizeof *snapshot + count * sizeof(Saved));
    snapshot->count = count;
    for (unsigned i = 0; i < count; i++)
        snapshot->saved[i] = save(memory->allocations->pdata[i]);
    return snapshot;
}

static void put_back(const Saved *saved)
{
    const Allocation *allocation = saved->allocation;
    if (saved->unfilled && !allocation->filled)
        return;
    for (uint64_t at = 0; at < allocation->size; at += PIECE_BYTES) {
        const size_t size = MIN(allocation->size - at, PIECE_BYTES);
        if (saved->bytes && saved->copied[at / PIECE_BYTES])
            memcpy(allocation->bytes + at, saved->bytes + at, size);
        else if (!is_zero(allocation->bytes + at, size))
            memset(allocation->bytes + at, 0, size);
    }
    if (saved->unfilled)
        allocation->fill(allocation->recipe, allocation->bytes, 0, allocation->size);
}

void device_memory_restore(DeviceMemory *memory, MemorySnapshot *snapshot)
{
    if (memory->heap) /* it may be younger than the snapshot */
        put_back(&(Saved){.allocation = memory->heap});
    for (unsigned i = 0; i < snapshot->count; i++)
        put_back(&snapshot->saved[i]);
    memory_snapshot_free(snapshot);
}

void memory_snapshot_free(MemorySnapshot *snapshot)
{
    for (Saved *saved = snapshot->saved; saved < snapshot->saved + snapshot->count; saved++) {
        pages_free(saved->bytes, saved->allocation->size);
        g_free(saved->copied);
    }
    g_free(snapshot);
}
