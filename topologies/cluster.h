/* A cluster as described, with every default filled in. */
#ifndef TOPOLOGIES_CLUSTER_H
#define TOPOLOGIES_CLUSTER_H

#include "topologies/device.h"
#include "topologies/links.h"

#define CLUSTER_LIMIT_GPUS 1048576

typedef enum {
    INTERCONNECT_NVSWITCH,
    INTERCONNECT_NVLINK_MESH,
    INTERCONNECT_NVLINK_CUBE,
    INTERCONNECT_NVLINK_PAIRS,
    INTERCONNECT_PCIE,
    INTERCONNECT_XGMI,
    INTERCONNECT_ROCE_MESH,
    INTERCONNECT_TORUS,
    INTERCONNECT_NVLINK_QUADS,
} Interconnect;

typedef enum {
    NETWORK_INFINIBAND,
    NETWORK_ROCE,
    NETWORK_EFA,
    NETWORK_OMNIPATH,
    NETWORK_ETHERNET
} NetworkType;
typedef enum {
    TOPOLOGY_RAIL,
    TOPOLOGY_FAT_TREE,
    TOPOLOGY_SINGLE_SWITCH
} NetworkTopology;
typedef enum {
    ROUTING_ADAPTIVE,
    ROUTING_ECMP
} NetworkRouting;
typedef enum {
    NODES_PACKED,
    NODES_SCATTERED
} NodePlacement;
typedef enum {
    P2P_SWITCH,
    P2P_SYSTEM
} P2pLevel;

typedef struct {
    Origin origin;
    int generation;
    IntList lanes; /* one entry for all slots, or one for each */
    bool p2p;
    P2pLevel p2p_level;
    double
        relay_bytes_per_s; /* that the host passes between all its GPUs; 0 when only its memory limits that */
    int gpus_per_switch;   /* slots behind one uplink; 1 when each has its own */
    int sockets;
    const char
        *link; /* a name in catalog/links.yaml that replaces generation and lanes (eGPU, C2C), or NULL */
} PcieSpec;

typedef struct {
    Origin origin;
    NetworkType type;
    double bytes_per_s; /* of one NIC, nominal */
    int nics_per_node;  /* on the whole board, however many slots are filled */
    NetworkTopology topology;
    int nodes_per_leaf;
    double oversubscription;
    NetworkRouting routing;
    int socket_threads; /* that serve one TCP connection */
} NetworkSpec;

typedef struct {
    Origin origin;
    int cpu_cores;
    double core_speed; /* of one thread, over that on a server's core */
    double memory_bytes;
    double memory_bytes_per_s;
    double storage_bytes_per_s;
} HostSpec;

/* GPUs `first` to `first + count - 1` are of another kind than the cluster's. */
typedef struct {
    int first;
    int count;
    Device device;
} OtherGpus;

/* What one node costs and draws. Prices may be unknown (price_known); an unknown power is 0. */
typedef struct {
    Price system_price; /* these three are known only for a system that keeps its own GPUs */
    Price system_rent;
    double system_power_w;
    Price rest_price; /* estimates for everything but the GPUs */
    double rest_power_w;
} NodeCosts;

typedef struct {
    Origin origin;
    const char *label;  /* for people: 8× A100 SXM 80GB */
    const char *system; /* a name in catalog/systems.yaml, or NULL */
    int nodes;
    int gpus_per_node;
    int slots_per_node; /* of the board, whose first gpus_per_node are filled */
    Interconnect interconnect;
    int nvlinks; /* between two GPUs; 0 for all that they have */
    NodePlacement placement;
    PcieSpec pcie;
    NetworkSpec network;
    HostSpec host;
    LinkTuning tuning;
    const Node *gpu_node; /* `gpu`, `gpus` and `other_gpus` as they were written */
    int gpus_asked;
    SpecList other_gpu_specs;
    Device gpu; /* from here on nothing is a key, as SPEC_LIMIT_BYTES is passed */
    ARRAY(OtherGpus) other_gpus;
    NodeCosts costs;
    int placement_seed;
    const LinkCatalog *link_catalog; /* read once, since a search builds the fabric many times */
} Cluster;

extern const KeyTable cluster_keys, pcie_keys, network_keys, host_keys;
/* As scenarios spell them; each list ends in NULL. */
extern const char *const interconnect_names[], *const network_type_names[], *const topology_names[];

static inline int cluster_gpus(const Cluster *cluster) {
    return cluster->nodes * cluster->gpus_per_node;
}

/* How many neighbouring cards NVLink bridges join; 0 without bridges. */
static inline int interconnect_bridged_cards(Interconnect interconnect) {
    return interconnect == INTERCONNECT_NVLINK_PAIRS ? 2 : interconnect == INTERCONNECT_NVLINK_QUADS ? 4 : 0;
}

/* Kind 0 is `gpu`, and each entry of `other_gpus` is one more. */
static inline int cluster_kinds(const Cluster *cluster) {
    return 1 + cluster->other_gpus.count;
}

const Device *cluster_kind_device(const Cluster *cluster, int kind);
int cluster_kind_gpus(const Cluster *cluster, int kind);
int cluster_kind_of(const Cluster *cluster, int gpu);
/* The kind of GPU number `gpu`. */
const Device *cluster_device(const Cluster *cluster, int gpu);
/* The NICs next to a node's filled slots. */
int cluster_nics_in_use(const Cluster *cluster);
/* Whether traffic between leaves can be held up: their uplinks are too few, or flows collide on them. */
bool cluster_uplinks_limit(const Cluster *cluster);
/* For people: "8 × 400 Gb/s InfiniBand NICs, 3200 Gb/s a node". */
const char *cluster_network_text(Arena *arena, const Cluster *cluster);
/* For people: "PCIe Gen4 x16/x4". */
const char *cluster_host_link_text(Arena *arena, const Cluster *cluster);

/* `node` is a short form (8xa100, dgx-h100) or a mapping. What was meant and which defaults matter go
 * to `assumptions`; keys without effect go to `notes`. */
bool cluster_read(Arena *arena, const Node *node, const char *path, Cluster *cluster, Notes *assumptions,
                  Notes *notes, Error *error);
/* A short form as the mapping that means the same, so that keys can be set beneath it. */
bool cluster_expand(Arena *arena, const Node *node, const char *path, const Node **mapping, Error *error);
/* A mapping that cluster_read turns into an equal cluster. */
const Node *cluster_write(Arena *arena, const Cluster *cluster);

#endif
