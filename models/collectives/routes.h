/* Shared by the files that lay a transfer's traffic on links.
 *
 * NCCL runs many rings at once, each entering and leaving a node at a different GPU. The loads here are
 * their average, so GPUs in equivalent places get exactly the same figures. */
#ifndef MODELS_COLLECTIVES_ROUTES_H
#define MODELS_COLLECTIVES_ROUTES_H

#include "models/collectives/transfer.h"
#include "topologies/wiring.h"

/* A footprint being built. */
typedef struct {
    Arena *arena;
    Fabric *fabric;
    Footprint *footprint;
} Router;

/* A group's members on one node, in rising order. */
typedef struct {
    int node;
    int first_gpu; /* the node's, whether a member or not */
    const int *gpus;
    int count;
} NodeMembers;

static inline int member_slot(NodeMembers members, int index) {
    return members.gpus[index] - members.first_gpu;
}

/* Small NICs that serve one GPU together count as one. */
static inline int shape_rails(GroupShape shape) {
    return shape.nics < shape.node_members ? shape.nics : shape.node_members;
}

/* Adds to a link's load. A class of link that this fabric lacks is passed over. */
static inline void route_load(Router *router, LinkClass link_class, int node, int index, double local,
                              double network) {
    Fabric *fabric = router->fabric;
    Footprint *footprint = router->footprint;
    if (fabric->per_node[link_class] == 0 || local + network <= 0) {
        return;
    }
    int link = wiring_link(fabric, link_class, node, index);
    /* An index left by an earlier footprint points past the end or at another link, so none is cleared. */
    int at = fabric->load_index[link];
    if (at < footprint->loads.count && footprint->loads.items[at].link == link) {
        footprint->loads.items[at].local += (float)local;
        footprint->loads.items[at].network += (float)network;
    } else {
        fabric->load_index[link] = footprint->loads.count;
        ARRAY_PUSH(router->arena, &footprint->loads, (LinkLoad){link, (float)local, (float)network});
    }
}

static inline void route_both_ways(Router *router, LinkClass out, int node, int index, double local,
                                   double network) {
    route_load(router, out, node, index, local, network);
    route_load(router, out + 1, node, index, local, network);
}

/* Inside a node. A ring is `closed` when the whole group is on this node; otherwise it is a chain from
 * one NIC to another. An exchange sends `pair_share` from each member to each other member. */
void node_ring(Router *router, NodeMembers members, bool closed);
void node_exchange(Router *router, NodeMembers members, double pair_share);
void node_send(Router *router, int node, int from_slot, int to_slot, double share);

/* The same on a torus. The ring returns its hops. */
int torus_ring(Router *router, NodeMembers members, double share);
void torus_exchange(Router *router, NodeMembers members, double pair_share);
void torus_send(Router *router, int node, int from_slot, int to_slot, double share);

/* How a group lies over the nodes, as one of them sees it. */
typedef struct {
    int size;         /* GPUs in the group */
    int leaf_members; /* those on this node's leaf, if nodes are packed */
    int stride;       /* from one of its nodes to the next */
    bool opens_leaf;  /* this is the first of its nodes on that leaf */
} GroupSpread;

/* Between nodes, for one node's part of a group. */
void network_ring(Router *router, NodeMembers members, GroupSpread spread);
void network_exchange(Router *router, NodeMembers members, GroupSpread spread);
void network_send(Router *router, int from_gpu, int to_gpu);

/* The leaf whose uplinks carry this node's traffic. */
int uplinks_leaf(const Fabric *fabric, int node);
/* Among scattered nodes: the share of each node's traffic that leaves its leaf, when all nodes form groups of
 * `group_nodes` that lie `stride` apart, and each sends to the next of its group, or in an exchange to all.
 */
double uplinks_leaving_share(Fabric *fabric, int stride, int group_nodes, bool exchange);
/* The load of the fullest uplink over the mean, with this many equal flows leaving each leaf; 1 without ECMP.
 */
double uplinks_crowding(Fabric *fabric, double flows);

#endif
