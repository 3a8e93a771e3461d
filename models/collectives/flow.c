#include "models/collectives/flow.h"

#include "topologies/wiring.h"

double transfer_demand(const Fabric *fabric, LinkLoad load, const TransferCost *cost) {
    double amount = load.local * cost->local_amount + load.network * cost->network_amount;
    return cost->transfer_s > 0 ? amount / fabric->capacity[load.link] / cost->transfer_s : 0;
}

double transfer_memory_share(const Fabric *fabric, const TransferCost *cost) {
    return cost->transfer_s > 0 ? cost->memory_bytes / fabric->memory_bytes_per_s / cost->transfer_s : 0;
}

Flow transfer_flow(Arena *arena, const Fabric *fabric, const Footprint *footprint, const TransferCost *cost) {
    Demand *demands = ARENA_NEW(arena, Demand, footprint->loads.count);
    int count = 0;
    for (int i = 0; i < footprint->loads.count; i++) {
        LinkLoad load = footprint->loads.items[i];
        double amount = transfer_demand(fabric, load, cost);
        if (amount > 0) {
            demands[count++] = (Demand){load.link, amount};
        }
    }
    return (Flow){
        .latency_ps = clock_from_s(cost->latency_s),
        .work_ps = cost->transfer_s * PS_PER_S,
        .demands = demands,
        .demand_count = count,
        .arithmetic_share = cost->sm_share,
        .memory_share = transfer_memory_share(fabric, cost),
    };
}
