#include "analysis/run/collective.h"

#include "models/collectives/flow.h"

/* One thread stands for all members: they arrive together, and the flow carries the traffic of each. */
static bool run_alone(Arena *arena, const Fabric *fabric, const Flow *flow, Outcome *outcome, Error *error) {
    Block step = {0};
    block_op(arena, &step, (Op){.code = OP_TRANSFER, .name = "the collective"});
    const int channel = 0;
    World world = {.resources = fabric_link_count(fabric), .steps = 1};
    ARRAY_PUSH(arena, &world.channels, (Channel){.members = 1, .variants = flow, .variant_count = 1});
    ARRAY_PUSH(arena, &world.threads, (Thread){.step = &step, .device = NO_DEVICE, .channels = &channel});
    return engine_run(arena, &world, NULL, outcome, error);
}

typedef struct {
    const Fabric *fabric;
    Footprint footprint;
    TransferOp op;
    Algorithm algorithm;
    CollectiveTime *time;
} Trial;

static bool time_one_size(Arena *scratch, void *context, Error *error) {
    const Trial *trial = context;
    CollectiveTime *time = trial->time;
    TransferCost cost = transfer_cost(trial->fabric, &trial->footprint,
                                      (Transfer){.op = trial->op, .amount = time->bytes}, trial->algorithm);
    if (cost.latency_s + cost.transfer_s >= clock_to_s(CLOCK_LIMIT_PS)) {
        return error_input(
            error, "this would take %s, which is past rigsim's limit; check the size and the link speeds",
            units_format(scratch, cost.latency_s + cost.transfer_s, UNIT_SECONDS));
    }
    Flow flow = transfer_flow(scratch, trial->fabric, &trial->footprint, &cost);
    Outcome outcome;
    if (!run_alone(scratch, trial->fabric, &flow, &outcome, error)) {
        return false;
    }
    int busiest = trial->footprint.loads.items[0].link;
    for (int i = 0; i < flow.demand_count; i++) {
        int link = flow.demands[i].resource;
        busiest = outcome.resource_busy_s[link] > outcome.resource_busy_s[busiest] ? link : busiest;
    }
    time->time_s = clock_to_s(outcome.step_ends_ps[1]);
    time->latency_s = clock_to_s(flow.latency_ps);
    time->algorithm_bytes_per_s = time->bytes / time->time_s;
    time->bus_bytes_per_s =
        time->algorithm_bytes_per_s * transfer_bus_factor(trial->op, trial->footprint.shape.members);
    time->algorithm = cost.algorithm;
    time->protocol = cost.protocol;
    time->busiest_link = fabric_link_kind(trial->fabric, busiest);
    time->busiest_link_share = outcome.resource_busy_s[busiest] / time->time_s;
    return true;
}

static bool check_algorithm(Arena *arena, const Job *job, const Trial *trial, Notes *notes, Error *error) {
    GroupShape shape = trial->footprint.shape;
    const char *name = algorithm_names[trial->algorithm];
    const char *obstacle = transfer_obstacle(trial->fabric, shape, TRANSFER_ALL_REDUCE, trial->algorithm);
    if (obstacle) {
        return key_error(error, &job->software.origin, "collective_algorithm",
                         "%s cannot run on %s: %s; use auto or ring", name, job->cluster.label, obstacle);
    }
    obstacle = transfer_obstacle(trial->fabric, shape, trial->op, trial->algorithm);
    if (obstacle) {
        notes_add(arena, notes, NOTE_NO_EFFECT, "software.collective_algorithm",
                  "software.collective_algorithm: %s has no effect on %s, as %s.", name,
                  transfer_op_names[trial->op], obstacle);
    }
    return true;
}

bool collective_simulate(Arena *arena, const Job *job, TransferOp op, CollectiveTimes *times, Notes *notes,
                         Error *error) {
    int count = cluster_gpus(&job->cluster);
    if (count < 2) {
        return key_error(error, &job->cluster.origin, "gpus_per_node",
                         "a collective needs two or more GPUs, and this cluster has one");
    }
    Fabric *fabric = NULL;
    if (!fabric_build(arena, &job->cluster, &fabric, error)) {
        return false;
    }
    int *gpus = ARENA_NEW(arena, int, count);
    for (int i = 0; i < count; i++) {
        gpus[i] = i;
    }
    Trial trial = {.fabric = fabric, .op = op, .algorithm = job->software.collective_algorithm};
    transfer_footprint(arena, fabric, op, gpus, count, &trial.footprint);
    if (!check_algorithm(arena, job, &trial, notes, error)) {
        return false;
    }
    fabric_note_unmeasured(arena, fabric, notes);
    for (int i = 0; i < times->count; i++) {
        trial.time = &times->items[i];
        if (!arena_with_scratch(time_one_size, &trial, error)) {
            return false;
        }
    }
    return true;
}
