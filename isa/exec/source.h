/* Where warps' traces come from: the executor, unless a launch or its code names another source.
 * Each function means what its namesake in exec.h does; another source may put its own things
 * behind Executor and Block. */
#pragma once

#include "isa/exec/exec.h"

struct WarpSource {
    Executor *(*executor_new)(const Launch *launch, const ExecOptions *options);
    void (*executor_free)(Executor *executor);
    GError *(*take_error)(Executor *executor);
    Block *(*block_new)(Executor *executor);
    void (*block_free)(Block *block);
    void (*block_start)(Executor *executor, Block *block, const BlockPlace *place);
    void (*run)(Executor *executor, Block *block, unsigned warp, Trace *trace);
    void (*step)(Executor *executor, Block *block, unsigned warp, uint64_t clock, Trace *trace);
    uint32_t (*take_woken)(Block *block);
    void (*leave)(Block *block, unsigned warp);
    void (*complete)(Block *block, uint32_t ticket);
    GError *(*explain_deadlock)(const Block *block);
    void (*take_output)(Block *block, GString *output); /* the last call for a block */
    uint64_t (*instructions)(const Executor *executor); /* run so far; only a Runner asks */

    /* These two may be NULL. */
    bool (*is_spent)(const Block *block);
    bool (*run_through)(Executor *executor, Block *block, unsigned warp, Trace *trace);

    /* For stuck.h, from code that has an executor of its own. */
    bool (*is_stuck)(const ExecOptions *options, Block *block, uint64_t budget);
    GError *(*explain_stop)(const Block *block, const char *cause);
};

static inline const WarpSource *launch_source(const Launch *launch)
{
    static const WarpSource execution = {executor_new,
                                         executor_free,
                                         executor_take_error,
                                         block_new,
                                         block_free,
                                         block_start,
                                         warp_run,
                                         warp_step,
                                         block_take_woken,
                                         warp_leave,
                                         block_complete,
                                         block_explain_deadlock,
                                         block_take_output,
                                         executor_instructions,
                                         .is_spent = block_is_spent,
                                         .run_through = warp_run_through,
                                         .explain_stop = block_explain_stop};
    return launch->source ?: launch->code->source ?: &execution;
}
