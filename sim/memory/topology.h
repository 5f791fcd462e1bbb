/* Where the SMs sit: in groups (GPCs, or AMD's dies), each attached to one partition of L2. */
#pragma once

#include "arch/arch.h"

typedef struct {
    uint32_t group_count;
    uint16_t *group_of; /* for each SM; a group's SMs are consecutive */
} Topology;

void topology_init(Topology *topology, const Arch *arch);
void topology_destroy(Topology *topology);

/* The SMs of a group that can join clusters of `size` blocks. They are its first. */
typedef struct {
    uint32_t first, count;
} SmRange;

SmRange topology_cluster_room(const Topology *topology, const Arch *arch, uint32_t group,
                              uint64_t size);
