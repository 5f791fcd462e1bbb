/* Executes code a warp at a time, in whatever order the caller chooses. A batch is what one call of
 * warp_run or warp_step executes; it fills one Trace. An ordered instruction is one whose result
 * depends on time or on other warps (TRAIT_ORDERED). */
#pragma once

#include "isa/exec/trace.h"
#include "isa/launch.h"

/* What one host thread needs to execute a launch. Any of a launch's executors may run any block. */
typedef struct Executor Executor;

/* The registers, shared memory and barriers of one resident block; reused for block after block. */
typedef struct Block Block;

/* One SM's writes to global memory, held back so that SMs can run side by side with a result that
 * does not depend on their order. Blocks that share a log see each other's writes at once. */
typedef struct WriteLog WriteLog;

typedef enum { VECTORS_BEST, VECTORS_AVX512, VECTORS_AVX2, VECTORS_PORTABLE } VectorPath;

typedef struct {
    VectorPath vectors;
    uint32_t sm_count, warps_per_sm; /* what %nsmid and %nwarpid read */
    double cycles_per_ns;            /* for %globaltimer */
    bool check;                      /* fault on races, and on data that is not there yet */
    uint64_t max_instructions;       /* warp instructions that one executor may run; 0: any */
    const int *interrupted;          /* read atomically: execution stops when it is set */
    uint64_t patience; /* instructions that a warp may average while no block ends; 0: any */
} ExecOptions;

typedef struct {
    uint64_t index; /* x + grid.x * (y + grid.y * z) */
    uint32_t sm;
    WriteLog *log;       /* NULL writes straight to memory */
    Block *const *peers; /* the cluster's blocks by rank (copied), or NULL without clusters */
} BlockPlace;

Executor *executor_new(const Launch *launch, const ExecOptions *options);
void executor_free(Executor *executor);
GError *executor_take_error(Executor *executor);
uint64_t executor_instructions(const Executor *executor);

/* The path that is taken for the one wanted: one that the host lacks gives way to the next, which
 * has the same results. */
VectorPath usable_vector_path(VectorPath wanted);

/* Why an executor that has run so many instructions must stop, or NULL. Free it. */
char *exec_stop_cause(const ExecOptions *options, uint64_t instructions);

/* How much an ordered instruction in a loop suggests that the warp is waiting for another. */
enum { POLL_WEIGHT = 32 };
unsigned spin_weight_of(const Inst *inst);

/* The block may outlive the executor. */
Block *block_new(Executor *executor);
void block_free(Block *block);
void block_start(Executor *executor, Block *block, const BlockPlace *place);

/* Runs ahead, whole runs at a time, stopping before any ordered instruction. */
void warp_run(Executor *executor, Block *block, unsigned warp, Trace *trace);

/* Executes the one ordered instruction that the warp stopped at, at cycle `clock`. */
void warp_step(Executor *executor, Block *block, unsigned warp, uint64_t clock, Trace *trace);

/* warp_run, and in the same batch the warp_step that it may call for, where no ordered instruction
 * reads the clock. Returns whether it took that step. */
bool warp_run_through(Executor *executor, Block *block, unsigned warp, Trace *trace);

/* The warps, as a mask, that were blocked and may now go on. Any warp_step, warp_leave or
 * block_complete in the block's cluster can add to them. */
uint32_t block_take_woken(Block *block);

/* Follows STOP_EXITED, at the time when the exit issues: barriers stop waiting for the warp. */
void warp_leave(Block *block, unsigned warp);

/* Signals the mbarrier of a TraceAsync that one of the block's warps started. */
void block_complete(Block *block, uint32_t ticket);

/* Says where each warp is, after the kernel's name and `cause`. */
GError *block_explain_stop(const Block *block, const char *cause);

/* Says who waits for what, when no warp of the block can go on. */
GError *block_explain_deadlock(const Block *block);

/* Moves what the block has printed to the end of `output`. */
void block_take_output(Block *block, GString *output);

/* Whether all its warps have left, and it has nothing more to give: any SM may start it anew. */
bool block_is_spent(const Block *block);

/* What a warp does at a barrier of any kind, for the trace writer. */
typedef enum {
    SYNC_SIGNALS,      /* arrives in the barrier's current phase */
    SYNC_ENDS,         /* arrives, and completes the phase */
    SYNC_ENDS_FOR_ALL, /* likewise, where it would have waited for warps that have left */
    SYNC_WAITS,        /* some of the warp's lanes wait for the current phase */
    SYNC_NEEDS,        /* depends on every arrival of the current phase */
    SYNC_PASSES,       /* does not wait, as the last phase is complete */
} SyncEvent;

typedef struct {
    uint8_t event;
    uint8_t rank, kind; /* with `object`, these tell barriers apart */
    uint32_t object;
} SyncNote;

/* From now on, appends a SyncNote to `notes` for whatever happens at the block's barriers. */
void block_keep_notes(Block *block, GArray *notes);

WriteLog *write_log_new(DeviceMemory *memory);
void write_log_free(WriteLog *log);

/* Applies the stores and atomics in their order, and hands atomics' results to their warps. */
void write_log_commit(WriteLog *log);

/* Runs chosen clusters (without clusters, blocks) alone, with no timing, and shows each batch to a
 * watcher, who returns false to stop. Warps take turns batch by batch. A 64-lane wavefront is
 * shown as two warps. */
typedef struct Runner Runner;
typedef bool Watcher(void *context, unsigned rank, unsigned warp, const Trace *trace);

Runner *runner_new(const Launch *launch, const ExecOptions *options);
void runner_free(Runner *runner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Runner, runner_free)

/* False if it was stopped, or after a fault, which alone sets `error`. */
bool runner_watch(Runner *runner, uint64_t cluster, Watcher *watcher, void *context,
                  GError **error);

/* Runs a whole launch with no timing. `resident_blocks` may wait for each other. */
bool launch_execute(const Launch *launch, const ExecOptions *options, uint32_t resident_blocks,
                    GString *output, GError **error);
