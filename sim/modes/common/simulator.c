#include "sim/modes/common/simulator.h"

#include "base/error.h"
#include "sim/metrics/summary.h"

enum { INSTRUCTION_BYTES = 16 };

L2 *simulator_l2(Simulator *simulator)
{
    if (!simulator->l2)
        simulator->l2 = l2_new(simulator->arch, &simulator->topology);
    return simulator->l2;
}

ExecOptions simulator_exec_options(const Simulator *simulator, double clock_hz)
{
    const Arch *arch = simulator->arch;
    return (ExecOptions){.vectors = simulator->options.vectors,
                         .sm_count = arch->sm_count,
                         .warps_per_sm = arch->sm_max_warps * arch->isa_wave_lanes / WARP_LANES,
                         .cycles_per_ns = clock_hz / 1e9,
                         .check = simulator->options.check,
                         .max_instructions = simulator->options.max_instructions,
                         .patience = simulator->options.patience,
                         .interrupted = simulator->options.interrupted};
}

ExecOptions skeleton_options(const Simulator *simulator, const SmPlan *plan)
{
    ExecOptions options = simulator_exec_options(simulator, plan->clock_hz);
    options.check = false;
    return options;
}

uint64_t lone_local_base(const SmPlan *plan, size_t warp)
{
    const uint64_t frame = code_function(plan->launch->code, 0)->frame_bytes;
    return LOCAL_MEMORY + warp * (frame / 4 + 1) * LINE_BYTES;
}

static Fetching fetching_of(const Simulator *simulator, const Launch *launch)
{
    const Arch *arch = simulator->arch;
    const double sharing =
        (double)sooner(dim3_volume(launch->grid), arch->sm_count) / simulator->topology.group_count;
    return (Fetching){
        arch->fetch_near_size / INSTRUCTION_BYTES, arch->fetch_size / INSTRUCTION_BYTES,
        arch->fetch_group_size / INSTRUCTION_BYTES, to_ticks(sharing * arch->fetch_group_cycles)};
}

SmPlan simulator_plan(const Simulator *simulator, const LaunchResult *result,
                      const SmProgram *program)
{
    const Arch *arch = simulator->arch;
    const Occupancy *occupancy = &result->occupancy;
    return (SmPlan){
        .arch = arch,
        .launch = result->launch,
        .source = launch_source(result->launch),
        .program = program,
        .policy = warp_policy(arch->sm_scheduler),
        .issue_by_turns = issue_loop_for(arch, simulator->options.vectors),
        .occupancy = *occupancy,
        .clock_hz = starting_clock(arch, program->uses_tensor_cores),
        .fetching = fetching_of(simulator, result->launch),
        .warp_slots = occupancy->blocks_per_sm * occupancy->warps_per_block,
        .block_slots = occupancy->blocks_per_sm,
        .records = result->inspection != NULL,
    };
}

bool simulator_report(const Simulator *simulator, const Launch *launch, double done, GError **error)
{
    const SimOptions *options = &simulator->options;
    return !options->progress || options->progress(options->context, launch, done) ||
           fail_fault(error, "%s: stopped at %.0f%%", launch->name, 100 * done);
}

bool simulator_execute(const Simulator *simulator, LaunchResult *result, GError **error)
{
    const ExecOptions options = simulator_exec_options(simulator, simulator->arch->sm_clock);
    GString *output = g_string_new(NULL);
    const bool done =
        launch_execute(result->launch, &options,
                       result->occupancy.blocks_per_sm * simulator->arch->sm_count, output, error);
    result->output = g_string_free(output, false);
    return done;
}
