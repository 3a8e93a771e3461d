/* Traffic between nodes: from a GPU over PCIe to the NIC beside it, and through the leaf switches. */
#include <math.h>
#include <stdlib.h>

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
        /* A thread at its full rate keeps one core busy. */
        double rate = fabric->network.thread_bytes_per_s * fabric->tuning.network_bandwidth;
        route_load(router, LINK_CORES, node, 0, 0, share / rate);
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

/* The flows that leave one leaf when every GPU does as this group's do, and each has `flows` leaving. */
static double leaf_flows(const Fabric *fabric, double flows) {
    int nodes = fabric->drawn_leaf ? (fabric->nodes - 1) / fabric->leaves + 1 : fabric->nodes_per_leaf;
    return flows * fabric->gpus_per_node * fmin(nodes, fabric->nodes) / fabric->per_node[LINK_LEAF_OUT];
}

static int group_nodes(NodeMembers members, GroupSpread spread) {
    return (spread.size + members.count - 1) / members.count;
}

/* The load on a leaf's uplinks from this node, over that on its NICs. A ring goes through the nodes in the
 * order of their ranks, so it leaves a leaf once if they are packed, and at almost every node if not. */
static double ring_uplink_share(Fabric *fabric, NodeMembers members, GroupSpread spread, int rails) {
    double flows = fabric->network.channels * rails * fabric->nics_per_rail / members.count;
    if (fabric->drawn_leaf) {
        double share = uplinks_leaving_share(fabric, spread.stride, group_nodes(members, spread), false);
        return share * uplinks_crowding(fabric, leaf_flows(fabric, flows * share));
    }
    if (!spread.opens_leaf || spread.leaf_members == spread.size || fabric->per_node[LINK_LEAF_OUT] == 0) {
        return 0;
    }
    return uplinks_crowding(fabric, leaf_flows(fabric, flows * members.count / spread.leaf_members));
}

/* The rings are spread evenly over the rails beside the members. */
void network_ring(Router *router, NodeMembers members, GroupSpread spread) {
    Fabric *fabric = router->fabric;
    int rails = count_rails(fabric, members);
    used_rails(router, rails);
    double uplink_share = ring_uplink_share(fabric, members, spread, rails);
    for (int i = 0; i < members.count; i++) {
        load_nic_path(router, members.node, member_slot(members, i), OUTWARD, 1.0 / members.count);
        load_nic_path(router, members.node, member_slot(members, i), INWARD, 1.0 / members.count);
        if (opens_rail(fabric, members, i)) {
            int rail = rail_of(fabric, members, i);
            route_both_ways(router, LINK_NIC_OUT, members.node, rail, 0, 1.0 / rails);
            route_both_ways(router, LINK_LEAF_OUT, uplinks_leaf(fabric, members.node),
                            leaf_of_rail(fabric, rail), 0, uplink_share / rails);
        }
    }
}

void network_exchange(Router *router, NodeMembers members, GroupSpread spread) {
    Fabric *fabric = router->fabric;
    int rails = count_rails(fabric, members);
    used_rails(router, rails);
    double off_node = (double)(spread.size - members.count) / spread.size;
    double off_leaf =
        fabric->drawn_leaf
            ? off_node * uplinks_leaving_share(fabric, spread.stride, group_nodes(members, spread), true)
            : (double)(spread.size - spread.leaf_members) / spread.size;
    if (fabric->per_node[LINK_LEAF_OUT] > 1 && !changes_rail_in_node(fabric)) {
        off_leaf += fmax(0, off_node - off_leaf) * (rails - 1) / rails;
    }
    if (fabric->per_node[LINK_LEAF_OUT] > 0) {
        off_leaf *= uplinks_crowding(fabric, leaf_flows(fabric, off_leaf * spread.size));
    }
    for (int i = 0; i < members.count; i++) {
        int rail = rail_of(fabric, members, i);
        load_nic_path(router, members.node, member_slot(members, i), OUTWARD, off_node);
        load_nic_path(router, members.node, member_slot(members, i), INWARD, off_node);
        route_both_ways(router, LINK_NIC_OUT, members.node, rail, 0, off_node);
        route_both_ways(router, LINK_LEAF_OUT, uplinks_leaf(fabric, members.node), leaf_of_rail(fabric, rail),
                        0, off_leaf);
    }
}

/* The load of a send on the uplinks at each end, while every GPU sends as far. */
static double send_uplink_share(Fabric *fabric, int from_node, int to_node, bool changes_rail) {
    if (fabric->per_node[LINK_LEAF_OUT] == 0) {
        return 0;
    }
    /* A send from the last nodes round to the first is one more of the shorter kind. */
    int stride = (int)fmin(abs(to_node - from_node), fabric->nodes - abs(to_node - from_node));
    double share = changes_rail || uplinks_leaf(fabric, from_node) != uplinks_leaf(fabric, to_node);
    double senders = changes_rail ? 1 : fmin(1, (double)stride / fabric->nodes_per_leaf);
    if (fabric->drawn_leaf && !changes_rail) {
        share = senders = uplinks_leaving_share(fabric, stride, fabric->nodes, false);
    }
    return share * uplinks_crowding(fabric, leaf_flows(fabric, senders * fabric->network.channels));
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
    double uplink_share =
        send_uplink_share(router->fabric, nodes[OUTWARD], nodes[INWARD],
                          leaf_of_rail(fabric, rails[OUTWARD]) != leaf_of_rail(fabric, rails[INWARD]));
    used_rails(router, 1);
    for (Way way = OUTWARD; way <= INWARD; way++) {
        load_nic_path(router, nodes[way], slots[way], way, 1);
        route_load(router, LINK_NIC_OUT + way, nodes[way], rails[way], 0, 1);
        route_load(router, LINK_LEAF_OUT + way, uplinks_leaf(fabric, nodes[way]),
                   leaf_of_rail(fabric, rails[way]), 0, uplink_share);
    }
}
