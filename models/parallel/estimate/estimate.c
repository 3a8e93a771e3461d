#include "models/parallel/estimate/estimate.h"

#include <math.h>

/* For the guess alone: the bytes that casting, packing and summing move for a weight in a micro-batch. */
#define HANDLING_BYTES 12
/* A larger micro-batch does more work, and luckier shapes cannot make it quicker than this share. */
#define LUCKIEST_SHARE 0.7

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

/* Where stages and nodes do not end together, each stage's groups lie differently. */
static int first_rank(const Stage *stage) {
    return stages_straddle(stage->job) ? stage->index * job_stage_ranks(stage->job) : 0;
}

static void add_transfer(const Stage *stage, const StageSplit *split, Round *round, Groups groups,
                         Transfer transfer) {
    Traffic traffic = {transfer, 1, issue_stretch(stage->job, transfer.op, STREAM_DATA)};
    TransferCost cost = transfer_time(split->profile->times, &groups, first_rank(stage), traffic);
    round->seconds += cost.transfer_s;
    round->latency_s += cost.latency_s;
    round->sm_share = fmax(round->sm_share, cost.sm_share);
}

/* How often a step gathers the weights and reduces the gradients. */
typedef struct {
    double forward_gathers, gathers, reductions;
} RoundCounts;

/* Of the dense weights, and so at least its share of a gathering's time. */
static double weight_share(const Stage *stage, const LayerRun *all, int layer) {
    LayerRun run = layer_run(stage, layer, layer + 1);
    double all_bytes = gathered_bytes(stage, all, WEIGHTS_DENSE);
    return all_bytes > 0 ? gathered_bytes(stage, &run, WEIGHTS_DENSE) / all_bytes : 0;
}

static RoundCounts count_rounds(const Stage *stage, const LayerRun *all) {
    const Sharding *sharding = &stage->sharding;
    double micro_batches = stage->pipeline.micro_batches;
    RoundCounts counts = {1, 1, sharding->reduces_once ? 1 : micro_batches};
    if (sharding->fetches_weights) {
        const Network *network = &stage->issuer.model->network;
        bool again = !sharding->keeps_fetched && !sharding->once_a_step && network->has_ends;
        counts.forward_gathers = sharding->once_a_step ? 1 : micro_batches;
        double staying = !again ? 1
                                : weight_share(stage, all, network->layers.count - 1) +
                                      (sharding->keeps_ends ? weight_share(stage, all, 0) : 0);
        counts.gathers = counts.forward_gathers * (2 - fmin(staying, 1));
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
    /* Under interleaving, a whole round of micro-batches runs while the later chunks' traffic does. */
    int round = pipeline.chunks == 1 ? 1 : pipeline.stages + pipeline.micro_batches % pipeline.stages;
    double beside = fmin(round, pipeline.micro_batches);
    double passes_s = beside * all_passes_s(&costs->costs),
           forward_s = beside * costs->costs.path_s[PASS_FORWARD];
    if (!stage->sharding.overlaps) {
        return fmax(0, gathers_s + reductions_s - costs->ramp_s);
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
    double each_s = passes_s + handling_s + (hides_sends || pipeline.micro_batches == 1 ? 0 : sends_s);
    each_s = fmax(host_s, estimate_contended(each_s, split->sending_s));
    double crowded_s = counts.gathers * gather.seconds * gather.sm_share +
                       counts.reductions * reduce.seconds * reduce.sm_share;
    double ends_s = counts.reductions * (gather.seconds + reduce.seconds) / fmax(costs->layers, 1);
    return pipeline.micro_batches * (each_s - passes_s) + 2 * costs->index * split->mean_send_s +
           (stage->sharding.overlaps ? fmin(crowded_s, pipeline.micro_batches * passes_s / 2) : 0) +
           fmax(fmax(ends_s, likely_stalls_s(stage, costs, gather, reduce)),
                exposed_s(stage, costs, gather, reduce, fmax(costs->layers, 1)));
}

typedef struct {
    double opening_s, closing_s;
} Edges;

/* Before a pipeline's first pass can end, the first slot's weights must be gathered, and after its last has
 * begun, that slot's gradients are still to be reduced. Nothing at all runs beside the first layer's. */
static Edges time_edges(Stage *stage, const StageSplit *split) {
    if (stage->pipeline.stages == 1) {
        return (Edges){0};
    }
    stage->index = 0;
    Round layer_gather = {0}, layer_reduce = {0}, slot_gather = {0}, slot_reduce = {0};
    LayerRun layer = layer_run(stage, 0, 1), slot = layer_run(stage, 0, split->boundaries[1]);
    time_rounds(stage, split, &layer, &layer_gather, &layer_reduce);
    time_rounds(stage, split, &slot, &slot_gather, &slot_reduce);
    const double *passes_s = split->profile->slow_before[split->boundaries[1]].path_s;
    Pass last = schedule_traits[stage->pipeline.schedule].splits_backward ? PASS_WEIGHTS : PASS_BACKWARD;
    return (Edges){
        fmax(layer_gather.seconds + layer_gather.latency_s, slot_gather.seconds - passes_s[PASS_FORWARD]),
        fmax(layer_reduce.seconds + layer_reduce.latency_s, slot_reduce.seconds - passes_s[last])};
}

/* One micro-batch through every slot and back, and then the others out of the first slot. */
static double round_trip_s(const StageSplit *split) {
    Pipeline pipeline = split->pipeline;
    int slots = pipeline.stages * pipeline.chunks;
    const LayerCosts *all = &split->profile->before[split->boundaries[slots]];
    const LayerCosts *first = &split->profile->before[split->boundaries[1]];
    double sends_s = pipeline.chunks * (pipeline.stages - 1) * split->mean_send_s +
                     (pipeline.chunks - 1) * split->first_send_s;
    return all->path_s[PASS_FORWARD] + all->path_s[PASS_BACKWARD] + 2 * sends_s +
           (pipeline.micro_batches - 1) * first->path_s[PASS_BACKWARD] +
           pipeline.micro_batches * first->path_s[PASS_WEIGHTS];
}

/* From the first pass to the last, with the sends that this stage must wait for. */
static double passes_span_s(const Job *job, const StageSplit *split, const StageCosts *costs) {
    Pipeline pipeline = split->pipeline;
    bool returns = !schedule_traits[pipeline.schedule].splits_backward;
    int receives = 2 * pipeline.chunks - (costs->index == 0) - (costs->index == pipeline.stages - 1);
    double sends = (1 + returns) * costs->index;
    if (!pipeline_receives_early(job)) {
        sends += (double)pipeline.micro_batches * receives - (costs->index > 0);
    }
    return pipeline.micro_batches * all_passes_s(&costs->costs) + costs->ramp_s + sends * split->first_send_s;
}

static void bound_time(Stage *stage, const StageSplit *split, const StageCosts *costs, Edges edges,
                       Estimate *estimate) {
    Round gather = {0}, reduce = {0};
    time_rounds(stage, split, &costs->weights, &gather, &reduce);
    Block block = {0};
    stage->issuer.workforce = ARENA_NEW(stage->issuer.arena, Workforce, 1);
    optimizer_step(stage, &block, &costs->weights);
    double update_s = block_path_s(split->profile->times, stage->issuer.workforce, &block, first_rank(stage));
    int micro_batches = stage->pipeline.micro_batches;
    double passes_s = micro_batches * all_passes_s(&costs->costs) + costs->ramp_s;
    /* A later stage's weight passes may run while the first stage reduces. */
    bool closes = costs->index == 0 || !schedule_traits[stage->pipeline.schedule].splits_backward;
    double span_s = fmax(passes_span_s(stage->job, split, costs) + (closes ? edges.closing_s : 0),
                         round_trip_s(split) + edges.closing_s);
    double least_s =
        update_s + fmax(passes_s + exposed_s(stage, costs, gather, reduce, 0), edges.opening_s + span_s);
    least_s = fmax(least_s, micro_batches * costs->costs.host_s) + stage->job->stack.tuning.step_s;
    estimate->least_s = fmax(estimate->least_s, ESTIMATE_MARGIN * least_s);
    estimate->likely_s = fmax(fmax(estimate->likely_s, least_s),
                              passes_s + likely_losses_s(stage, split, costs, gather, reduce) + update_s);
}

/* Some stage has at least the mean of the work and of the saved tensors, and a micro-batch goes through all.
 */
Estimate estimate_pipeline(const Job *job, const Profile *profile, double of_interest_s) {
    Pipeline pipeline = pipeline_of(job);
    const LayerCosts *all = &profile->before[profile->model->network.layers.count];
    double through_s = all->path_s[PASS_FORWARD] + all->path_s[PASS_BACKWARD];
    double least_s = fmax(through_s, all_passes_s(all) * pipeline.micro_batches / pipeline.stages);
    double fullness = all->saved_bytes / pipeline.stages / capacity_bytes(job);
    return (Estimate){.least_s = ESTIMATE_MARGIN * ESTIMATE_MARGIN * least_s,
                      .least_fullness = ESTIMATE_MARGIN * fullness,
                      .hopeless = fullness > 1 || (!job->training.accumulation &&
                                                   LUCKIEST_SHARE * through_s > of_interest_s)};
}

Estimate estimate_plan(Arena *arena, const Job *job, const StageSplit *split, double of_interest_s) {
    Estimate estimate = {0};
    Stage stage = stage_of(arena, placement_of(job, 0, NULL), split->profile->model);
    stage.boundaries = split->boundaries;
    stage.sharding = sharding_of(&stage);
    for (int i = 0; i < split->stage_count; i++) {
        stage.index = split->stages[i].index;
        bound_memory(&stage, &split->stages[i], &estimate);
        estimate.least_s =
            fmax(estimate.least_s, ESTIMATE_MARGIN * passes_span_s(job, split, &split->stages[i]));
    }
    estimate.least_s =
        fmax(estimate.least_s, ESTIMATE_MARGIN * split->pipeline.micro_batches * split->sending_s);
    estimate.likely_s = estimate.least_s;
    if (estimate.least_fullness > 1 || estimate.least_s > of_interest_s) {
        return estimate;
    }
    Edges edges = time_edges(&stage, split);
    for (int i = 0; i < split->stage_count; i++) {
        stage.index = split->stages[i].index;
        bound_time(&stage, split, &split->stages[i], edges, &estimate);
    }
    return estimate;
}
