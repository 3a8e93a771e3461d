/* Traffic between nodes: from a GPU over PCIe to the NIC beside it, and through the leaf switches. */
#include <math.h>

#include "models/collectives/routes.h"

typedef enum {
    OUTWARD,
    INWARD
} Way;

/* The path between a GPU and the network, in one direction, up to but without the NIC. */
static void load_nic_path(Router *router, int node, int slot, Way way, double share) {
    const Fabric *fabric = router->fabric;
    if (fabric->nics_on_device) {
        return;
    }
    route_load(router, LINK_PCIE_OUT + way, node, slot, 0, share);
    if (fabric->network_staged) {
        route_load(router, LINK_UPLINK_OUT + way, node, fabric->slots[slot].pcie_switch, 0, share);
        route_load(router, LINK_HOST_MEMORY, node, 0, 0, 2 * share);
    }
    if (fabric->network.thread_bytes_per_s > 0) {
        /* A thread at its full rate keeps one core busy, half with sending and half with receiving. */
        double rate = fabric->network.thread_bytes_per_s * fabric->tuning.network_bandwidth;
        route_load(router, LINK_CORES, node, 0, 0, share / 2 / rate);
    }
}

/* Leaves are one for each rail, or one for all of them. */
static int leaf_of_rail(const Fabric *fabric, int rail) {
    return fabric->per_node[LINK_LEAF_OUT] > 1 ? rail : 0;
}

/* NCCL's PXN: data moves over peer links to the receiver's rail before it leaves the node. Otherwise it
 * changes rail at the spine. */
static bool changes_rail_in_node(const Fabric *fabric) {
    return !fabric->network_staged && (fabric->interconnect == INTERCONNECT_NVSWITCH || fabric->mesh);
}

static void used_rails(Router *router, int rails) {
    GroupShape *shape = &router->footprint->shape;
    int nics = (int)lround(rails * router->fabric->nics_per_rail);
    shape->nics = shape->nics == 0 || nics < shape->nics ? nics : shape->nics;
}

static int rail_of(const Fabric *fabric, NodeMembers members, int index) {
    return fabric->slots[member_slot(members, index)].rail;
}

static bool opens_rail(const Fabric *fabric, NodeMembers members, int index) {
    return index == 0 || rail_of(fabric, members, index) != rail_of(fabric, members, index - 1);
}

static int count_rails(const Fabric *fabric, NodeMembers members) {
    int rails = 0;
    for (int i = 0; i < members.count; i++) {
        rails += opens_rail(fabric, members, i);
    }
    return rails;
}

/* The rings are spread evenly over the rails beside the members, and each leaves a leaf once. */
void network_ring(Router *router, NodeMembers members, int group_size, int leaf_members, bool opens_leaf) {
    const Fabric *fabric = router->fabric;
    int rails = count_rails(fabric, members);
    used_rails(router, rails);
    for (int i = 0; i < members.count; i++) {
        load_nic_path(router, members.node, member_slot(members, i), OUTWARD, 1.0 / members.count);
        load_nic_path(router, members.node, member_slot(members, i), INWARD, 1.0 / members.count);
        if (!opens_rail(fabric, members, i)) {
            continue;
        }
        int rail = rail_of(fabric, members, i);
        route_both_ways(router, LINK_NIC_OUT, members.node, rail, 0, 1.0 / rails);
        if (opens_leaf && leaf_members < group_size) {
            route_both_ways(router, LINK_LEAF_OUT, members.node / fabric->nodes_per_leaf,
                            leaf_of_rail(fabric, rail), 0, 1.0 / rails);
        }
    }
}

void network_exchange(Router *router, NodeMembers members, int group_size, int leaf_members) {
    const Fabric *fabric = router->fabric;
    int rails = count_rails(fabric, members);
    used_rails(router, rails);
    double off_node = (double)(group_size - members.count) / group_size;
    double off_leaf = (double)(group_size - leaf_members) / group_size;
    if (fabric->per_node[LINK_LEAF_OUT] > 1 && !changes_rail_in_node(fabric)) {
        off_leaf += (off_node - off_leaf) * (rails - 1) / rails;
    }
    for (int i = 0; i < members.count; i++) {
        int rail = rail_of(fabric, members, i);
        load_nic_path(router, members.node, member_slot(members, i), OUTWARD, off_node);
        load_nic_path(router, members.node, member_slot(members, i), INWARD, off_node);
        route_both_ways(router, LINK_NIC_OUT, members.node, rail, 0, off_node);
        route_both_ways(router, LINK_LEAF_OUT, members.node / fabric->nodes_per_leaf,
                        leaf_of_rail(fabric, rail), 0, off_leaf);
    }
}

void network_send(Router *router, int from_gpu, int to_gpu) {
    const Fabric *fabric = router->fabric;
    int nodes[] = {from_gpu / fabric->gpus_per_node, to_gpu / fabric->gpus_per_node};
    int slots[] = {from_gpu % fabric->gpus_per_node, to_gpu % fabric->gpus_per_node};
    int rails[] = {fabric->slots[slots[OUTWARD]].rail, fabric->slots[slots[INWARD]].rail};
    if (rails[OUTWARD] != rails[INWARD] && changes_rail_in_node(fabric)) {
        node_send(router, nodes[OUTWARD], slots[OUTWARD], slots[INWARD], 1);
        slots[OUTWARD] = slots[INWARD];
        rails[OUTWARD] = rails[INWARD];
    }
    bool same_leaf = nodes[OUTWARD] / fabric->nodes_per_leaf == nodes[INWARD] / fabric->nodes_per_leaf &&
                     leaf_of_rail(fabric, rails[OUTWARD]) == leaf_of_rail(fabric, rails[INWARD]);
    used_rails(router, 1);
    for (Way way = OUTWARD; way <= INWARD; way++) {
        load_nic_path(router, nodes[way], slots[way], way, 1);
        route_load(router, LINK_NIC_OUT + way, nodes[way], rails[way], 0, 1);
        if (!same_leaf) {
            route_load(router, LINK_LEAF_OUT + way, nodes[way] / fabric->nodes_per_leaf,
                       leaf_of_rail(fabric, rails[way]), 0, 1);
        }
    }
}
