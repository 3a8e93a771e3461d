#include "models/parallel/estimate/estimate.h"

#include <math.h>

/* For the guess alone: the bytes that casting, packing and summing move for a weight in a micro-batch. */
#define HANDLING_BYTES 12
/* Groups that straddle nodes are looked for at this many of the first nodes' ends. */
#define PROBED_NODES 3

struct StageCosts {
    int index;
    LayerRun weights;
    LayerCosts costs; /* of all its chunks */
    int layers;
    double ramp_s;     /* in which the first micro-batch reaches it, and the last goes back */
    double held_bytes; /* of activations, when its first backward pass starts */
    int held_passes;
};

typedef struct {
    double path_s, crowded_s;
} BlockTime;

static BlockTime time_block(TransferTimes *times, const Workforce *workforce, const Block *block, int rank) {
    double clocks_s[STREAM_COUNT] = {0}, signals_s[SIGNAL_LIMIT] = {0};
    BlockTime time = {0};
    for (int i = 0; i < block->ops.count; i++) {
        const Op *op = &block->ops.items[i];
        if (op->code == OP_KERNELS) {
            clocks_s[op->stream] += op->work_ps / PS_PER_S;
        } else if (op->code == OP_TRANSFER) {
            const Communicator *communicator = &workforce->communicators.items[op->index / SIDE_COUNT];
            TransferCost cost = transfer_time(times, &workforce->families.items[communicator->family].groups,
                                              rank, communicator->variants.items[op->amount]);
            clocks_s[op->stream] += transfer_total_s(cost);
            time.crowded_s += op->stream == STREAM_COMPUTE ? 0 : cost.transfer_s * cost.sm_share;
        } else if (op->code == OP_SIGNAL) {
            signals_s[op->index] = clocks_s[op->stream];
        } else if (op->code == OP_AWAIT) {
            clocks_s[op->stream] = fmax(clocks_s[op->stream], signals_s[op->index]);
        }
    }
    time.path_s = clocks_s[STREAM_COMPUTE];
    return time;
}

static LayerCosts combined(LayerCosts sum, const LayerCosts *more, double sign) {
    for (int pass = 0; pass < PASS_COUNT; pass++) {
        sum.path_s[pass] += sign * more->path_s[pass];
    }
    sum.host_s += sign * more->host_s;
    sum.crowded_s += sign * more->crowded_s;
    sum.saved_bytes += sign * more->saved_bytes;
    return sum;
}

static double all_passes_s(const LayerCosts *costs) {
    return costs->path_s[PASS_FORWARD] + costs->path_s[PASS_BACKWARD] + costs->path_s[PASS_WEIGHTS];
}

static LayerCosts cost_layer(Stage *stage, Profile *profile, int index, int rank) {
    LayerCosts costs = {0};
    for (Pass pass = PASS_FORWARD; pass < PASS_COUNT; pass++) {
        Block caller = {0};
        issue_layer(&stage->issuer, &caller, index, pass);
        const Block *block = caller.ops.items[0].callee;
        BlockTime time = time_block(profile->times, stage->issuer.workforce, block, rank);
        costs.path_s[pass] = time.path_s;
        costs.crowded_s += time.crowded_s;
        costs.host_s += block->issue_s;
        costs.saved_bytes += pass == PASS_FORWARD ? block->net.total_bytes : 0;
        profile->turning_bytes = pass == PASS_BACKWARD ? block->peak.total_bytes : profile->turning_bytes;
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

static double send_s(const Job *job, const StageSplit *split, Groups pairs) {
    double bytes = split->profile->model->network.layers.items[0]->output_bytes / pipeline_send_parts(job);
    Traffic traffic = {
        {.op = TRANSFER_SEND, .amount = bytes}, 1, issue_stretch(job, TRANSFER_SEND, STREAM_SEND_FORWARD)};
    return transfer_total_s(transfer_time(split->profile->times, &pairs, 0, traffic));
}

static void time_sends(const Job *job, StageSplit *split) {
    Placement placement = placement_of(job, 0, NULL);
    Groups pairs = placement_across(&placement, 1);
    split->first_send_s = split->mean_send_s = split->slowest_send_s = send_s(job, split, pairs);
    double leaving = placement_leaving_sends(&placement, &pairs);
    if (leaving > 0) {
        split->slowest_send_s = send_s(job, split, pairs);
        split->mean_send_s += leaving * (split->slowest_send_s - split->mean_send_s);
    }
}

StageSplit estimate_split(Arena *arena, const Job *job, const Profile *profile) {
    const Network *network = &profile->model->network;
    StageSplit split = {.profile = profile, .pipeline = pipeline_of(job)};
    split.boundaries = schedule_boundaries(arena, split.pipeline, network, job->stack.tuning.balances_stages);
    int chosen[] = {0, 0, 0, split.pipeline.stages - 1, slow_stage(job, profile)};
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

/* The most that the stage's GPUs may be left with, when there are several kinds. */
static double capacity_bytes(const Job *job) {
    double bytes = job->cluster.gpu.memory_bytes;
    for (int i = 0; i < job->cluster.other_gpus.count; i++) {
        bytes = fmax(bytes, job->cluster.other_gpus.items[i].device.memory_bytes);
    }
    return bytes;
}

static void bound_memory(const Stage *stage, const StageCosts *costs, Estimate *estimate) {
    const StackTuning *tuning = &stage->job->stack.tuning;
    Role role = {0};
    optimizer_resident(stage, &costs->weights, &role);
    double fixed_bytes = role.resident.total_bytes + tuning->runtime_bytes;
    double gradient_bytes = tuning->persistent_gradients ? 0 : stored_gradient_bytes(stage, &costs->weights);
    bool held_together =
        pipeline_alternates(stage->pipeline) && stage->pipeline.micro_batches > costs->held_passes;
    double held_bytes = costs->held_bytes + kept_weight_bytes(stage, &costs->weights);
    double passing_bytes =
        fmax(held_bytes + (held_together ? accumulated_gradient_bytes(stage, &costs->weights) : 0),
             gradient_bytes);
    double capacity = capacity_bytes(stage->job);
    estimate->least_fullness =
        fmax(estimate->least_fullness, ESTIMATE_MARGIN * (fixed_bytes + passing_bytes) / capacity);
    estimate->hopeless |= fixed_bytes + costs->held_bytes / costs->held_passes > capacity;
}

/* One transfer of all of a stage's weights or gradients. */
typedef struct {
    double seconds, latency_s, sm_share;
} Round;

static void add_transfer(const Stage *stage, const StageSplit *split, Round *round, Groups groups,
                         Transfer transfer) {
    Traffic traffic = {transfer, 1, issue_stretch(stage->job, transfer.op, STREAM_DATA)};
    TransferCost cost = transfer_time(split->profile->times, &groups, 0, traffic);
    round->seconds += cost.transfer_s;
    round->latency_s += cost.latency_s;
    round->sm_share = fmax(round->sm_share, cost.sm_share);
}

/* How often a step gathers the weights and reduces the gradients. */
typedef struct {
    double forward_gathers, gathers, reductions;
} RoundCounts;

static double weight_share(const Stage *stage, const LayerRun *all, int layer) {
    LayerRun run = layer_run(stage, layer, layer + 1);
    return all->trained > 0 && stage->job->training.finetune == FINETUNE_FULL
               ? fmin(run.trained / all->trained, 1)
               : 1.0 / 2;
}

static RoundCounts count_rounds(const Stage *stage, const LayerRun *all) {
    const Sharding *sharding = &stage->sharding;
    double micro_batches = stage->pipeline.micro_batches;
    RoundCounts counts = {1, 1, sharding->reduces_once ? 1 : micro_batches};
    if (sharding->fetches_weights) {
        const Network *network = &stage->issuer.model->network;
        bool again = !sharding->keeps_fetched && !sharding->once_a_step && network->has_ends;
        counts.forward_gathers = sharding->once_a_step ? 1 : micro_batches;
        counts.gathers =
            counts.forward_gathers * (again ? 2 - weight_share(stage, all, network->layers.count - 1) : 1);
    }
    return counts;
}

static void time_rounds(const Stage *stage, const StageSplit *split, const LayerRun *all, Round *gather,
                        Round *reduce) {
    const Job *job = stage->job;
    const Sharding *sharding = &stage->sharding;
    double rounds_to_a_join = sharding->joins_each_pass ? 1 : count_rounds(stage, all).reductions;
    for (int kind = 0; kind < WEIGHTS_KINDS; kind++) {
        const Replicas *replicas = &sharding->replicas[kind];
        double gradient_bytes = all->weights[kind].trained * sharding->sent_gradient_bytes;
        double weight_bytes = gathered_bytes(stage, all, (WeightsKind)kind);
        add_transfer(stage, split, reduce, replicas->within,
                     (Transfer){sharded_reduction(stage), gradient_bytes, 0});
        Round between = {0}; /* each round is charged its share */
        add_transfer(stage, split, &between, replicas->between,
                     (Transfer){TRANSFER_ALL_REDUCE, gradient_bytes / replicas->shards, 0});
        reduce->seconds += between.seconds / rounds_to_a_join;
        reduce->latency_s += between.latency_s / rounds_to_a_join;
        reduce->sm_share = fmax(reduce->sm_share, between.sm_share);
        if (sharding->fetches_weights || sharding->gathers_in_forward) {
            add_transfer(stage, split, gather, replicas->within,
                         (Transfer){TRANSFER_ALL_GATHER, weight_bytes, 0});
        }
        if (job->training.offload == OFFLOAD_ALL) {
            add_transfer(stage, split, gather, stage_groups(stage, AMONG_NONE),
                         (Transfer){TRANSFER_TO_DEVICE, weight_bytes / replicas->shards, 0});
        }
    }
}

/* The part of the data-parallel traffic that no pass can hide, with `latencies` transfers in each round. */
static double exposed_s(const Stage *stage, const StageCosts *costs, Round gather, Round reduce,
                        double latencies) {
    Pipeline pipeline = stage->pipeline;
    RoundCounts counts = count_rounds(stage, &costs->weights);
    double gathers_s = counts.gathers * (gather.seconds + latencies * gather.latency_s);
    double reductions_s = counts.reductions * (reduce.seconds + latencies * reduce.latency_s);
    double passes_s = all_passes_s(&costs->costs), forward_s = costs->costs.path_s[PASS_FORWARD];
    if (!stage->sharding.overlaps) {
        return fmax(0, gathers_s + reductions_s - costs->ramp_s);
    }
    if (pipeline.stages > 1 && !pipeline_alternates(pipeline)) {
        double window_s = fmin(pipeline.micro_batches, 2 * pipeline.stages) * passes_s;
        return fmax(0, fmax(gathers_s, reductions_s) - window_s - costs->ramp_s);
    }
    double gather_s = gathers_s / counts.gathers, reduction_s = reductions_s / counts.reductions;
    double regather_s = gathers_s / counts.forward_gathers - gather_s, backward_s = passes_s - forward_s;
    double excess_s = counts.forward_gathers * fmax(0, gather_s - forward_s) +
                      counts.reductions * fmax(0, regather_s + reduction_s - backward_s) +
                      fmax(0, counts.forward_gathers - counts.reductions) * fmax(0, regather_s - backward_s);
    return fmax(0, excess_s - costs->ramp_s);
}

/* In a pipeline, the first micro-batch waits in the first stage for the weights that were not fetched ahead,
 * and the last chunk's gradients have only their own pass to hide behind. */
static double likely_stalls_s(const Stage *stage, const StageCosts *costs, Round gather, Round reduce) {
    Pipeline pipeline = stage->pipeline;
    if (pipeline.stages == 1 || !stage->sharding.overlaps) {
        return 0;
    }
    double forward_s = costs->costs.path_s[PASS_FORWARD],
           backward_s = all_passes_s(&costs->costs) - forward_s;
    double waits_s = fmax(0, gather.seconds - forward_s);
    double earlier_chunks_s =
        backward_s * fmin(pipeline.stages, pipeline.micro_batches) * (pipeline.chunks - 1) / pipeline.chunks;
    double tail_s = fmax(fmax(0, reduce.seconds - backward_s) / pipeline.chunks,
                         reduce.seconds - backward_s - earlier_chunks_s);
    return waits_s + tail_s;
}

/* What the guess adds to the passes themselves. */
static double likely_losses_s(const Stage *stage, const StageSplit *split, const StageCosts *costs,
                              Round gather, Round reduce) {
    const Job *job = stage->job;
    const StackTuning *tuning = &job->stack.tuning;
    Pipeline pipeline = stage->pipeline;
    RoundCounts counts = count_rounds(stage, &costs->weights);
    double passes_s = all_passes_s(&costs->costs);
    double handling_s = tuning->fused_accumulation
                            ? 0
                            : costs->weights.trained * HANDLING_BYTES / job->cluster.gpu.memory_bytes_per_s;
    double host_s = costs->costs.host_s + 2 * pipeline.chunks * tuning->micro_batch_s;
    bool hides_sends = pipeline_receives_early(job);
    double sends_s = 2 * pipeline.chunks * split->mean_send_s;
    double each_s = fmax(passes_s + costs->costs.crowded_s + handling_s +
                             (hides_sends || pipeline.micro_batches == 1 ? 0 : sends_s),
                         fmax(host_s, pipeline.chunks * split->slowest_send_s));
    double crowded_s = counts.gathers * gather.seconds * gather.sm_share +
                       counts.reductions * reduce.seconds * reduce.sm_share;
    double edges_s = counts.reductions * (gather.seconds + reduce.seconds) / fmax(costs->layers, 1);
    return pipeline.micro_batches * (each_s - passes_s) + 2 * costs->index * split->mean_send_s +
           (stage->sharding.overlaps ? fmin(crowded_s, pipeline.micro_batches * passes_s / 2) : 0) +
           fmax(fmax(edges_s, likely_stalls_s(stage, costs, gather, reduce)),
                exposed_s(stage, costs, gather, reduce, fmax(costs->layers, 1)));
}

static void bound_time(Stage *stage, const StageSplit *split, const StageCosts *costs, Estimate *estimate) {
    Round gather = {0}, reduce = {0};
    time_rounds(stage, split, &costs->weights, &gather, &reduce);
    Block block = {0};
    stage->issuer.workforce = ARENA_NEW(stage->issuer.arena, Workforce, 1);
    optimizer_step(stage, &block, &costs->weights);
    BlockTime update = time_block(split->profile->times, stage->issuer.workforce, &block, 0);
    int micro_batches = stage->pipeline.micro_batches;
    double pipeline_s = micro_batches * all_passes_s(&costs->costs) + costs->ramp_s;
    double least_s = pipeline_s + exposed_s(stage, costs, gather, reduce, 0) + update.path_s;
    double sends_s = stage->pipeline.chunks * split->first_send_s;
    least_s = fmax(least_s, micro_batches * fmax(costs->costs.host_s, sends_s));
    estimate->least_s = fmax(estimate->least_s, ESTIMATE_MARGIN * least_s);
    estimate->likely_s =
        fmax(estimate->likely_s,
             pipeline_s + likely_losses_s(stage, split, costs, gather, reduce) + update.path_s);
}

Estimate estimate_plan(Arena *arena, const Job *job, const StageSplit *split) {
    Estimate estimate = {0};
    Stage stage = stage_of(arena, placement_of(job, 0, NULL), split->profile->model);
    stage.boundaries = split->boundaries;
    stage.sharding = sharding_of(&stage);
    for (int i = 0; i < split->stage_count; i++) {
        stage.index = split->stages[i].index;
        bound_memory(&stage, &split->stages[i], &estimate);
    }
    for (int i = 0; i < split->stage_count && estimate.least_fullness <= 1; i++) {
        stage.index = split->stages[i].index;
        bound_time(&stage, split, &split->stages[i], &estimate);
    }
    return estimate;
}
