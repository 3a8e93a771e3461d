#include "models/parallel/estimate/profile.h"

#include <math.h>

#include "models/collectives/flow.h"
#include "models/parallel/estimate/overlap.h"

/* Groups that straddle nodes are looked for at this many of the first nodes' ends. */
#define PROBED_NODES 3

double block_path_s(TransferTimes *times, const Workforce *workforce, const Block *block, int rank) {
    double clocks_s[STREAM_COUNT] = {0}, signals_s[SIGNAL_LIMIT] = {0};
    Overlap overlap = {0};
    for (int i = 0; i < block->ops.count; i++) {
        const Op *op = &block->ops.items[i];
        double *clock_s = &clocks_s[op->stream];
        if (op->code == OP_KERNELS) {
            *clock_s += op->work_ps / PS_PER_S;
            overlap_kernels(&overlap, op, op->work_ps / PS_PER_S);
        } else if (op->code == OP_TRANSFER) {
            const Communicator *communicator = &workforce->communicators.items[op->index / SIDE_COUNT];
            TransferCost cost = transfer_time(times, &workforce->families.items[communicator->family].groups,
                                              rank, communicator->variants.items[op->amount]);
            *clock_s += transfer_total_s(cost);
            if (op->stream == STREAM_MODEL) {
                overlap_transfer(&overlap, clocks_s[STREAM_COMPUTE], cost.transfer_s, cost.sm_share,
                                 transfer_memory_share(times->fabric, &cost));
            }
        } else if (op->code == OP_SIGNAL) {
            signals_s[op->index] = *clock_s;
        } else if (op->code == OP_AWAIT) {
            *clock_s = fmax(*clock_s, signals_s[op->index]);
        } else if (op->code == OP_FOLLOW) {
            *clock_s = fmax(*clock_s, clocks_s[op->index]);
            *clock_s = op->index == STREAM_MODEL ? overlap_join(&overlap, *clock_s) : *clock_s;
        }
    }
    return clocks_s[STREAM_COMPUTE];
}

static LayerCosts combined(LayerCosts sum, const LayerCosts *more, double sign) {
    for (int pass = 0; pass < PASS_COUNT; pass++) {
        sum.path_s[pass] += sign * more->path_s[pass];
    }
    sum.host_s += sign * more->host_s;
    sum.saved_bytes += sign * more->saved_bytes;
    return sum;
}

static LayerCosts cost_layer(Stage *stage, Profile *profile, int index, int rank) {
    LayerCosts costs = {0};
    for (Pass pass = PASS_FORWARD; pass < PASS_COUNT; pass++) {
        Block caller = {0};
        issue_layer(&stage->issuer, &caller, index, pass);
        const Block *block = caller.ops.items[0].callee;
        costs.path_s[pass] = block_path_s(profile->times, stage->issuer.workforce, block, rank);
        costs.host_s += block->issue_s;
        costs.saved_bytes += pass == PASS_FORWARD ? block->net.total_bytes : 0;
        profile->turning_bytes = pass == PASS_BACKWARD ? block->peak.total_bytes : profile->turning_bytes;
    }
    if (profile->model->reference) {
        Issuer frozen = stage->issuer;
        frozen.model = profile->model->reference;
        Block caller = {0};
        issue_layer(&frozen, &caller, index, PASS_FORWARD);
        costs.path_s[PASS_FORWARD] +=
            block_path_s(profile->times, frozen.workforce, caller.ops.items[0].callee, rank);
        costs.host_s += caller.issue_s;
    }
    return costs;
}

static const LayerCosts *cost_layers(Arena *arena, Stage *stage, Profile *profile, int rank) {
    const Network *network = &profile->model->network;
    LayerCosts *before = ARENA_NEW(arena, LayerCosts, network->layers.count + 1);
    LayerCosts costs = {0};
    for (int i = 0; i < network->layers.count; i++) {
        if (i == 0 || network->layers.items[i] != network->layers.items[i - 1]) {
            costs = cost_layer(stage, profile, i, rank);
        }
        before[i + 1] = combined(before[i], &costs, 1);
    }
    return before;
}

/* Whether a layer's groups lie on some nodes otherwise than on the first. */
static bool may_straddle(const Job *job) {
    const ParallelSpec *plan = &job->parallel;
    int spans[] = {plan->tensor, plan->tensor * plan->context, job_expert_tensor(job) * plan->expert};
    int per_node = job->cluster.gpus_per_node;
    bool uneven = false;
    for (int i = 0; i < COUNT_OF(spans); i++) {
        uneven |= spans[i] % per_node != 0 && per_node % spans[i] != 0;
    }
    return uneven;
}

Profile estimate_profile(Arena *arena, const Job *job, TransferTimes *times) {
    Profile profile = {.times = times, .model = ARENA_NEW(arena, DeviceModel, 1)};
    *profile.model = device_model(arena, job, &job->cluster.gpu, workload_micro_batch(job));
    int end = profile.model->network.layers.count;
    Stage stage = stage_of(arena, placement_of(job, 0, NULL), profile.model);
    stage.issuer.workforce = ARENA_NEW(arena, Workforce, 1);
    profile.before = profile.slow_before = cost_layers(arena, &stage, &profile, 0);
    for (int node = 1; node < job->cluster.nodes && node <= PROBED_NODES && may_straddle(job); node++) {
        int rank = node * job->cluster.gpus_per_node - 1;
        const LayerCosts *probed = cost_layers(arena, &stage, &profile, rank);
        if (all_passes_s(&probed[end]) < all_passes_s(&profile.before[end])) {
            profile.before = probed;
        } else if (all_passes_s(&probed[end]) > all_passes_s(&profile.slow_before[end])) {
            profile.slow_before = probed;
            profile.slow_rank = rank;
        }
    }
    return profile;
}

int profile_layers(const Profile *profile) {
    return profile->model->network.layers.count - 2 * profile->model->network.has_ends;
}

static LayerCosts slot_costs(const StageSplit *split, const LayerCosts *before, int slot) {
    return combined(before[split->boundaries[slot + 1]], &before[split->boundaries[slot]], -1);
}

static int slow_stage(const Job *job, const Profile *profile) {
    return profile->slow_rank / job_stage_ranks(job);
}

static StageCosts cost_stage(Arena *arena, const Job *job, const StageSplit *split, int index) {
    Pipeline pipeline = split->pipeline;
    Stage stage = stage_of(arena, placement_of(job, 0, NULL), split->profile->model);
    stage.boundaries = split->boundaries;
    stage.index = index;
    StageCosts costs = {.index = index, .weights = all_layers(&stage)};
    const Profile *profile = split->profile;
    const LayerCosts *before = index == slow_stage(job, profile) ? profile->slow_before : profile->before;
    int *opening = ARENA_NEW(arena, int, pipeline.chunks);
    schedule_opening(pipeline, index, opening);
    for (int chunk = 0; chunk < pipeline.chunks; chunk++) {
        int slot = chunk * pipeline.stages + index;
        LayerCosts own = slot_costs(split, before, slot);
        costs.costs = combined(costs.costs, &own, 1);
        costs.layers += split->boundaries[slot + 1] - split->boundaries[slot];
        costs.held_bytes += opening[chunk] * own.saved_bytes;
        costs.held_passes += opening[chunk];
    }
    costs.held_bytes += index == pipeline.stages - 1 ? split->profile->turning_bytes : 0;
    const LayerCosts *earlier = &split->profile->before[split->boundaries[index]];
    /* Under a zero-bubble schedule, the passes that were put off fill the way back. */
    costs.ramp_s = earlier->path_s[PASS_FORWARD] +
                   (schedule_traits[pipeline.schedule].splits_backward ? 0 : earlier->path_s[PASS_BACKWARD]);
    return costs;
}

/* The first and the last of the stages with most work. The first holds most; the last waits longest. */
static void find_heaviest(const StageSplit *split, int *first, int *last) {
    double most_s = 0;
    for (int stage = 0; stage < split->pipeline.stages; stage++) {
        double seconds = 0;
        for (int chunk = 0; chunk < split->pipeline.chunks; chunk++) {
            int slot = chunk * split->pipeline.stages + stage;
            seconds += all_passes_s(&split->profile->before[split->boundaries[slot + 1]]) -
                       all_passes_s(&split->profile->before[split->boundaries[slot]]);
        }
        *first = seconds * ESTIMATE_MARGIN > most_s ? stage : *first;
        *last = seconds > most_s * ESTIMATE_MARGIN ? stage : *last;
        most_s = fmax(most_s, seconds);
    }
}

/* Of the smallest tensor that any stage hands on. */
static Traffic send_traffic(const Job *job, const StageSplit *split) {
    const Network *network = &split->profile->model->network;
    double bytes = INFINITY;
    for (int slot = 1; slot < split->pipeline.stages * split->pipeline.chunks; slot++) {
        bytes = fmin(bytes, network->layers.items[split->boundaries[slot] - 1]->output_bytes);
    }
    return (Traffic){{.op = TRANSFER_SEND, .amount = bytes / pipeline_send_parts(job)},
                     1,
                     issue_stretch(job, TRANSFER_SEND, STREAM_SEND_FORWARD)};
}

/* The sends that cross the end of the first `gpus`, where those hold more than a stage; otherwise 0. */
static double leaving_send_s(const Job *job, const StageSplit *split, Traffic traffic, int gpus) {
    int ranks = job_stage_ranks(job), all = ranks * split->pipeline.stages;
    if (gpus <= ranks || gpus + ranks > all) {
        return 0;
    }
    int together = gpus % ranks == 0 ? ranks : 1;
    Groups pairs = groups_paired(0, all, gpus - together, together, ranks, true);
    return transfer_total_s(transfer_time(split->profile->times, &pairs, 0, traffic));
}

static void time_sends(const Job *job, StageSplit *split) {
    const Cluster *cluster = &job->cluster;
    Pipeline pipeline = split->pipeline;
    Placement placement = placement_of(job, 0, NULL);
    Traffic traffic = send_traffic(job, split);
    Groups pairs = placement_across(&placement, 1);
    split->first_send_s = transfer_total_s(transfer_time(split->profile->times, &pairs, 0, traffic));
    double node_s = leaving_send_s(job, split, traffic, cluster->gpus_per_node);
    double leaf_s =
        leaving_send_s(job, split, traffic, cluster->gpus_per_node * cluster->network.nodes_per_leaf);
    double leaving = fmin(1, (cluster->nodes - 1.0) / (pipeline.stages - 1));
    split->mean_send_s = split->first_send_s + leaving * fmax(0, node_s - split->first_send_s);
    split->sending_s = pipeline.chunks * fmax(split->first_send_s, fmax(node_s, leaf_s));
    /* A stage that fills whole nodes sends forwards and backwards over the same links. */
    if (job_stage_ranks(job) % cluster->gpus_per_node == 0) {
        int sends = 2 * pipeline.chunks - (pipeline.stages == 2);
        split->sending_s =
            fmax(split->sending_s, sends * transfer_link_s(split->profile->times, &pairs, traffic));
    }
}

StageSplit estimate_split(Arena *arena, const Job *job, const Profile *profile) {
    const Network *network = &profile->model->network;
    StageSplit split = {.profile = profile, .pipeline = pipeline_of(job)};
    split.boundaries = schedule_boundaries(arena, split.pipeline, network, job->stack.tuning.balances_stages);
    int straddling = stages_straddle(job) ? (job->cluster.gpus_per_node - 1) / job_stage_ranks(job) : 0;
    int chosen[] = {0, 0, 0, split.pipeline.stages - 1, slow_stage(job, profile), straddling};
    find_heaviest(&split, &chosen[1], &chosen[2]);
    split.stages = ARENA_NEW(arena, StageCosts, COUNT_OF(chosen));
    for (int i = 0; i < COUNT_OF(chosen); i++) {
        int first = 0;
        while (chosen[first] != chosen[i]) {
            first++;
        }
        if (first == i) {
            split.stages[split.stage_count++] = cost_stage(arena, job, &split, chosen[i]);
        }
    }
    if (split.pipeline.stages > 1) {
        time_sends(job, &split);
    }
    return split;
}
