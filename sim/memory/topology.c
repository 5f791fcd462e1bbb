#include "sim/memory/topology.h"

void topology_init(Topology *topology, const Arch *arch)
{
    const ArchList *sizes = &arch->sm_groups;
    topology->group_of = g_new(uint16_t, arch->sm_count);
    topology->group_count = 0;
    for (uint32_t sm = 0; sm < arch->sm_count; topology->group_count++) {
        const uint32_t size =
            sizes->count ? sizes->items[topology->group_count % sizes->count] : arch->sm_count;
        for (uint32_t i = 0; i < size && sm < arch->sm_count; i++)
            topology->group_of[sm++] = topology->group_count;
    }
}

void topology_destroy(Topology *topology)
{
    g_free(topology->group_of);
}

SmRange topology_cluster_room(const Topology *topology, const Arch *arch, uint32_t group,
                              uint64_t size)
{
    const ArchList *usable = &arch->sm_cluster_sms;
    SmRange room = {0};
    for (uint32_t sm = 0; sm < arch->sm_count; sm++) {
        room.first += topology->group_of[sm] < group;
        room.count += topology->group_of[sm] == group;
    }
    if (size > 2 && usable->count)
        room.count = MIN(room.count, usable->items[group % usable->count]);
    return room;
}
