#include "sim/modes/detailed.h"

#include "sim/engine/collect.h"
#include "sim/engine/totals.h"
#include "sim/metrics/summary.h"
#include "sim/modes/survey/survey.h"

enum { WINDOWS_BETWEEN_REPORTS = 16 };

/* The blocks of a wave end together, so counting them alone would leave a bar still for long. */
static double share_done(const Engine *engine, double slots)
{
    const double blocks = (double)dim3_volume(engine->plan->launch->grid);
    const double issued = slots > 0 ? (double)engine_issued_slots(engine) / slots : 0;
    return MAX((double)engine_finished_blocks(engine) / blocks, MIN(issued, 0.99));
}

bool simulate_detailed(Simulator *simulator, LaunchResult *result, GError **error)
{
    const Launch *launch = result->launch;
    g_autoptr(SmProgram) program = sm_program_new(simulator->arch, launch->code);
    SmPlan plan = simulator_plan(simulator, result, program);
    plan_running_ahead(&plan);
    const ExecOptions options = simulator_exec_options(simulator, plan.clock_hz);
    g_autoptr(Engine) engine =
        engine_new(&plan, &simulator->topology, simulator_l2(simulator), &options,
                   options.check ? 1 : simulator->options.threads, error);
    if (!engine)
        return false;
    const double slots =
        simulator->options.progress && !launch->source ? forecast_slots(simulator, &plan) : 0;
    HostTimes *times = engine->times = simulator->options.times;
    const double start_s = host_seconds(times);
    bool done = false;
    for (uint64_t windows = 1; !done; windows++) {
        if (!engine_step(engine, &done, error))
            return false;
        launch_idle_if_stalled(launch);
        if (windows % WINDOWS_BETWEEN_REPORTS == 0 &&
            !simulator_report(simulator, launch, share_done(engine, slots), error))
            return false;
    }
    const Cycle end = l2_finish(engine->l2, engine_cycles(engine));
    if (times)
        times->all_s += host_seconds(times) - start_s;
    Tally tally;
    result->output = g_strdup(engine->output->str);
    result->profile = g_new(InstProfile, launch->code->insts->len);
    engine_totals(engine, &tally, result->profile);
    engine_collect(engine, result->inspection);
    summarise(simulator->arch, &tally, end, plan.clock_hz, result);
    return true;
}
