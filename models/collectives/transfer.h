/* Work on shared resources, in two steps: which links a group of GPUs loads (its footprint), and what
 * one transfer over them costs when it runs alone. Contention is left to the engine. */
#ifndef MODELS_COLLECTIVES_TRANSFER_H
#define MODELS_COLLECTIVES_TRANSFER_H

#include "topologies/fabric.h"

typedef enum {
    /* Over a group; `amount` is bytes in nccl-tests' convention. */
    TRANSFER_ALL_REDUCE,
    TRANSFER_ALL_GATHER,
    TRANSFER_REDUCE_SCATTER,
    TRANSFER_ALL_TO_ALL,
    TRANSFER_SEND_RECV, /* every member sends to the next at once */
    TRANSFER_BROADCAST,
    TRANSFER_SEND,    /* from the first of two members to the second */
    TRANSFER_BARRIER, /* an all-reduce of a few bytes: latency alone, and no load on any link */
    /* Between one GPU and its host. */
    TRANSFER_TO_DEVICE,
    TRANSFER_TO_HOST,
    TRANSFER_STORAGE_READ,
    TRANSFER_HOST_MEMORY, /* bytes that the CPU streams through its memory */
    TRANSFER_CPU_WORK,    /* `amount` is core-seconds */
    TRANSFER_OP_COUNT,
} TransferOp;

/* The operations that nccl-tests times come first. */
#define COLLECTIVE_OP_COUNT ((int)TRANSFER_SEND)

typedef struct {
    TransferOp pattern; /* operations with the same one have the same footprint on any group */
    int bus_passes;     /* times that the other members' parts cross a link; 0 when the whole does, once */
    bool direct;        /* it sends straight to each receiver, so no algorithm applies */
    bool with_host;     /* it involves no other GPU */
} TransferTraits;

extern const TransferTraits transfer_traits[TRANSFER_OP_COUNT];

typedef enum {
    ALGORITHM_AUTO,
    ALGORITHM_RING,
    ALGORITHM_TREE,
    ALGORITHM_NVLS
} Algorithm;

extern const char *const transfer_op_names[]; /* "all_reduce" and so on */
extern const char *const algorithm_names[];

typedef struct {
    TransferOp op;
    double amount;
    double most_per_s; /* a limit on amount a second apart from the links (for CPU work, cores); 0 for none */
} Transfer;

/* A transfer puts local × cost.local_amount + network × cost.network_amount on the link. */
typedef struct {
    int link;
    float local;
    float network;
} LinkLoad;

/* How two GPUs of one node reach each other, fastest first. */
typedef enum {
    ROUTE_NONE,
    ROUTE_PEER,
    ROUTE_PCIE,
    ROUTE_STAGED, /* through host memory */
} Route;

/* With the loads and the links' capacities, all that a cost depends on. It holds only ints and names no
 * GPU or link, so that equivalent groups compare equal byte for byte. */
typedef struct {
    int members;
    int nodes;
    int node_members;    /* on the fullest node */
    int route;           /* the slowest Route between two members of one node */
    int ring_steps;      /* hops that take data to every member: members - 1, or fewer on a torus */
    int crosses_sockets; /* 1 when PCIe traffic passes between CPUs */
    int nics;            /* in use on the node that uses fewest */
    int channels;        /* thread blocks that a large transfer runs on each GPU */
} GroupShape;

typedef struct {
    GroupShape shape;
    ARRAY(LinkLoad) loads; /* each link at most once */
} Footprint;

typedef struct {
    double latency_s;
    double transfer_s; /* after the latency; at least the time that its busiest link needs */
    double local_amount;
    double network_amount;
    double sm_share;       /* of each member's compute units, held while it runs */
    double memory_bytes;   /* read and written in each member's device memory */
    const char *algorithm; /* "ring", "tree", "nvls", "pat", "direct" */
    const char *protocol;
} TransferCost;

/* Overwrites `footprint`, reusing its storage. Takes time in proportion to the loads it gives. */
void transfer_footprint(Arena *arena, Fabric *fabric, TransferOp op, const int *gpus, int count,
                        Footprint *footprint);
/* A forced `algorithm` applies where it can run; the cost names the one that did. */
TransferCost transfer_cost(const Fabric *fabric, const Footprint *footprint, Transfer transfer,
                           Algorithm algorithm);
/* Why `algorithm` cannot run `op` on such a group, as a clause for a message; NULL when it can. */
const char *transfer_obstacle(const Fabric *fabric, GroupShape shape, TransferOp op, Algorithm algorithm);
/* nccl-tests' bus bandwidth over its algorithm bandwidth: 2(n-1)/n for an all-reduce. */
double transfer_bus_factor(TransferOp op, int members);

#endif
