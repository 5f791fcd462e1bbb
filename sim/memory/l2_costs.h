/* What requests cost L2's slices, the fabric between its partitions and the groups' links. The
 * timed L2 queues for these, and the faster modes add them up. */
#pragma once

#include "arch/arch.h"
#include "sim/memory/request.h"

/* In cycles of the clock that l2_costs was given. */
typedef struct {
    double slice_cycle; /* the least that any request holds a slice */
    double sector;      /* through a slice */
    double sector_in;   /* from the SMs into a slice */
    double least_write, fill;
    double atomic, float_atomic;
    double fabric_sector, fabric_mask;
    double group_sector, group_request;
} L2Costs;

L2Costs l2_costs(const Arch *arch, double clock_hz);

/* The same in whole ticks, so that queues add them up exactly. */
L2Costs l2_costs_in_whole_ticks(const Arch *arch, double clock_hz);

static inline double l2_read_cycles(const L2Costs *costs, unsigned sectors)
{
    return MAX(sectors * costs->sector, costs->slice_cycle);
}

static inline double l2_write_cycles(const L2Costs *costs, unsigned sectors)
{
    return MAX(sectors * costs->sector, costs->least_write);
}

/* `turns` is as in AtomicPackets. */
static inline double l2_atomic_cycles(const L2Costs *costs, double turns)
{
    return turns * costs->atomic;
}

/* Of all the fabric into one partition. Each partial write carries a mask of its bytes. */
static inline double l2_fabric_cycles(const L2Costs *costs, double sectors, double masks)
{
    return sectors * costs->fabric_sector + masks * costs->fabric_mask;
}

/* Private partitions see each other's writes only through memory, so a launch ends by writing them
 * back. */
static inline bool l2_is_written_back(const Arch *arch)
{
    return arch->l2_private && arch->l2_partitions > 1;
}

/* What that takes after a launch that wrote so many distinct bytes, spread evenly. */
double l2_write_back_seconds(const Arch *arch, double written);

/* The share of the lines whose home is not the partition of the SM that asks. */
double l2_far_share(const Arch *arch);

/* The mean time to the slowest of `lines` reads on an idle GPU, where these shares of the reads
 * miss L2 and the last-level cache. */
double l2_mean_latency(const Arch *arch, double l2_misses, double llc_misses, double lines);
