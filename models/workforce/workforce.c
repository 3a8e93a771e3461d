#include "models/workforce/workforce.h"

#include <math.h>

#include "models/collectives/flow.h"

/* A transfer that needs this share of a GPU's memory bandwidth runs only as fast as its copy kernels. */
#define GPU_BOUND_MEMORY_SHARE 0.1

static int find_mesh(Arena *arena, Cast *cast, const Groups *groups, TransferOp op) {
    for (int i = 0; i < cast->meshes.count; i++) {
        const Mesh *mesh = &cast->meshes.items[i];
        if (transfer_pattern(mesh->op) == transfer_pattern(op) && groups_equal(&mesh->groups, groups)) {
            return i;
        }
    }
    ARRAY_PUSH(arena, &cast->meshes, (Mesh){*groups, op});
    return cast->meshes.count - 1;
}

static int find_line(Arena *arena, Cast *cast, int mesh, int lane) {
    for (int i = 0; i < cast->lines.count; i++) {
        if (cast->lines.items[i].mesh == mesh && cast->lines.items[i].lane == lane) {
            return i;
        }
    }
    ARRAY_PUSH(arena, &cast->lines, (Line){.mesh = mesh, .lane = lane});
    return cast->lines.count - 1;
}

static int find_variant(Arena *arena, Line *line, Traffic traffic) {
    for (int i = 0; i < line->variants.count; i++) {
        const Traffic *known = &line->variants.items[i];
        if (known->transfer.op == traffic.transfer.op && known->transfer.amount == traffic.transfer.amount &&
            known->transfer.most_per_s == traffic.transfer.most_per_s && known->times == traffic.times &&
            known->stretch == traffic.stretch) {
            return i;
        }
    }
    ARRAY_PUSH(arena, &line->variants, traffic);
    return line->variants.count - 1;
}

Op cast_transfer(Arena *arena, Cast *cast, Groups groups, int lane, Side side, Traffic traffic) {
    int line = find_line(arena, cast, find_mesh(arena, cast, &groups, traffic.transfer.op), lane);
    return (Op){
        .code = OP_TRANSFER,
        .index = line * SIDE_COUNT + (int)side,
        .amount = find_variant(arena, &cast->lines.items[line], traffic),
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

int cast_counter(Arena *arena, Cast *cast, CastCounter counter) {
    ARRAY_PUSH(arena, &cast->counters, counter);
    return cast->counters.count - 1;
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
