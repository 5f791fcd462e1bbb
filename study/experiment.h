/* One workload on one GPU, from their names to a result. */
#pragma once

#include "report/subject.h"
#include "sim/sim.h"
#include "workloads/compile/prepare.h"
#include "workloads/read/load.h"

typedef struct {
    const char *workload;
    const char *arch;
    const char *const *settings;   /* KEY=VALUE texts ending in NULL, or NULL */
    const char *const *parameters; /* NAME=VALUE likewise */
    bool ignore_unknown;           /* parameters that the workload lacks */
    const char *text;              /* see WorkloadOptions */
    const char *source;            /* likewise */
    bool trusts_ptx;               /* likewise */
    CodeChoice code;               /* if known already: CODE_PTX spares compiling for AMD */
} ExperimentSpec;

typedef struct {
    char *arch_name; /* as given */
    Arch *arch;
    Workload *workload;
    char *workload_name; /* with the next two, to load it again for the other kind of code */
    GStrv parameters;
    WorkloadOptions options;
    Subject subject;
    bool advises;          /* whether experiment_run inspects the launches and tries changes */
    Prepared *prepared;    /* NULL until experiment_prepare */
    bool repeats;          /* it may run again after experiment_change_settings */
    MemorySnapshot *start; /* of the prepared memory, if it repeats */
    SimResult *result;     /* NULL until experiment_run */
} Experiment;

Experiment *experiment_load(const ExperimentSpec *spec, GError **error);
void experiment_free(Experiment *experiment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Experiment, experiment_free)

/* AMD's machine code and its projection are compiled apart, so this may load the workload again.
 * experiment_prepare calls it. */
bool experiment_choose_code(Experiment *experiment, CodeChoice code, GError **error);

/* Starts again from the buffers' first contents, and drops any result. */
bool experiment_prepare(Experiment *experiment, CodeChoice code, GError **error);

/* Prepares first, unless that has been done since the last run. */
bool experiment_run(Experiment *experiment, const SimOptions *options, GError **error);

/* Drops any result and takes other settings of the same GPU, but keeps the compiled code and the
 * buffers' first contents. False, with nothing changed, if the settings are bad or need other code.
 */
bool experiment_change_settings(Experiment *experiment, const char *const *settings);

/* Adds to the subject's failures those of the workload's requirements, and of these, that the
 * result does not meet. Before a run, it only refuses those that are malformed. */
bool experiment_check_requirements(Experiment *experiment, const char *const *more, GError **error);

/* Refuses an output that would replace any file that the experiment reads. `path` may be NULL. */
bool experiment_check_output(const Experiment *experiment, const char *path, GError **error);

/* Whether a run in this mode computes every output. */
bool mode_computes_outputs(Mode mode);

DecodeTarget decode_target_of(const Arch *arch);

/* Names to numbers. */
json_t *workload_parameters_json(const Workload *workload);
