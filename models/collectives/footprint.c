/* Which links a transfer loads: splits a group by node and leaf, and routes each part. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "models/collectives/routes.h"

const char *const transfer_op_names[] = {
    "all_reduce", "all_gather", "reduce_scatter", "all_to_all",   "send_recv",   "broadcast", "send",
    "barrier",    "to_device",  "to_host",        "storage_read", "host_memory", "cpu_work",  NULL,
};

const TransferTraits transfer_traits[TRANSFER_OP_COUNT] = {
    [TRANSFER_ALL_REDUCE] = {TRANSFER_ALL_REDUCE, .bus_passes = 2},
    [TRANSFER_ALL_GATHER] = {TRANSFER_ALL_REDUCE, .bus_passes = 1},
    [TRANSFER_REDUCE_SCATTER] = {TRANSFER_ALL_REDUCE, .bus_passes = 1},
    [TRANSFER_ALL_TO_ALL] = {TRANSFER_ALL_TO_ALL, .bus_passes = 1, .direct = true},
    [TRANSFER_SEND_RECV] = {TRANSFER_SEND_RECV, .direct = true},
    [TRANSFER_BROADCAST] = {.pattern = TRANSFER_ALL_REDUCE},
    [TRANSFER_SEND] = {TRANSFER_SEND, .direct = true},
    [TRANSFER_BARRIER] = {.pattern = TRANSFER_BARRIER},
    [TRANSFER_TO_DEVICE] = {TRANSFER_TO_DEVICE, .direct = true, .with_host = true},
    [TRANSFER_TO_HOST] = {TRANSFER_TO_HOST, .direct = true, .with_host = true},
    [TRANSFER_STORAGE_READ] = {TRANSFER_STORAGE_READ, .direct = true, .with_host = true},
    [TRANSFER_HOST_MEMORY] = {TRANSFER_HOST_MEMORY, .direct = true, .with_host = true},
    [TRANSFER_CPU_WORK] = {TRANSFER_CPU_WORK, .direct = true, .with_host = true},
};

static void route_host(Router *router, TransferOp op, int gpu) {
    const Fabric *fabric = router->fabric;
    int node = gpu / fabric->gpus_per_node;
    int slot = gpu % fabric->gpus_per_node;
    if (op == TRANSFER_STORAGE_READ) {
        route_load(router, LINK_STORAGE, node, 0, 1, 0);
    } else if (op == TRANSFER_CPU_WORK) {
        route_load(router, LINK_CORES, node, 0, 1, 0);
    } else if (op == TRANSFER_HOST_MEMORY) {
        route_load(router, LINK_HOST_MEMORY, node, 0, 1, 0);
    } else if (!fabric->unified_memory) {
        bool inward = op == TRANSFER_TO_DEVICE;
        route_load(router, inward ? LINK_PCIE_IN : LINK_PCIE_OUT, node, slot, 1, 0);
        route_load(router, inward ? LINK_UPLINK_IN : LINK_UPLINK_OUT, node, fabric->slots[slot].pcie_switch,
                   1, 0);
        route_load(router, LINK_HOST_MEMORY, node, 0, 1, 0);
    }
}

static void route_send(Router *router, int from_gpu, int to_gpu) {
    int per_node = router->fabric->gpus_per_node;
    if (from_gpu / per_node == to_gpu / per_node) {
        node_send(router, from_gpu / per_node, from_gpu % per_node, to_gpu % per_node, 1);
    } else {
        network_send(router, from_gpu, to_gpu);
    }
}

static int compare_ints(const void *a, const void *b) {
    return *(const int *)a - *(const int *)b;
}

static const int *in_rising_order(Fabric *fabric, const int *gpus, int count) {
    for (int i = 1; i < count; i++) {
        if (gpus[i] < gpus[i - 1]) {
            memcpy(fabric->sorted_gpus, gpus, (size_t)count * sizeof *gpus);
            qsort(fabric->sorted_gpus, (size_t)count, sizeof *gpus, compare_ints);
            return fabric->sorted_gpus;
        }
    }
    return gpus;
}

/* The index of the first member from `start` on that is not below `gpu_limit`. */
static int run_end(const int *gpus, int count, int start, int64_t gpu_limit) {
    while (start < count && gpus[start] < gpu_limit) {
        start++;
    }
    return start;
}

/* Counts the group's nodes and, for a ring or an all-to-all, routes the part on each. */
static void route_nodes(Router *router, TransferOp pattern, const int *gpus, int count) {
    const Fabric *fabric = router->fabric;
    GroupShape *shape = &router->footprint->shape;
    int leaf_end = 0;
    int first_node = gpus[0] / fabric->gpus_per_node;
    int second = run_end(gpus, count, 0, (first_node + 1LL) * fabric->gpus_per_node);
    GroupSpread spread = {.size = count,
                          .stride = second < count ? gpus[second] / fabric->gpus_per_node - first_node : 0};
    for (int start = 0; start < count;) {
        int node = gpus[start] / fabric->gpus_per_node;
        int first_gpu = node * fabric->gpus_per_node;
        int end = run_end(gpus, count, start, first_gpu + fabric->gpus_per_node);
        NodeMembers members = {node, first_gpu, gpus + start, end - start};
        spread.opens_leaf = start == leaf_end;
        if (spread.opens_leaf) {
            int64_t next_leaf = node / fabric->nodes_per_leaf + 1;
            leaf_end =
                run_end(gpus, count, start, next_leaf * fabric->nodes_per_leaf * fabric->gpus_per_node);
            spread.leaf_members = leaf_end - start;
        }
        shape->nodes++;
        shape->node_members = members.count > shape->node_members ? members.count : shape->node_members;
        if (pattern == TRANSFER_ALL_TO_ALL) {
            node_exchange(router, members, 1.0 / count);
            if (members.count < count) {
                network_exchange(router, members, spread);
            }
        } else if (pattern == TRANSFER_ALL_REDUCE || pattern == TRANSFER_BARRIER) {
            node_ring(router, members, members.count == count);
            if (members.count < count) {
                network_ring(router, members, spread);
            }
        }
        start = end;
    }
}

/* Enough thread blocks to fill the links in use; across nodes the NICs set the number. */
static int count_channels(const Fabric *fabric, GroupShape shape) {
    bool has_peers = fabric->interconnect != INTERCONNECT_PCIE;
    int most = shape.route <= ROUTE_PEER && has_peers ? fabric->peer.channels : fabric->pcie.channels;
    if (shape.nodes == 1) {
        return shape.channels > 0 ? shape.channels : most;
    }
    int channels = fabric->network.channels * shape_rails(shape);
    return channels < most ? channels : most;
}

void transfer_footprint(Arena *arena, Fabric *fabric, TransferOp op, const int *gpus, int count,
                        Footprint *footprint) {
    assert(count >= 1 && count <= fabric->nodes * fabric->gpus_per_node);
    Router router = {arena, fabric, footprint};
    footprint->loads.count = 0;
    footprint->shape = (GroupShape){.members = count, .ring_steps = count - 1};
    route_nodes(&router, transfer_traits[op].pattern, in_rising_order(fabric, gpus, count), count);
    if (transfer_traits[op].with_host) {
        for (int i = 0; i < count; i++) {
            route_host(&router, op, gpus[i]);
        }
        return;
    }
    if (op == TRANSFER_SEND && count > 1) {
        route_send(&router, gpus[0], gpus[1]);
    }
    for (int i = 0; op == TRANSFER_SEND_RECV && i < count; i++) {
        route_send(&router, gpus[i], gpus[(i + 1) % count]);
    }
    if (op == TRANSFER_BARRIER) {
        footprint->loads.count = 0;
    }
    footprint->shape.channels = count_channels(fabric, footprint->shape);
}
