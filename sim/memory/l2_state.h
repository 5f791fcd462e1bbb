/* L2's state, which only its own files see. */
#pragma once

#include "sim/memory/cache.h"
#include "sim/memory/dram.h"
#include "sim/memory/host_link.h"
#include "sim/memory/l2.h"
#include "sim/memory/l2_costs.h"
#include "sim/memory/mapping.h"
#include "sim/memory/recent.h"
#include "sim/memory/timetable.h"

enum { MERGE_ENTRIES = 2048, READER_BITS = 28, WRITTEN_BITS = 5 };

typedef struct {
    uint32_t filled; /* the cycle when `filling` is here, counted round and round over launches */
    uint32_t valid : 4, dirty : 4, filling : 4;
    uint32_t written : 20; /* for each sector that is not yet valid, five bits count its bytes */
} Line;

/* The latest floating-point atomic of a slice. Its sum is not ready for the next one at once. */
typedef struct {
    uint32_t line, sectors;
    Tick ready;
} Sum;

typedef struct {
    Tick free, port_free;
    Sum sum;
    uint32_t oldest; /* of its waiting writes */
} Slice;

/* A link of the fabric. */
typedef struct {
    Timetable timetable;
    Tick writes_free;
} Link;

typedef struct {
    Cache cache;
    Line *lines;
    Slice *slices;
    Tick *waiting; /* for each slice, a ring: when its writes that were set aside are done */
    Link *fabric;  /* the links into it */
    Recent partial, dirty;
} Partition;

/* A read that is on its way to a group. */
typedef struct {
    uint32_t line;
    uint32_t sectors : 4,
        readers : READER_BITS; /* the second has a bit for each of the group's SMs */
    Tick leaves;               /* its slice */
} Flight;

typedef struct {
    Tick link_free, requests_free;
    Flight flights[MERGE_ENTRIES];
} Group;

/* Where an SM sits. */
typedef struct {
    Group *group;
    Partition *near;
    Tick nearest; /* its least round trip */
} Sender;

/* L2Costs as the queues take them. The arrays are by the number of sectors. */
typedef struct {
    Tick read[LINE_SECTORS + 1], write[LINE_SECTORS + 1];
    Tick joined_write[LINE_SECTORS + 1]; /* what it adds to an earlier one */
    Tick slice_cycle, sector_in, fill;
    Tick fabric_sector;
    Tick group_sector[LINE_SECTORS + 1], group_request;
    Tick later_sectors[LINE_SECTORS + 1]; /* how long after the first they come */
    Tick merge_window;
} L2Ticks;

struct L2 {
    const Arch *arch;
    const Topology *topology;
    Tally *tally;
    Mapping mapping;
    Dram *dram;
    HostLink host;
    Partition *partitions;
    Partition *coherent_end; /* those before it lose their copies of what is written */
    Group *groups;
    Sender *senders;
    uint32_t slices, links; /* in each partition */
    uint32_t *link_of;      /* each slice */
    unsigned far_age;       /* in ways */
    Cycle epoch, horizon;   /* the launch's start, and the latest fill, since the first began */

    Tick nearest, spread, far_latency;
    L2Costs costs;
    L2Ticks ticks;
};

/* The partition whose channels hold the line. */
static inline Partition *home_partition(const L2 *l2, Partition *near, uint32_t line)
{
    if (l2->arch->l2_private)
        return near;
    return &l2->partitions[home_of(&l2->mapping, line).home];
}

/* Drops another partition's copy of the sectors; false if it had none. */
static inline bool drop_copy(Partition *other, uint32_t set, uint32_t line, unsigned sectors)
{
    const uint32_t place = cache_find_in(&other->cache, set, line);
    if (place == CACHE_ABSENT)
        return false;
    Line *copy = &other->lines[place];
    unsigned counts = 0;
    for (unsigned i = 0; i < LINE_SECTORS; i++)
        counts |= (sectors >> i & 1) * (SECTOR_BYTES - 1) << WRITTEN_BITS * i;
    const bool had = copy->valid & sectors || copy->written & counts;
    copy->valid &= ~sectors;
    copy->written &= ~counts;
    return had;
}
