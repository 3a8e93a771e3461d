#include "models/parallel/estimate/transfer_times.h"

#include <math.h>

#include "models/collectives/flow.h"
#include "models/parallel/placement.h"

/* A cost depends only on the busiest links, so each footprint keeps one of every kind of load. */
struct GroupLinks {
    TransferOp pattern;
    int step, size, offset;
    int group, first_sibling, siblings;
    Footprint alone, together;
};

/* Layers, probes and plans ask for the same few transfers again and again. */
#define REMEMBERED_COSTS 128

struct KnownCost {
    const GroupLinks *links;
    Traffic traffic;
    TransferCost cost;
    double busiest;
};

static void add_distinct(const TransferTimes *times, Footprint *footprint, LinkLoad load) {
    for (int i = 0; i < footprint->loads.count; i++) {
        LinkLoad known = footprint->loads.items[i];
        if (known.local == load.local && known.network == load.network &&
            fabric_link_capacity(times->fabric, known.link) ==
                fabric_link_capacity(times->fabric, load.link) &&
            fabric_link_kind(times->fabric, known.link) == fabric_link_kind(times->fabric, load.link)) {
            return;
        }
    }
    ARRAY_PUSH(times->arena, &footprint->loads, load);
}

static void lay(TransferTimes *times, const Groups *groups, TransferOp op, GroupLinks *links) {
    if (!times->sums) {
        times->sums = ARENA_NEW(times->arena, LinkLoad, fabric_link_count(times->fabric));
    }
    int *gpus = ARENA_NEW(times->arena, int, links->size);
    Placement placement = placement_of(times->job, 0, NULL);
    IntList loaded = {0};
    for (int sibling = links->first_sibling; sibling < links->first_sibling + links->siblings; sibling++) {
        groups_members(groups, sibling, gpus);
        for (int i = 0; i < links->size; i++) {
            gpus[i] = placement_gpu(&placement, gpus[i]);
        }
        transfer_footprint(times->arena, times->fabric, op, gpus, links->size, &times->scratch);
        links->alone.shape = sibling == links->group ? times->scratch.shape : links->alone.shape;
        for (int i = 0; i < times->scratch.loads.count; i++) {
            LinkLoad load = times->scratch.loads.items[i], *sum = &times->sums[load.link];
            if (sibling == links->group) {
                add_distinct(times, &links->alone, load);
            }
            if (sum->local == 0 && sum->network == 0) {
                ARRAY_PUSH(times->arena, &loaded, load.link);
            }
            *sum = (LinkLoad){load.link, sum->local + load.local, sum->network + load.network};
        }
    }
    for (int i = 0; i < loaded.count; i++) {
        add_distinct(times, &links->together, times->sums[loaded.items[i]]);
        times->sums[loaded.items[i]] = (LinkLoad){0};
    }
}

static const GroupLinks *links_of(TransferTimes *times, const Groups *groups, int rank, TransferOp op) {
    /* Groups meet on a node's links, and on its leaf's uplinks where those are scarce. */
    const Cluster *cluster = &times->job->cluster;
    bool scarce = cluster->network.oversubscription > 1 && cluster->network.nodes_per_leaf > 0;
    int near = cluster->gpus_per_node * (scarce ? cluster->network.nodes_per_leaf : 1);
    int in_run = rank % groups->run, group = rank / (groups->run * groups->size) * groups->run + in_run;
    int earlier = in_run < rank % near ? in_run : rank % near;
    int run_left = groups->run - in_run, near_left = near - rank % near;
    int siblings = earlier + (run_left < near_left ? run_left : near_left);
    TransferOp pattern = transfer_traits[op].pattern;
    for (int i = 0; i < times->known.count; i++) {
        const GroupLinks *known = times->known.items[i];
        if (known->pattern == pattern && known->step == groups->step && known->size == groups->size &&
            known->group == group && known->offset == groups->offset && known->siblings == siblings) {
            return known;
        }
    }
    GroupLinks *links = ARENA_NEW(times->arena, GroupLinks, 1);
    *links = (GroupLinks){.pattern = pattern,
                          .step = groups->step,
                          .size = groups->size,
                          .offset = groups->offset,
                          .group = group,
                          .first_sibling = group - earlier,
                          .siblings = siblings};
    lay(times, groups, op, links);
    ARRAY_PUSH(times->arena, &times->known, links);
    return links;
}

/* Of one of its `times`, alone. `busiest` receives the share that the siblings take of their fullest link. */
static TransferCost cost_alone(TransferTimes *times, const Groups *groups, int rank, Traffic traffic,
                               double *busiest) {
    *busiest = 0;
    if (traffic.transfer.amount <= 0 || !transfer_is_needed(traffic.transfer.op, groups)) {
        return (TransferCost){0};
    }
    const GroupLinks *links = links_of(times, groups, rank, traffic.transfer.op);
    times->costs = times->costs ? times->costs : ARENA_NEW(times->arena, KnownCost, REMEMBERED_COSTS);
    Transfer transfer = traffic.transfer;
    uint64_t hash = ((uint64_t)fmin(transfer.amount, 1e18) + (uint64_t)links->size + (uint64_t)links->group) *
                        0x9E3779B97F4A7C15U >>
                    32;
    KnownCost *known = &times->costs[(hash + transfer.op) % REMEMBERED_COSTS];
    if (known->links != links || known->traffic.transfer.op != transfer.op ||
        known->traffic.transfer.amount != transfer.amount ||
        known->traffic.transfer.most_per_s != transfer.most_per_s ||
        known->traffic.stretch != traffic.stretch) {
        *known = (KnownCost){links, traffic,
                             traffic_cost(times->fabric, &links->alone, traffic,
                                          times->job->stack.tuning.network_time,
                                          times->job->software.collective_algorithm),
                             0};
        for (int i = 0; i < links->together.loads.count; i++) {
            known->busiest = fmax(
                known->busiest, transfer_demand(times->fabric, links->together.loads.items[i], &known->cost));
        }
    }
    *busiest = known->busiest;
    return known->cost;
}

TransferCost transfer_time(TransferTimes *times, const Groups *groups, int rank, Traffic traffic) {
    double busiest = 0;
    TransferCost cost = cost_alone(times, groups, rank, traffic, &busiest);
    cost.transfer_s *= fmax(busiest, 1) * traffic.times;
    cost.latency_s *= traffic.times;
    cost.memory_bytes *= traffic.times;
    return cost;
}

double transfer_link_s(TransferTimes *times, const Groups *groups, Traffic traffic) {
    double busiest = 0;
    TransferCost cost = cost_alone(times, groups, 0, traffic, &busiest);
    return busiest * cost.transfer_s * traffic.times;
}
