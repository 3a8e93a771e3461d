/* Traffic between the GPUs of one node: over a switch, a mesh, bridges or the PCIe tree. */
#include <math.h>

#include "models/collectives/routes.h"

/* On the cube mesh, GPU k of one half is wired to GPU k of the other. */
#define CUBE_OTHER_HALF 4

static void took_route(Router *router, Route route) {
    GroupShape *shape = &router->footprint->shape;
    shape->route = (int)route > shape->route ? (int)route : shape->route;
}

static bool bridged(const Fabric *fabric, int slot, int other_slot) {
    return fabric->bridged_cards > 0 && slot / fabric->bridged_cards == other_slot / fabric->bridged_cards;
}

/* The members that a bridge joins to this one. */
static int bridged_peers(const Fabric *fabric, NodeMembers members, int index) {
    int peers = 0;
    for (int i = 0; fabric->bridged_cards > 0 && i < members.count; i++) {
        peers += i != index && bridged(fabric, member_slot(members, index), member_slot(members, i));
    }
    return peers;
}

static bool switched(const Fabric *fabric, NodeMembers members) {
    return fabric->interconnect == INTERCONNECT_NVSWITCH ||
           bridged_peers(fabric, members, 0) == members.count - 1;
}

/* A bridge divides a card's links evenly among its peers, so traffic to only some of them weighs more. */
static double port_weight(const Fabric *fabric, int peers) {
    return fabric->bridged_cards > 0 ? (fabric->bridged_cards - 1.0) / peers : 1;
}

static void load_switch_ports(Router *router, NodeMembers members, double share) {
    took_route(router, ROUTE_PEER);
    for (int i = 0; i < members.count; i++) {
        route_both_ways(router, LINK_PEER_OUT, members.node, member_slot(members, i),
                        share * port_weight(router->fabric, members.count - 1), 0);
    }
}

static void mesh_send(Router *router, int node, int from, int to, double share) {
    const Fabric *fabric = router->fabric;
    if (wiring_edge(fabric, from, to).width > 0) {
        route_load(router, LINK_MESH, node, wiring_edge(fabric, from, to).link, share, 0);
        return;
    }
    /* Only the cube mesh has GPUs that are not neighbours. Those are joined through two others, of which
     * a partly filled board has at least one. */
    int relays[] = {from ^ CUBE_OTHER_HALF, to ^ CUBE_OTHER_HALF};
    int present = (relays[0] < fabric->gpus_per_node) + (relays[1] < fabric->gpus_per_node);
    for (int i = 0; i < COUNT_OF(relays); i++) {
        if (relays[i] < fabric->gpus_per_node) {
            route_load(router, LINK_MESH, node, wiring_edge(fabric, from, relays[i]).link, share / present,
                       0);
            route_load(router, LINK_MESH, node, wiring_edge(fabric, relays[i], to).link, share / present, 0);
        }
    }
}

/* The cables from one member to the others; `neighbours` receives how many members they reach. */
static int cables_within(const Fabric *fabric, NodeMembers members, int index, int *neighbours) {
    int cables = 0;
    *neighbours = 0;
    for (int i = 0; i < members.count; i++) {
        int width = wiring_edge(fabric, member_slot(members, index), member_slot(members, i)).width;
        cables += width;
        *neighbours += width > 0;
    }
    return cables;
}

/* As many rings run as the worst-connected member has cables to the others. */
static void mesh_ring(Router *router, NodeMembers members, double share) {
    const Fabric *fabric = router->fabric;
    int rings = fabric->mesh_cables;
    bool has_cycle = true;
    for (int i = 0; i < members.count; i++) {
        int neighbours = 0;
        int cables = cables_within(fabric, members, i, &neighbours);
        rings = cables < rings ? cables : rings;
        has_cycle = has_cycle && neighbours >= (members.count > 2 ? 2 : 1);
    }
    for (int i = 0; i < members.count; i++) {
        int slot = member_slot(members, i);
        if (!has_cycle) {
            int next = member_slot(members, (i + 1) % members.count);
            mesh_send(router, members.node, slot, next, share / 2);
            mesh_send(router, members.node, next, slot, share / 2);
            continue;
        }
        int neighbours = 0;
        int cables = cables_within(fabric, members, i, &neighbours);
        for (int j = 0; j < members.count; j++) {
            MeshEdge edge = wiring_edge(fabric, slot, member_slot(members, j));
            if (edge.width > 0) {
                route_load(router, LINK_MESH, members.node, edge.link, share * edge.width / cables, 0);
            }
        }
    }
    took_route(router, ROUTE_PEER);
    int channels =
        (fabric->peer.channels * (has_cycle ? rings : 1) + fabric->mesh_cables - 1) / fabric->mesh_cables;
    GroupShape *shape = &router->footprint->shape;
    shape->channels = channels > shape->channels ? channels : shape->channels;
}

static int branch_of(const Fabric *fabric, NodeMembers members, int index, LinkClass level) {
    Slot slot = fabric->slots[member_slot(members, index)];
    return level == LINK_SOCKET ? slot.socket : slot.pcie_switch;
}

/* How many members from `first` on are behind the same PCIe switch, or on the same socket. */
static int branch_members(const Fabric *fabric, NodeMembers members, int first, LinkClass level) {
    int end = first + 1;
    while (end < members.count &&
           branch_of(fabric, members, end, level) == branch_of(fabric, members, first, level)) {
        end++;
    }
    return end - first;
}

static int count_branches(const Fabric *fabric, NodeMembers members, LinkClass level) {
    int branches = 0;
    for (int i = 0; i < members.count; i += branch_members(fabric, members, i, level)) {
        branches++;
    }
    return branches;
}

/* Data that climbs to host memory is written there and read again. */
static void load_relay(Router *router, int node, double share) {
    took_route(router, ROUTE_STAGED);
    route_load(router, LINK_RELAY, node, 0, share, 0);
    route_load(router, LINK_HOST_MEMORY, node, 0, 2 * share, 0);
}

/* Traffic that leaves a PCIe switch or a socket. */
static void load_branch(Router *router, LinkClass level, int node, int branch, double share) {
    if (level == LINK_SOCKET) {
        route_load(router, LINK_SOCKET, node, branch, share, 0);
        router->footprint->shape.crosses_sockets |= share > 0;
        return;
    }
    route_both_ways(router, LINK_UPLINK_OUT, node, branch, share, 0);
    if (!router->fabric->p2p_across_host && share > 0) {
        load_relay(router, node, share);
    }
}

/* A ring leaves each branch of the tree once; a chain ends in one of them. */
static void ring_between_branches(Router *router, NodeMembers members, LinkClass level, bool closed) {
    const Fabric *fabric = router->fabric;
    int branches = count_branches(fabric, members, level);
    double share = closed ? 1 : (branches - 1.0) / branches;
    for (int i = 0; branches > 1 && i < members.count; i += branch_members(fabric, members, i, level)) {
        /* Bridged cards that span several branches leave them once in all. */
        double spanned =
            (bridged_peers(fabric, members, i) + 1.0) / branch_members(fabric, members, i, level);
        load_branch(router, level, members.node, branch_of(fabric, members, i, level),
                    share / fmax(1, spanned));
    }
}

/* One member sends and receives `share` over PCIe. Without peer-to-peer all of it climbs to the host. */
static void load_pcie_slot(Router *router, int node, int slot, double share) {
    const Fabric *fabric = router->fabric;
    took_route(router, ROUTE_PCIE);
    route_both_ways(router, LINK_PCIE_OUT, node, slot, share, 0);
    if (!fabric->p2p) {
        load_branch(router, LINK_UPLINK_OUT, node, fabric->slots[slot].pcie_switch, share);
    }
}

/* The rings enter and leave bridged cards through each of them in turn. */
static void pcie_ring(Router *router, NodeMembers members, double share, bool closed) {
    const Fabric *fabric = router->fabric;
    for (int i = 0; i < members.count; i++) {
        int peers = bridged_peers(fabric, members, i);
        load_pcie_slot(router, members.node, member_slot(members, i), share / (peers + 1));
        if (peers > 0) {
            route_both_ways(router, LINK_PEER_OUT, members.node, member_slot(members, i),
                            share * peers / (peers + 1) * port_weight(fabric, peers), 0);
        }
    }
    if (fabric->p2p) {
        ring_between_branches(router, members, LINK_UPLINK_OUT, closed);
    }
    ring_between_branches(router, members, LINK_SOCKET, closed);
}

void node_ring(Router *router, NodeMembers members, bool closed) {
    const Fabric *fabric = router->fabric;
    if (members.count < 2) {
        return;
    }
    double share = closed ? 1 : (members.count - 1.0) / members.count;
    if (switched(fabric, members)) {
        load_switch_ports(router, members, share);
    } else if (fabric->mesh) {
        mesh_ring(router, members, share);
    } else if (fabric->torus.axes > 0) {
        took_route(router, ROUTE_PEER);
        int hops = torus_ring(router, members, share);
        if (closed) {
            router->footprint->shape.ring_steps = hops;
        }
    } else {
        pcie_ring(router, members, share, closed);
    }
}

static void exchange_between_branches(Router *router, NodeMembers members, LinkClass level,
                                      double pair_share) {
    for (int i = 0; i < members.count;) {
        int inside = branch_members(router->fabric, members, i, level);
        load_branch(router, level, members.node, branch_of(router->fabric, members, i, level),
                    pair_share * inside * (members.count - inside));
        i += inside;
    }
}

static void pcie_exchange(Router *router, NodeMembers members, double pair_share) {
    const Fabric *fabric = router->fabric;
    for (int i = 0; i < members.count; i++) {
        int slot = member_slot(members, i);
        int peers = bridged_peers(fabric, members, i);
        if (peers > 0) {
            route_both_ways(router, LINK_PEER_OUT, members.node, slot,
                            pair_share * peers * port_weight(fabric, peers), 0);
        }
        load_pcie_slot(router, members.node, slot, pair_share * (members.count - 1 - peers));
    }
    if (fabric->p2p) {
        exchange_between_branches(router, members, LINK_UPLINK_OUT, pair_share);
    }
    exchange_between_branches(router, members, LINK_SOCKET, pair_share);
}

void node_exchange(Router *router, NodeMembers members, double pair_share) {
    const Fabric *fabric = router->fabric;
    if (members.count < 2) {
        return;
    }
    if (switched(fabric, members)) {
        load_switch_ports(router, members, pair_share * (members.count - 1));
    } else if (fabric->mesh) {
        for (int i = 0; i < members.count; i++) {
            for (int j = 0; j < members.count; j++) {
                node_send(router, members.node, member_slot(members, i), member_slot(members, j), pair_share);
            }
        }
    } else if (fabric->torus.axes > 0) {
        took_route(router, ROUTE_PEER);
        torus_exchange(router, members, pair_share);
    } else {
        pcie_exchange(router, members, pair_share);
    }
}

static void pcie_send(Router *router, int node, int from_slot, int to_slot, double share) {
    const Fabric *fabric = router->fabric;
    Slot from = fabric->slots[from_slot];
    Slot to = fabric->slots[to_slot];
    took_route(router, ROUTE_PCIE);
    route_load(router, LINK_PCIE_OUT, node, from_slot, share, 0);
    route_load(router, LINK_PCIE_IN, node, to_slot, share, 0);
    if (!fabric->p2p || from.pcie_switch != to.pcie_switch) {
        route_load(router, LINK_UPLINK_OUT, node, from.pcie_switch, share, 0);
        route_load(router, LINK_UPLINK_IN, node, to.pcie_switch, share, 0);
    }
    if (from.socket != to.socket) {
        load_branch(router, LINK_SOCKET, node, from.socket, share);
    }
    if (!fabric->p2p || (!fabric->p2p_across_host && from.pcie_switch != to.pcie_switch)) {
        load_relay(router, node, share);
    }
}

void node_send(Router *router, int node, int from_slot, int to_slot, double share) {
    const Fabric *fabric = router->fabric;
    if (from_slot == to_slot) {
        return;
    }
    took_route(router, ROUTE_PEER);
    if (fabric->interconnect == INTERCONNECT_NVSWITCH || bridged(fabric, from_slot, to_slot)) {
        route_load(router, LINK_PEER_OUT, node, from_slot, share * port_weight(fabric, 1), 0);
        route_load(router, LINK_PEER_IN, node, to_slot, share * port_weight(fabric, 1), 0);
    } else if (fabric->mesh) {
        mesh_send(router, node, from_slot, to_slot, share);
    } else if (fabric->torus.axes > 0) {
        torus_send(router, node, from_slot, to_slot, share);
    } else {
        pcie_send(router, node, from_slot, to_slot, share);
    }
}
