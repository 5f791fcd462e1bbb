#include "sim/memory/l2_costs.h"

#include <math.h>

L2Costs l2_costs(const Arch *arch, double clock_hz)
{
    const double own_cycle = clock_hz / arch->l2_clock;
    const double fabric_sector = SECTOR_BYTES * clock_hz / arch->l2_fabric_bandwidth;
    return (L2Costs){
        .slice_cycle = own_cycle,
        .sector = own_cycle * SECTOR_BYTES / (double)arch->l2_slice_width,
        .sector_in = own_cycle * SECTOR_BYTES / arch->l2_write_width,
        .least_write = own_cycle * arch->l2_write_cycles,
        .fill = own_cycle * arch->l2_fill_cycles,
        .atomic = own_cycle * arch->l2_atomic_cycles,
        .float_atomic = own_cycle * arch->l2_float_atomic_cycles,
        .fabric_sector = fabric_sector,
        .fabric_mask = arch->l2_fabric_mask * fabric_sector,
        .group_sector = SECTOR_BYTES / arch->link_group_width,
        .group_request = 1 / arch->link_group_requests,
    };
}

L2Costs l2_costs_in_whole_ticks(const Arch *arch, double clock_hz)
{
    L2Costs costs = l2_costs(arch, clock_hz);
    double *const rounded[] = {&costs.slice_cycle,   &costs.sector,       &costs.least_write,
                               &costs.fill,          &costs.atomic,       &costs.float_atomic,
                               &costs.fabric_sector, &costs.group_sector, &costs.sector_in};
    for (unsigned i = 0; i < G_N_ELEMENTS(rounded); i++)
        *rounded[i] = (double)to_ticks(*rounded[i]) / TICKS_PER_CYCLE;
    costs.fabric_mask =
        floor(arch->l2_fabric_mask * costs.fabric_sector * TICKS_PER_CYCLE) / TICKS_PER_CYCLE;
    return costs;
}

double l2_write_back_seconds(const Arch *arch, double written)
{
    const double dirty = MIN(written, arch->l2_dirty_lines * (double)arch->l2_size);
    const double rate =
        arch->llc_size ? arch->llc_bandwidth : arch->dram_bandwidth * arch->dram_efficiency;
    return l2_is_written_back(arch) ? dirty / rate : 0;
}

double l2_far_share(const Arch *arch)
{
    return arch->l2_private ? 0 : 1 - 1.0 / arch->l2_partitions;
}

static double any_of(double lines, double chance)
{
    return 1 - pow(1 - MIN(chance, 1), lines);
}

double l2_mean_latency(const Arch *arch, double l2_misses, double llc_misses, double lines)
{
    return arch->l2_latency + arch->link_spread / 2.0 +
           arch->l2_spread * (lines / (lines + 1) - 0.5) +
           any_of(lines, l2_misses * l2_far_share(arch)) * arch->l2_far_latency +
           any_of(lines, l2_misses) * arch->llc_latency +
           any_of(lines, llc_misses) * arch->dram_latency;
}
