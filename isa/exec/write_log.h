/* The inside of exec.h's WriteLog. It knows memory by its host addresses. */
#pragma once

#include "isa/exec/write.h"

enum { LOG_LINE_BYTES = 128, LOG_FILTER_BITS = 4096 };

struct WriteLog {
    uintptr_t low, high; /* bound all that is written */
    uint8_t *entries;
    size_t used, capacity;
    uint64_t filter[LOG_FILTER_BITS / 64]; /* a bit for each line written, by hash */

    /* Lines as they will be, built only once a load needs them: from the entries up to `replayed`.
     */
    GHashTable *lines;
    size_t replayed;

    DeviceMemory *memory;
    GArray *heap_calls;
};

/* Copies the write. Its `results` must last until the commit. */
void write_log_append(WriteLog *log, const Write *write);

/* Room for `bytes` that are to be stored at `host`, good until the log next grows. */
uint8_t *write_log_reserve(WriteLog *log, uint8_t *host, uint32_t bytes);

bool write_log_overlaps(const WriteLog *log, uintptr_t low, uintptr_t high);

/* Whether the bytes lie between the lowest and the highest that the log, which may be NULL, writes.
 */
ALWAYS_INLINE bool write_log_spans(const WriteLog *log, const uint8_t *begin, const uint8_t *end)
{
    return log && (uintptr_t)begin < log->high && (uintptr_t)end > log->low;
}

/* False if it surely leaves them as they are. */
ALWAYS_INLINE bool write_log_may_change(const WriteLog *log, const uint8_t *begin,
                                        const uint8_t *end)
{
    return write_log_spans(log, begin, end) &&
           write_log_overlaps(log, (uintptr_t)begin, (uintptr_t)end);
}

/* Reads memory as it will be after the log. */
void write_log_read(WriteLog *log, const uint8_t *host, uint8_t *data, size_t bytes);

/* Whether a commit would leave memory any different. */
bool write_log_changes(WriteLog *log);

/* One thread's malloc or free. */
typedef struct {
    Service service;
    uint64_t argument;
    Warp *warp;
    unsigned lane;
    OperandRef result[2];
} HeapCall;

void write_log_append_heap_call(WriteLog *log, const HeapCall *call);
void heap_call_apply(DeviceMemory *memory, const HeapCall *call);
