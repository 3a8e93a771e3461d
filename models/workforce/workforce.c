#include "models/workforce/workforce.h"

#include <math.h>

#include "models/collectives/flow.h"

/* A transfer that needs this share of a GPU's memory bandwidth runs only as fast as its copy kernels. */
#define GPU_BOUND_MEMORY_SHARE 0.1

static int find_family(Arena *arena, Workforce *workforce, const Groups *groups, TransferOp op) {
    for (int i = 0; i < workforce->families.count; i++) {
        const GroupFamily *family = &workforce->families.items[i];
        if (transfer_traits[family->op].pattern == transfer_traits[op].pattern &&
            groups_equal(&family->groups, groups)) {
            return i;
        }
    }
    ARRAY_PUSH(arena, &workforce->families, (GroupFamily){*groups, op});
    return workforce->families.count - 1;
}

static int find_communicator(Arena *arena, Workforce *workforce, int family, int lane) {
    for (int i = 0; i < workforce->communicators.count; i++) {
        if (workforce->communicators.items[i].family == family &&
            workforce->communicators.items[i].lane == lane) {
            return i;
        }
    }
    ARRAY_PUSH(arena, &workforce->communicators, (Communicator){.family = family, .lane = lane});
    return workforce->communicators.count - 1;
}

static int find_variant(Arena *arena, Communicator *communicator, Traffic traffic) {
    for (int i = 0; i < communicator->variants.count; i++) {
        const Traffic *known = &communicator->variants.items[i];
        if (known->transfer.op == traffic.transfer.op && known->transfer.amount == traffic.transfer.amount &&
            known->transfer.most_per_s == traffic.transfer.most_per_s && known->times == traffic.times &&
            known->stretch == traffic.stretch) {
            return i;
        }
    }
    ARRAY_PUSH(arena, &communicator->variants, traffic);
    return communicator->variants.count - 1;
}

Op workforce_transfer(Arena *arena, Workforce *workforce, Groups groups, int lane, Side side,
                      Traffic traffic) {
    int communicator = find_communicator(arena, workforce,
                                         find_family(arena, workforce, &groups, traffic.transfer.op), lane);
    return (Op){
        .code = OP_TRANSFER,
        .index = communicator * SIDE_COUNT + (int)side,
        .amount = find_variant(arena, &workforce->communicators.items[communicator], traffic),
        .name = transfer_op_names[traffic.transfer.op],
    };
}

TransferCost traffic_cost(const Fabric *fabric, const Footprint *footprint, Traffic traffic,
                          double network_stretch, Algorithm algorithm) {
    TransferCost cost = transfer_cost(fabric, footprint, traffic.transfer, algorithm);
    double felt = fmin(transfer_memory_share(fabric, &cost) / GPU_BOUND_MEMORY_SHARE, 1);
    double between_nodes = footprint->shape.nodes > 1 && network_stretch > 0 ? network_stretch : 1;
    cost.latency_s *= traffic.stretch * between_nodes;
    cost.transfer_s *= (1 + (traffic.stretch - 1) * felt) * between_nodes;
    return cost;
}

int workforce_counter(Arena *arena, Workforce *workforce, int start) {
    ARRAY_PUSH(arena, &workforce->counters, start);
    return workforce->counters.count - 1;
}

void role_hold(Role *role, Pool pool, double bytes) {
    role->resident.bytes[pool] += bytes;
    role->resident.total_bytes += bytes;
}

MemoryUse role_peak(const Role *role) {
    MemoryUse peak = role->resident;
    for (int t = 0; t < role->threads.count; t++) {
        const MemoryUse *more = &role->threads.items[t].step->peak;
        for (int pool = 0; pool < POOL_LIMIT; pool++) {
            peak.bytes[pool] += more->bytes[pool];
        }
        peak.total_bytes += more->total_bytes;
    }
    return peak;
}
