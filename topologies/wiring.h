/* The inside of a Fabric, for the code that computes routes. Everything else uses fabric.h.
 *
 * Links are numbered class by class; within a class, node by node (or leaf by leaf). "Out" leads away
 * from the GPU and "in" towards it, and each `_IN` class follows its `_OUT` class. */
#ifndef TOPOLOGIES_WIRING_H
#define TOPOLOGIES_WIRING_H

#include "topologies/fabric.h"

#define TORUS_AXES 3

typedef enum {
    LINK_PEER_OUT, /* all of a GPU's links to the switch, or its bridges */
    LINK_PEER_IN,
    LINK_MESH,  /* from one GPU straight to another */
    LINK_TORUS, /* a chip's two outgoing links along one axis */
    LINK_PCIE_OUT,
    LINK_PCIE_IN,
    LINK_UPLINK_OUT, /* between a PCIe switch and its CPU */
    LINK_UPLINK_IN,
    LINK_SOCKET,  /* from one CPU to the others */
    LINK_NIC_OUT, /* a rail: one NIC, or all those beside one slot */
    LINK_NIC_IN,
    LINK_LEAF_OUT, /* a leaf's uplinks, pooled; they exist only where they can limit */
    LINK_LEAF_IN,
    LINK_RELAY, /* all that the host passes from GPU to GPU; it exists only when given a limit */
    LINK_HOST_MEMORY,
    LINK_CORES,
    LINK_STORAGE,
    LINK_CLASS_COUNT,
} LinkClass;

/* Where one of a node's GPUs sits. Each number rises with the slot. */
typedef struct {
    int pcie_switch;
    int socket;
    int rail;
} Slot;

typedef struct {
    int link;  /* among the node's LINK_MESH links */
    int width; /* in cables; 0 when the two GPUs are not neighbours */
} MeshEdge;

typedef struct {
    int axes;
    int length[TORUS_AXES]; /* slots run along axis 0 first */
    bool wraps[TORUS_AXES];
} Torus;

/* The last answers of models/collectives/uplinks.c. Like groups come one after another and ask the same. */
typedef struct {
    int stride, group_nodes;
    bool exchange;
    double leaving_share;
    int flows;
    double crowding;
} UplinkMemo;

struct Fabric {
    Interconnect interconnect;
    NetworkType network_type;
    int nodes;
    int gpus_per_node;
    Slot *slots;
    MeshEdge *mesh;  /* gpus_per_node squared, or NULL */
    int mesh_cables; /* of one GPU on a full board */
    Torus torus;
    int bridged_cards; /* neighbours that bridges join; 0 without any */
    bool p2p;
    bool p2p_across_host; /* and not only beneath a PCIe switch */
    bool unified_memory;
    bool nics_on_device; /* network traffic bypasses PCIe */
    bool network_staged; /* network traffic passes through host memory */
    double nics_per_rail;
    int socket_threads;
    int nodes_per_leaf;
    int leaves;
    double hashed_uplinks; /* of one leaf under ECMP; 0 when traffic spreads over them all */
    int *drawn_leaf;       /* of each node when they are scattered; otherwise NULL */

    int compute_units;
    double memory_bytes_per_s;
    LinkTuning tuning;
    Transport peer, pcie, staged, network;
    CollectiveConstants collectives;

    int first[LINK_CLASS_COUNT + 1];
    int per_node[LINK_CLASS_COUNT];
    double *capacity;
    double *degraded_to; /* the share of its healthy capacity; 0 while it is healthy */

    /* Scratch space for one footprint at a time. */
    int *load_index; /* for each link, where it may stand in the footprint */
    int *sorted_gpus;
    int *leaf_counts; /* two for each leaf */
    UplinkMemo memo;
};

static inline int wiring_link(const Fabric *fabric, LinkClass link_class, int node, int index) {
    return fabric->first[link_class] + node * fabric->per_node[link_class] + index;
}

/* What one process moves over TCP in each direction, if it serves one or `both_ways`; 0 with RDMA. */
double wiring_socket_rate(const Fabric *fabric, bool both_ways);

static inline MeshEdge wiring_edge(const Fabric *fabric, int from_slot, int to_slot) {
    return fabric->mesh[from_slot * fabric->gpus_per_node + to_slot];
}

#endif
