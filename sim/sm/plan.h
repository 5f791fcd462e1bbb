/* What an SM is given from outside: the launch's plan, and a host thread's scratch space. */
#pragma once

#include "isa/exec/source.h"
#include "sim/common/pool.h"
#include "sim/metrics/tally.h"
#include "sim/program/coalesce.h"
#include "sim/sm/arrivals.h"
#include "sim/sm/scheduler.h"

typedef struct Sm Sm;

/* Issues on several SMs until one of them has to pause, and returns that one. */
typedef Sm *IssueLoop(Sm *const *sms, unsigned count);
IssueLoop *issue_loop_for(const Arch *arch, VectorPath wanted);

enum { LINE_INSTRUCTIONS = 8 };

/* The caches of code, from a scheduler's own to that of a group of SMs, which holds constants too.
 */
typedef struct {
    uint32_t near_instructions, sm_instructions, group_instructions;
    Tick group_time; /* between two lines for one SM, while all that have blocks want some */
} Fetching;

/* What all SMs of a launch share, and none changes. */
typedef struct {
    const Arch *arch;
    const Launch *launch;
    const WarpSource *source;
    const SmProgram *program;
    const WarpPolicy *policy;
    IssueLoop *issue_by_turns;
    Occupancy occupancy;
    double clock_hz;
    Fetching fetching;

    uint32_t warp_slots, block_slots; /* on an SM */
    bool records;                     /* see sim/sm/record.h */
    bool is_unordered;                /* no warp ever waits for another, or for its time to come */
    bool blocks_run_ahead;            /* across their barriers, which spares the host's cache */
    uint32_t most_clusters;           /* for a sample of the SMs; 0 for all */

} SmPlan;

/* Sums over an issue group's issues: the stalls that any may have. */
typedef struct {
    uint64_t waited;    /* for its scoreboards */
    uint64_t held;      /* from then on */
    uint64_t throttled; /* by its gate, which is part of `held` */
    uint64_t delayed;   /* by the register file */
} GroupWaits;

/* A host thread's executor, scratch space and sums, which it lends to the SM that it advances. */
typedef struct {
    const WarpSource *source;
    Executor *executor;
    Coalescer coalescer;
    Trace traces[WAVE_WARPS];
    ArrivalSorter sorter;
    Pool pool; /* for what grows in the SMs that it advances */
    Tally tally;
    GroupWaits *group_waits;
    uint64_t (*group_stalls)[STALL_COUNT]; /* all other stalls */
    BankTable *bank_table;
    uint16_t *ranks;         /* see rank_by_age */
    GPtrArray *spare_blocks; /* see hand_back_block */
} SmWorker;

/* Of the executor's warps in a warp slot: two where PTX is projected on to 64 lanes. */
static inline unsigned warps_in_slot(const SmPlan *plan)
{
    return plan->arch->isa_wave_lanes / code_lanes(plan->program->code);
}

/* Sets `is_unordered` and `blocks_run_ahead`. */
void plan_running_ahead(SmPlan *plan);

/* The instruction cache outlives a launch and is not emptied by data, so code that fits is there.
 */
static inline bool is_code_resident(const SmPlan *plan)
{
    return plan->program->instructions < plan->fetching.sm_instructions;
}

/* To bring an instruction into an SM, which has brought `age` others since it last had that one. */
static inline Tick fetch_time(const SmPlan *plan, uint64_t age)
{
    const Arch *arch = plan->arch;
    const bool far = sooner(age, plan->program->instructions) >= plan->fetching.group_instructions;
    const Cycle line = far ? arch->fetch_far_line_cycles : arch->fetch_line_cycles;
    return later(line * TICKS_PER_CYCLE, plan->fetching.group_time) / LINE_INSTRUCTIONS;
}

void sm_worker_init(SmWorker *worker, const SmPlan *plan, const ExecOptions *options);
void sm_worker_destroy(SmWorker *worker);
