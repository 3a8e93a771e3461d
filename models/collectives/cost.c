/* What one transfer costs alone. Every algorithm that can run is costed with every protocol, and the
 * fastest is taken, as NCCL's tuner aims to do:
 *
 *     time = start + hops × hop latency + time on the busiest link + time to fill the pipeline
 *
 * The constants are in topologies/catalog/links.yaml. */
#include <assert.h>
#include <math.h>

#include "models/collectives/routes.h"

/* NCCL drops channels that would carry less than this, and reduces in the switch with this many. */
#define CHANNEL_LEAST_BYTES (32 * KIB)
#define SWITCH_CHANNELS 16
/* The rate of parallel aggregated trees over a ring's, in NCCL's tuning model. No measurement checks it. */
#define PAT_EFFICIENCY 0.75
/* A thread that waits for a full socket copies nothing, so its time and the wire's join by this norm. */
#define SOCKET_KNEE 3

const char *const algorithm_names[] = {"auto", "ring", "tree", "nvls", NULL};

typedef enum {
    PROTOCOL_LL,
    PROTOCOL_LL128,
    PROTOCOL_SIMPLE,
    PROTOCOL_COUNT
} Protocol;

static const char *const protocol_names[] = {"LL", "LL128", "Simple"};

typedef struct {
    const Fabric *fabric;
    const Footprint *footprint;
    GroupShape shape;
    TransferOp op;
    double bytes;
    const Transport *local;
    const Transport *network; /* NULL inside one node */
} Problem;

/* What an algorithm does, whatever the protocol. */
typedef struct {
    const char *name;
    double local_amount, network_amount;
    double local_efficiency, network_efficiency; /* over a ring's with the Simple protocol */
    double local_hops, network_hops;
    double paced_hops; /* local hops that wait for the host to post a message to a NIC */
    double posts;      /* messages posted one after another */
    double switch_s;
    double ramp_factor;
    double overlap; /* the share of the time on the wire that can pass while other data waits out a hop */
    double least_wire_s;
    double copy_s;
    double memory_bytes;
    int channels;
    bool direct, simple_only;
    bool duplex; /* the process that sends to the network also receives from it */
} Schedule;

/* Seconds that the busiest link needs for the local traffic, for the network traffic, and for both. */
typedef struct {
    double local_s, network_s, both_s;
    double slot_s; /* the local traffic on the GPUs' own PCIe links */
    double nic_s;  /* the network traffic on the NICs and the uplinks beyond them */
} Busiest;

double transfer_bus_factor(TransferOp op, int members) {
    int passes = transfer_traits[op].bus_passes;
    return passes > 0 ? passes * ((members - 1.0) / members) : 1;
}

const char *transfer_obstacle(const Fabric *fabric, GroupShape shape, TransferOp op, Algorithm algorithm) {
    if (algorithm == ALGORITHM_AUTO) {
        return NULL;
    }
    if (transfer_traits[op].direct) {
        return "this operation sends straight to each receiver";
    }
    if (algorithm == ALGORITHM_RING) {
        return NULL;
    }
    if (op != TRANSFER_ALL_REDUCE && op != TRANSFER_BARRIER) {
        return "rigsim runs it only for all-reduce";
    }
    if (algorithm == ALGORITHM_TREE) {
        return fabric->torus.axes > 0 && shape.nodes == 1 ? "a torus runs rings along its axes" : NULL;
    }
    if (fabric->interconnect != INTERCONNECT_NVSWITCH || fabric->peer.switch_efficiency <= 0) {
        return "it needs an NVSwitch of the H100's generation or later";
    }
    return shape.node_members < 2 ? "it needs two or more GPUs on a node" : NULL;
}

static Busiest busiest_links(const Fabric *fabric, const Footprint *footprint, double local_amount,
                             double network_amount) {
    Busiest busiest = {0};
    for (int i = 0; i < footprint->loads.count; i++) {
        LinkLoad load = footprint->loads.items[i];
        double local_s = load.local * local_amount / fabric->capacity[load.link];
        double network_s = load.network * network_amount / fabric->capacity[load.link];
        busiest.local_s = local_s > busiest.local_s ? local_s : busiest.local_s;
        busiest.network_s = network_s > busiest.network_s ? network_s : busiest.network_s;
        busiest.both_s = local_s + network_s > busiest.both_s ? local_s + network_s : busiest.both_s;
        bool is_slot =
            load.link >= fabric->first[LINK_PCIE_OUT] && load.link < fabric->first[LINK_PCIE_IN + 1];
        busiest.slot_s = is_slot && local_s > busiest.slot_s ? local_s : busiest.slot_s;
        bool is_nic = load.link >= fabric->first[LINK_NIC_OUT] && load.link < fabric->first[LINK_LEAF_IN + 1];
        busiest.nic_s = is_nic && network_s > busiest.nic_s ? network_s : busiest.nic_s;
    }
    return busiest;
}

static Schedule ring_schedule(const Problem *problem) {
    const Fabric *fabric = problem->fabric;
    GroupShape shape = problem->shape;
    double passes = problem->op == TRANSFER_ALL_REDUCE ? 2 : 1;
    double sent = problem->bytes * transfer_bus_factor(problem->op, shape.members);
    Schedule ring = {
        .name = "ring",
        .local_amount = sent,
        .network_amount = problem->network ? sent : 0,
        .local_efficiency = 1,
        .network_efficiency = 1,
        .ramp_factor = 1,
        .memory_bytes = passes * problem->bytes + sent,
        .channels = shape.channels,
        .duplex = shape.node_members == 1,
    };
    if (problem->network) {
        ring.network_hops = passes * (shape.nodes - 1);
        ring.paced_hops = passes * (shape.members - shape.nodes);
        double slices =
            problem->bytes / shape.members / fmax(shape.channels, 1) / fabric->collectives.ring_slice_bytes;
        ring.overlap = slices > 1 ? 1 - 1 / slices : 0;
        ring.local_efficiency = shape.route == ROUTE_PEER ? fabric->collectives.mixed_ring_efficiency : 1;
    } else {
        ring.local_hops = passes * shape.ring_steps;
    }
    const CollectiveConstants *constants = &fabric->collectives;
    if (shape.route > ROUTE_PEER) {
        double rate =
            shape.crosses_sockets ? constants->socket_ring_bytes_per_s : constants->pcie_ring_bytes_per_s;
        ring.least_wire_s = sent / (rate * fabric->tuning.local_bandwidth);
    } else if (problem->op != TRANSFER_BROADCAST && shape.channels > 0 && !problem->network) {
        /* The last step only copies a GPU's own part, and sends nothing. */
        ring.copy_s =
            problem->bytes / shape.members / (constants->copy_memory_share * fabric->memory_bytes_per_s);
    }
    return ring;
}

/* A chain inside each node, and two binary trees between nodes that carry half the data each. */
static Schedule tree_schedule(const Problem *problem) {
    const CollectiveConstants *constants = &problem->fabric->collectives;
    GroupShape shape = problem->shape;
    double nodes = shape.nodes;
    /* Beyond two nodes the busiest sends twice the data, which is more than the average. */
    double balance = shape.nodes > 2 ? (nodes - 1) / nodes : 1;
    double sent =
        problem->bytes * (problem->network ? 2 : transfer_bus_factor(TRANSFER_ALL_REDUCE, shape.members));
    double least_wire_s = ring_schedule(problem).least_wire_s;
    if (problem->network && problem->local->tree_bytes_per_s > 0) {
        /* A tree's thread blocks sum several inputs each, and only a few serve each NIC. */
        least_wire_s = fmax(least_wire_s, sent / (shape_rails(shape) * problem->local->tree_bytes_per_s));
    }
    return (Schedule){
        .name = "tree",
        .local_amount = sent,
        .network_amount = 2 * problem->bytes * (nodes - 1) / nodes,
        .local_efficiency = constants->tree_local_efficiency,
        .network_efficiency = constants->tree_network_efficiency * balance,
        .local_hops = 2 * (shape.node_members - 1),
        .network_hops = 2 * floor(log2(nodes)),
        .ramp_factor = constants->tree_ramp_factor,
        .least_wire_s = least_wire_s,
        .memory_bytes = 2 * problem->bytes + sent,
        .channels = shape.channels,
        .duplex = true,
    };
}

/* Each GPU sends all its data to the switch, then its own share of the sum to be multicast. */
static Schedule switch_schedule(const Problem *problem) {
    double gpus = problem->shape.node_members;
    Schedule schedule = tree_schedule(problem);
    schedule.name = "nvls";
    /* Across nodes the footprint is a chain's, which leaves out one hop in `gpus`. */
    schedule.local_amount = problem->bytes * (gpus + 1) / (problem->network ? gpus - 1 : gpus);
    schedule.local_efficiency = problem->local->switch_efficiency;
    schedule.local_hops = 0;
    schedule.least_wire_s = 0;
    schedule.switch_s = problem->local->switch_s;
    schedule.ramp_factor = problem->network ? schedule.ramp_factor : 1;
    schedule.memory_bytes = 2 * problem->bytes;
    schedule.channels = SWITCH_CHANNELS;
    schedule.simple_only = true;
    return schedule;
}

/* Parallel aggregated trees, for an all-gather or a reduce-scatter with one GPU on each node. Each sends as
 * much as in a ring, but to peers at doubling distances. */
static Schedule pat_schedule(const Problem *problem) {
    Schedule schedule = ring_schedule(problem);
    schedule.name = "pat";
    schedule.network_efficiency = PAT_EFFICIENCY;
    schedule.network_hops = ceil(log2(problem->shape.nodes));
    schedule.posts = problem->shape.nodes - 1;
    schedule.simple_only = true;
    return schedule;
}

/* The footprint is a ring's, which leaves each leaf once. That would flatter PAT where uplinks are scarce. */
static bool pat_runs(const Problem *problem) {
    bool gathers = problem->op == TRANSFER_ALL_GATHER || problem->op == TRANSFER_REDUCE_SCATTER;
    return gathers && problem->shape.node_members == 1 && problem->shape.nodes > 2 &&
           problem->local->channels > 0 && problem->fabric->per_node[LINK_LEAF_OUT] == 0;
}

static Schedule direct_schedule(const Problem *problem) {
    GroupShape shape = problem->shape;
    bool exchange = problem->op == TRANSFER_ALL_TO_ALL;
    return (Schedule){
        .name = "direct",
        .local_amount = problem->bytes,
        .network_amount = problem->network ? problem->bytes : 0,
        .local_efficiency = exchange ? problem->local->direct_efficiency : 1,
        .network_efficiency = problem->network ? problem->network->direct_efficiency : 1,
        .local_hops = exchange ? 1 + log2(shape.node_members) : 1,
        .network_hops = problem->network ? 1 : 0,
        .posts = exchange ? 2 * (shape.members - shape.node_members) : 0, /* a send and a receive */
        .ramp_factor = exchange ? 1 : problem->fabric->collectives.send_ramp_factor,
        .memory_bytes = problem->bytes * (problem->op == TRANSFER_SEND ? 1 : 2),
        .channels = shape.channels,
        .direct = true,
        .duplex = exchange || (problem->op == TRANSFER_SEND_RECV && shape.node_members == 1),
    };
}

static bool protocol_runs(const Problem *problem, const Schedule *schedule, Protocol protocol) {
    if (protocol == PROTOCOL_SIMPLE) {
        return true;
    }
    if (schedule->simple_only || problem->local->channels == 0) {
        return false;
    }
    return protocol == PROTOCOL_LL ||
           (!schedule->direct && problem->local->ll128 && (!problem->network || problem->network->ll128));
}

static double by_protocol(const Problem *problem, Protocol protocol, double ll, double simple) {
    double share = problem->fabric->collectives.ll128_step_share;
    return protocol == PROTOCOL_LL ? ll : protocol == PROTOCOL_SIMPLE ? simple : ll + share * (simple - ll);
}

static double latency_s(const Problem *problem, const Schedule *schedule, Protocol protocol) {
    const Fabric *fabric = problem->fabric;
    const CollectiveConstants *constants = &fabric->collectives;
    const Transport *local = problem->local;
    const Transport *network = problem->network;
    double start_s = local->start_s + schedule->switch_s;
    if (!schedule->direct && !schedule->simple_only && local->channels > 0 && protocol != PROTOCOL_LL) {
        start_s += protocol == PROTOCOL_LL128 ? constants->ll128_start_s : constants->bulk_start_s;
    }
    double hop_s = by_protocol(problem, protocol, local->step_s, local->step_s + local->bulk_step_s) *
                   fabric->tuning.local_latency;
    double total_s = start_s * fabric->tuning.local_latency + schedule->local_hops * hop_s;
    if (network) {
        double scale = fabric->tuning.network_latency;
        double post_s = network->post_s * scale;
        double paced_s = by_protocol(problem, protocol, post_s, post_s * constants->bulk_post_factor);
        total_s += schedule->network_hops *
                   by_protocol(problem, protocol, network->step_s, network->step_s + network->bulk_step_s) *
                   scale;
        total_s += schedule->paced_hops * fmax(hop_s, paced_s) + schedule->posts * post_s;
    }
    return total_s;
}

static double protocol_efficiency(const Problem *problem, const Transport *transport, Protocol protocol) {
    if (protocol == PROTOCOL_LL128) {
        return problem->fabric->collectives.ll128_efficiency;
    }
    return protocol == PROTOCOL_LL ? transport->ll_efficiency : 1;
}

/* One process on each node serves all the sockets of a ring or a tree. In an exchange each serves its own. */
static double sockets_s(const Problem *problem, const Schedule *schedule, double on_wire_s) {
    GroupShape shape = problem->shape;
    double sent = schedule->network_amount;
    if (problem->op == TRANSFER_ALL_TO_ALL) {
        sent *= (double)(shape.members - shape.node_members) / shape.members;
    }
    double thread_s = sent / wiring_socket_rate(problem->fabric, schedule->duplex);
    return pow(pow(thread_s, SOCKET_KNEE) + pow(on_wire_s, SOCKET_KNEE), 1.0 / SOCKET_KNEE);
}

static double wire_s(const Problem *problem, const Schedule *schedule, Busiest busiest, Protocol protocol) {
    const Fabric *fabric = problem->fabric;
    const Transport *network = problem->network;
    /* A peer link's capacity is already a ring's rate. A PCIe link's is that of a plain copy, which one GPU's
     * kernel does not reach. */
    double slot_efficiency = problem->local->efficiency;
    if (problem->shape.route == ROUTE_STAGED && problem->shape.crosses_sockets) {
        slot_efficiency *= fabric->collectives.staged_socket_efficiency;
    }
    double local_s = fmax(busiest.local_s, busiest.slot_s / slot_efficiency);
    local_s = fmax(local_s / schedule->local_efficiency, schedule->least_wire_s);
    double time_s = local_s / protocol_efficiency(problem, problem->local, protocol);
    if (network) {
        double network_s = network->thread_bytes_per_s > 0 ? sockets_s(problem, schedule, busiest.network_s)
                                                           : busiest.network_s;
        time_s = fmax(time_s, network_s / (schedule->network_efficiency *
                                           protocol_efficiency(problem, network, protocol)));
    }
    return fmax(fmax(time_s, busiest.both_s), schedule->memory_bytes / fabric->memory_bytes_per_s);
}

/* Near the smaller of two times when they are far apart, and half of either when they are equal. */
static double soft_min(double a_s, double b_s) {
    return a_s + b_s > 0 ? a_s * b_s / (a_s + b_s) : 0;
}

/* A small message moves in small chunks that leave the links partly idle. The loss grows with the message
 * until chunks reach their full size, and then stays at a few times the latency. */
static double ramp_s(const Problem *problem, const Schedule *schedule, double on_wire_s, double latency) {
    const Transport *transport = problem->network ? problem->network : problem->local;
    double small_s = transport->ramp_slowdown * on_wire_s;
    double large_s = transport->ramp_latencies * latency;
    return schedule->ramp_factor * soft_min(small_s, large_s);
}

/* Replaces `best` where a protocol makes this schedule faster. */
static void consider_on(const Problem *problem, Schedule schedule, Busiest busiest, TransferCost *best) {
    const Fabric *fabric = problem->fabric;
    double channels = fmin(schedule.channels, ceil(problem->bytes / CHANNEL_LEAST_BYTES));
    for (Protocol protocol = PROTOCOL_LL; protocol < PROTOCOL_COUNT; protocol++) {
        if (!protocol_runs(problem, &schedule, protocol)) {
            continue;
        }
        double latency = latency_s(problem, &schedule, protocol);
        double transfer_s = wire_s(problem, &schedule, busiest, protocol);
        if (protocol != PROTOCOL_LL && schedule.copy_s > 0) {
            /* A copy that is short beside the time on the wire hides behind it. */
            transfer_s = hypot(transfer_s, schedule.copy_s);
        }
        double hidden_s = soft_min(latency, schedule.overlap * transfer_s);
        transfer_s += ramp_s(problem, &schedule, transfer_s, latency);
        latency -= hidden_s;
        if (!best->algorithm || latency + transfer_s < best->latency_s + best->transfer_s) {
            *best = (TransferCost){
                .latency_s = latency,
                .transfer_s = transfer_s,
                .local_amount = schedule.local_amount,
                .network_amount = schedule.network_amount,
                /* Even a small GPU keeps half of its units for the kernels beside the collective. */
                .sm_share = fmin(channels / fmax(fabric->compute_units, 1), 0.5),
                .memory_bytes = schedule.memory_bytes,
                .algorithm = schedule.name,
                .protocol = protocol_names[protocol],
            };
        }
    }
}

static void consider(const Problem *problem, Schedule schedule, TransferCost *best) {
    consider_on(
        problem, schedule,
        busiest_links(problem->fabric, problem->footprint, schedule.local_amount, schedule.network_amount),
        best);
}

/* A ring may leave NICs unused. Its fewer channels then move more slices each, which hides more of its hops.
 */
static void consider_rings(Problem problem, TransferCost *best) {
    Schedule ring = ring_schedule(&problem);
    Busiest all = busiest_links(problem.fabric, problem.footprint, ring.local_amount, ring.network_amount);
    consider_on(&problem, ring, all, best);
    if (problem.network && problem.network->thread_bytes_per_s > 0 &&
        ring.channels > problem.fabric->pcie.channels) {
        /* Sockets are so slow that the few channels of a ring over PCIe fill them, whatever joins the GPUs.
         */
        problem.shape.channels = ring.channels = problem.fabric->pcie.channels;
        consider_on(&problem, ring_schedule(&problem), all, best);
    }
    int rails = shape_rails(problem.shape);
    int each = problem.fabric->network.channels;
    for (int used = problem.network ? (ring.channels - 1) / each : 0; used > 0; used--) {
        Busiest fewer = all;
        fewer.network_s = fmax(all.network_s, all.nic_s * rails / used);
        if (fewer.network_s >= best->latency_s + best->transfer_s) {
            break;
        }
        problem.shape.channels = used * each;
        consider_on(&problem, ring_schedule(&problem), fewer, best);
    }
}

static const Transport *local_transport(const Fabric *fabric, GroupShape shape) {
    if (shape.route == ROUTE_STAGED) {
        return &fabric->staged;
    }
    return shape.route == ROUTE_PCIE ? &fabric->pcie : &fabric->peer;
}

static TransferCost collective_cost(const Fabric *fabric, const Footprint *footprint, Transfer transfer,
                                    Algorithm algorithm) {
    assert(fabric && footprint->shape.members > 1);
    bool barrier = transfer.op == TRANSFER_BARRIER;
    Problem problem = {
        .fabric = fabric,
        .footprint = footprint,
        .shape = footprint->shape,
        .op = barrier ? TRANSFER_ALL_REDUCE : transfer.op,
        .bytes = barrier ? 0 : transfer.amount,
        .local = local_transport(fabric, footprint->shape),
        .network = footprint->shape.nodes > 1 ? &fabric->network : NULL,
    };
    TransferCost best = {0};
    if (transfer_traits[problem.op].direct) {
        consider(&problem, direct_schedule(&problem), &best);
        return best;
    }
    bool forced =
        algorithm != ALGORITHM_AUTO && !transfer_obstacle(fabric, problem.shape, problem.op, algorithm);
    for (Algorithm candidate = ALGORITHM_RING; candidate <= ALGORITHM_NVLS; candidate++) {
        if (forced ? candidate != algorithm
                   : transfer_obstacle(fabric, problem.shape, problem.op, candidate) != NULL) {
            continue;
        }
        if (candidate == ALGORITHM_RING) {
            consider_rings(problem, &best);
        } else {
            consider(&problem,
                     candidate == ALGORITHM_TREE ? tree_schedule(&problem) : switch_schedule(&problem),
                     &best);
        }
    }
    if (!forced && pat_runs(&problem)) {
        consider(&problem, pat_schedule(&problem), &best);
    }
    return best;
}

TransferCost transfer_cost(const Fabric *fabric, const Footprint *footprint, Transfer transfer,
                           Algorithm algorithm) {
    TransferCost cost = {.algorithm = "direct", .protocol = "none"};
    if (transfer_traits[transfer.op].with_host) {
        cost.local_amount = transfer.amount;
        cost.transfer_s = busiest_links(fabric, footprint, transfer.amount, 0).both_s;
        bool copies = transfer.op == TRANSFER_TO_DEVICE || transfer.op == TRANSFER_TO_HOST;
        if (copies && !fabric->unified_memory) {
            cost.latency_s = fabric->pcie.start_s;
            cost.memory_bytes = transfer.amount;
            cost.transfer_s = fmax(cost.transfer_s, transfer.amount / fabric->memory_bytes_per_s);
        }
    } else if (footprint->shape.members > 1) {
        cost = collective_cost(fabric, footprint, transfer, algorithm);
    } else {
        return cost;
    }
    if (transfer.most_per_s > 0) {
        cost.transfer_s = fmax(cost.transfer_s, transfer.amount / transfer.most_per_s);
    }
    return cost;
}
