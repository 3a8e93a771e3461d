/* Data parallelism: gradient buckets, ZeRO's three stages, hybrid sharding and offload. */
#include <math.h>

#include "models/parallel/step/stage.h"

static double whole_weight_bytes(const Stage *stage, const LayerRun *run) {
    return gathered_bytes(stage, run, WEIGHTS_DENSE) + gathered_bytes(stage, run, WEIGHTS_EXPERT);
}

typedef enum {
    GRADIENTS_ALL_REDUCE,
    GRADIENTS_SCATTER,
    GRADIENTS_TO_HOST,
    GRADIENTS_TO_DEVICE,
    WEIGHTS_GATHER,
    WEIGHTS_TO_DEVICE,
} Movement;

static void exchange(Stage *stage, Block *block, Groups groups, Movement movement, Phase phase, double bytes,
                     double buckets) {
    static const struct {
        const char *name;
        TransferOp op;
        Payload payload;
        StreamName stream;
    } movements[] = {
        [GRADIENTS_ALL_REDUCE] = {"gradients.all_reduce", TRANSFER_ALL_REDUCE, PAYLOAD_GRADIENTS,
                                  STREAM_DATA},
        [GRADIENTS_SCATTER] = {"gradients.reduce_scatter", TRANSFER_REDUCE_SCATTER, PAYLOAD_GRADIENTS,
                               STREAM_DATA},
        [GRADIENTS_TO_HOST] = {"gradients.to_host", TRANSFER_TO_HOST, PAYLOAD_GRADIENTS, STREAM_HOST_COPY},
        [GRADIENTS_TO_DEVICE] = {"gradients.to_device", TRANSFER_TO_DEVICE, PAYLOAD_GRADIENTS,
                                 STREAM_HOST_COPY},
        [WEIGHTS_GATHER] = {"weights.all_gather", TRANSFER_ALL_GATHER, PAYLOAD_WEIGHTS, STREAM_DATA},
        [WEIGHTS_TO_DEVICE] = {"weights.to_device", TRANSFER_TO_DEVICE, PAYLOAD_WEIGHTS, STREAM_DATA},
    };
    TransferOp op = movements[movement].op;
    if (bytes > 0) {
        issue_exchange(
            &stage->issuer, block,
            (Exchange){movements[movement].name,
                       groups,
                       {.op = op, .amount = bytes / buckets},
                       .account = transfer_traits[op].with_host ? ACCOUNT_OFFLOAD : ACCOUNT_DATA,
                       .stream = phase == PHASE_OPTIMIZER ? STREAM_COMPUTE : movements[movement].stream,
                       .phase = phase,
                       .payload = movements[movement].payload,
                       .times = buckets});
    }
}

/* A wait for weights or gradients is put down to the host's link when no other GPU is involved. */
static Account traffic_account(const Stage *stage) {
    const Replicas *dense = &stage->sharding.replicas[WEIGHTS_DENSE];
    return dense->shards * dense->copies == 1 ? ACCOUNT_OFFLOAD : ACCOUNT_DATA;
}

static void start_fetch(Stage *stage, Block *block, const LayerRun *run, Phase phase) {
    const Sharding *sharding = &stage->sharding;
    if (sharding->fetches_weights) {
        block_allocate(block, POOL_BUFFERS, whole_weight_bytes(stage, run));
    }
    issue_after(&stage->issuer, block, STREAM_DATA, STREAM_COMPUTE, ACCOUNT_COMPUTE);
    for (int kind = 0; kind < WEIGHTS_KINDS; kind++) {
        const Replicas *replicas = &sharding->replicas[kind];
        double bytes = gathered_bytes(stage, run, (WeightsKind)kind);
        if (stage->job->training.offload == OFFLOAD_ALL) {
            exchange(stage, block, stage_groups(stage, AMONG_NONE), WEIGHTS_TO_DEVICE, phase,
                     bytes / replicas->shards, 1);
        }
        exchange(stage, block, replicas->within, WEIGHTS_GATHER, phase, bytes, 1);
    }
    issue_signal(&stage->issuer, block, STREAM_DATA, SIGNAL_WEIGHTS);
}

static void finish_fetch(Stage *stage, Block *block, const LayerRun *run, Phase phase) {
    issue_await(&stage->issuer, block, STREAM_COMPUTE, SIGNAL_WEIGHTS, traffic_account(stage));
    if (stage->sharding.fetches_weights) {
        const StackTuning *tuning = &stage->job->stack.tuning;
        issue_host_work(&stage->issuer, block,
                        tuning->sharded_tensor_s * (run->tensors + run->frozen_tensors));
        issue_streaming(&stage->issuer, block, "unpack_weights", phase,
                        tuning->sharded_copies * 2 * whole_weight_bytes(stage, run), 1);
    }
}

static void offload_gradients(Stage *stage, Block *block, double bytes, bool first) {
    Groups own = stage_groups(stage, AMONG_NONE);
    issue_after(&stage->issuer, block, STREAM_HOST_COPY, STREAM_DATA, ACCOUNT_DATA);
    if (stage->job->stack.tuning.sums_host_gradients_on_device && !first && !stage->sharding.reduces_once) {
        exchange(stage, block, own, GRADIENTS_TO_DEVICE, PHASE_BACKWARD, bytes, 1);
    }
    exchange(stage, block, own, GRADIENTS_TO_HOST, PHASE_BACKWARD, bytes, 1);
}

/* Into DistributedDataParallel's buckets, or back out of them. */
static void copy_buckets(Stage *stage, Block *block, const LayerRun *run) {
    if (stage->sharding.copies_buckets) {
        issue_streaming(&stage->issuer, block, "copy_buckets", PHASE_BACKWARD,
                        2 * run->trained * job_gradient_bytes(stage->job), 1);
    }
}

static void reduce(Stage *stage, Block *block, const LayerRun *run, bool in_buckets, ChunkPass chunk_pass) {
    const Sharding *sharding = &stage->sharding;
    Movement within =
        sharded_reduction(stage) == TRANSFER_ALL_REDUCE ? GRADIENTS_ALL_REDUCE : GRADIENTS_SCATTER;
    copy_buckets(stage, block, run);
    issue_after(&stage->issuer, block, STREAM_DATA, STREAM_COMPUTE, ACCOUNT_COMPUTE);
    for (int kind = 0; kind < WEIGHTS_KINDS; kind++) {
        const Replicas *replicas = &sharding->replicas[kind];
        double bytes = run->weights[kind].trained * sharding->sent_gradient_bytes;
        /* A bucket closes at the end of a tensor. */
        double buckets =
            in_buckets ? fmax(1, fmin(floor(bytes / sharding->bucket_bytes), ceil(run->tensors / 2.0))) : 1;
        exchange(stage, block, replicas->within, within, PHASE_BACKWARD, bytes, buckets);
        exchange(stage, block, replicas->between, GRADIENTS_ALL_REDUCE, PHASE_BACKWARD,
                 chunk_pass.last || sharding->joins_each_pass ? bytes / replicas->shards : 0, buckets);
    }
    if (stage->job->training.offload != OFFLOAD_NONE) {
        offload_gradients(stage, block, shard_parameters(stage, run) * job_gradient_bytes(stage->job),
                          chunk_pass.first);
    }
}

static void await_reductions(Stage *stage, Block *block) {
    issue_after(&stage->issuer, block, STREAM_COMPUTE, STREAM_DATA, traffic_account(stage));
    if (stage->job->training.offload != OFFLOAD_NONE) {
        issue_after(&stage->issuer, block, STREAM_COMPUTE, STREAM_HOST_COPY, ACCOUNT_OFFLOAD);
    }
}

/* Weights that are fetched once a step can be asked for long before their chunk's pass. */
static bool fetches_across_chunks(const Stage *stage) {
    const Sharding *sharding = &stage->sharding;
    return stage->sharding.overlaps &&
           (sharding->fetches_weights ? sharding->once_a_step : sharding->gathers_in_forward);
}

typedef ARRAY(LayerRun) LayerRuns;

/* The chunk's layers in the order of the pass, in runs that fill a bucket. FSDP wraps each layer of a
 * transformer, however small. */
static LayerRuns runs_of(const Stage *stage, ChunkPass chunk_pass) {
    int slot = chunk_pass.chunk * stage->pipeline.stages + stage->index;
    int first = stage->boundaries[slot], end = stage->boundaries[slot + 1];
    bool singly = stage->sharding.fetches_weights && stage->issuer.model->network.has_ends;
    LayerRuns runs = {0};
    /* Only the very first chunk is waited for. The others have time to fetch all their weights at once. */
    if (chunk_pass.pass == PASS_FORWARD && slot > 0 && first < end && fetches_across_chunks(stage)) {
        ARRAY_PUSH(stage->issuer.arena, &runs, layer_run(stage, first, end));
        return runs;
    }
    /* What is fetched together is freed together, so both passes then have the same runs. */
    bool forward = chunk_pass.pass == PASS_FORWARD, from_front = forward && !stage->sharding.fetches_weights;
    while (first < end) {
        int count = 0;
        double bytes = 0;
        while (first + count < end && (count == 0 || (!singly && bytes < stage->sharding.bucket_bytes))) {
            int index = from_front ? first + count : end - 1 - count;
            bytes += layer_run(stage, index, index + 1).trained * job_gradient_bytes(stage->job);
            count++;
        }
        LayerRun run =
            from_front ? layer_run(stage, first, first + count) : layer_run(stage, end - count, end);
        ARRAY_PUSH(stage->issuer.arena, &runs, run);
        first += from_front ? count : 0;
        end -= from_front ? 0 : count;
    }
    for (int i = 0; forward && !from_front && i < runs.count / 2; i++) {
        LayerRun later = runs.items[i];
        runs.items[i] = runs.items[runs.count - 1 - i];
        runs.items[runs.count - 1 - i] = later;
    }
    return runs;
}

static bool is_kept_end(const Stage *stage, const LayerRun *run) {
    const Network *network = &stage->issuer.model->network;
    return stage->sharding.keeps_ends && network->has_ends &&
           (run->end == 1 || run->end == network->layers.count);
}

/* The last layer's backward pass, if it has one, follows at once, so its weights stay. */
static bool stays_fetched(const Stage *stage, const LayerRun *run) {
    const Sharding *sharding = &stage->sharding;
    return sharding->keeps_fetched || sharding->once_a_step || is_kept_end(stage, run) ||
           (run->end == stage->issuer.model->network.layers.count && stage->issuer.model->shape.backward);
}

static bool needs_fetch(const Stage *stage, const LayerRun *run, ChunkPass chunk_pass) {
    const Sharding *sharding = &stage->sharding;
    if (chunk_pass.pass != PASS_FORWARD) {
        return sharding->fetches_weights && !stays_fetched(stage, run);
    }
    return sharding->fetches_weights ? chunk_pass.first || !sharding->once_a_step
                                     : sharding->gathers_in_forward && chunk_pass.first;
}

void replicas_prefetch(Stage *stage, Block *block, int chunk) {
    for (; fetches_across_chunks(stage) && chunk < stage->pipeline.chunks; chunk++) {
        LayerRuns runs = runs_of(stage, (ChunkPass){.pass = PASS_FORWARD, .chunk = chunk});
        if (runs.count > 0) {
            start_fetch(stage, block, &runs.items[0], PHASE_FORWARD);
            return;
        }
    }
}

/* Whether a run's weights are fetched while the run before it computes. */
static bool is_prefetched(const Stage *stage, const LayerRun *run) {
    return stage->sharding.overlaps &&
           (!stage->sharding.fetches_weights ||
            run->largest_parameters <= stage->job->stack.tuning.prefetched_parameters);
}

static void fetch(Stage *stage, Block *block, const LayerRuns *runs, int index, ChunkPass chunk_pass) {
    Phase phase = chunk_pass.pass == PASS_FORWARD ? PHASE_FORWARD : PHASE_BACKWARD;
    bool needed = needs_fetch(stage, &runs->items[index], chunk_pass);
    if (needed) {
        if (index == 0 ? !fetches_across_chunks(stage) : !is_prefetched(stage, &runs->items[index])) {
            start_fetch(stage, block, &runs->items[index], phase);
        }
        finish_fetch(stage, block, &runs->items[index], phase);
    }
    if (index + 1 == runs->count && needed) {
        replicas_prefetch(stage, block, chunk_pass.chunk + 1);
    } else if (index + 1 < runs->count && is_prefetched(stage, &runs->items[index + 1]) &&
               needs_fetch(stage, &runs->items[index + 1], chunk_pass)) {
        start_fetch(stage, block, &runs->items[index + 1], phase);
    }
}

/* Autocast keeps its 16-bit copies until the forward pass ends. The backward pass holds on to them, except in
 * checkpointed layers, which cast again. */
static double cast_bytes(const Stage *stage, double parameters) {
    return stage->sharding.casts_weights ? parameters * job_element_bytes(stage->job) : 0;
}

static void cast(Stage *stage, Block *block, const LayerRun *run, double parameters, Phase phase) {
    double bytes = cast_bytes(stage, parameters);
    block_allocate(block, POOL_BUFFERS, bytes);
    issue_streaming(&stage->issuer, block, "cast_weights", phase, 3 * bytes, run->tensors);
}

double kept_weight_bytes(const Stage *stage, const LayerRun *run) {
    bool stay = stage->sharding.fetches_weights && stays_fetched(stage, run);
    return cast_bytes(stage, run->multiplied - run->recomputed) + (stay ? whole_weight_bytes(stage, run) : 0);
}

static void forward_run(Stage *stage, Block *block, const LayerRun *run, ChunkPass chunk_pass) {
    cast(stage, block, run, run->multiplied, PHASE_FORWARD);
    for (int i = run->first; i < run->end; i++) {
        issue_layer(&stage->issuer, block, i, chunk_pass.pass);
    }
    if (stage->sharding.fetches_weights && !stays_fetched(stage, run)) {
        block_allocate(block, POOL_BUFFERS, -whole_weight_bytes(stage, run));
    }
}

/* New gradients are added to those of earlier micro-batches, or packed for their reduction. */
static void accumulate(Stage *stage, Block *block, const LayerRun *run, ChunkPass chunk_pass) {
    const Job *job = stage->job;
    const StackTuning *tuning = &job->stack.tuning;
    double made = job_element_bytes(job), kept = job_gradient_bytes(job);
    if (stage->sharding.sheds_gradients &&
        (!stage->sharding.reduces_once || (chunk_pass.last && !stage->sharding.once_a_step))) {
        issue_host_work(&stage->issuer, block, tuning->sharded_tensor_s * run->tensors);
        issue_streaming(&stage->issuer, block, "pack_gradients", PHASE_BACKWARD, run->trained * (made + kept),
                        2);
        return;
    }
    double parameters = tuning->fused_accumulation ? run->looked_up : run->trained;
    int launches = tuning->fused_accumulation ? 1 : run->tensors;
    if (cast_bytes(stage, run->multiplied) > 0) {
        issue_streaming(&stage->issuer, block, "cast_gradients", PHASE_BACKWARD, parameters * (made + 4),
                        launches);
        made = 4;
    }
    if (tuning->persistent_gradients || !chunk_pass.first) {
        issue_streaming(&stage->issuer, block, "accumulate_gradients", PHASE_BACKWARD,
                        parameters * (made + 2 * kept), launches);
    }
}

/* Allocates what a run's gradients need from now on, and returns how much of it lasts only until they are
 * reduced. */
static double allocate_gradients(Stage *stage, Block *block, const LayerRun *run, ChunkPass chunk_pass) {
    const Sharding *sharding = &stage->sharding;
    bool keeps_whole = sharding->sheds_gradients && sharding->reduces_once;
    if ((keeps_whole ? chunk_pass.last : chunk_pass.first) &&
        !stage->job->stack.tuning.persistent_gradients) {
        block_allocate(block, POOL_GRADIENTS, stored_gradient_bytes(stage, run));
    }
    if (!sharding->sheds_gradients) {
        return 0;
    }
    double whole_bytes = run->trained * sharding->sent_gradient_bytes;
    double passing_bytes = chunk_pass.last || !keeps_whole ? whole_bytes : 0;
    if (keeps_whole) {
        block_allocate(block, POOL_GRADIENTS, (chunk_pass.first ? whole_bytes : 0) - passing_bytes);
    }
    block_allocate(block, POOL_BUFFERS, passing_bytes);
    return passing_bytes;
}

static bool has_traffic(const Stage *stage) {
    return traffic_account(stage) == ACCOUNT_DATA || stage->job->training.offload != OFFLOAD_NONE;
}

/* Buffers that outlast their run in a backward pass. */
typedef struct {
    double in_flight_bytes; /* the gradients of the run before, whose reduction goes on beside this one */
    double ends_bytes;
} Lingering;

static void gradient_run(Stage *stage, Block *block, const LayerRun *run, ChunkPass chunk_pass,
                         Lingering *lingering) {
    const Sharding *sharding = &stage->sharding;
    double passing_bytes = allocate_gradients(stage, block, run, chunk_pass);
    accumulate(stage, block, run, chunk_pass);
    block_allocate(block, POOL_BUFFERS, -cast_bytes(stage, run->multiplied) - lingering->in_flight_bytes);
    lingering->in_flight_bytes = is_kept_end(stage, run) ? 0 : passing_bytes;
    if (is_kept_end(stage, run)) {
        lingering->ends_bytes += passing_bytes + whole_weight_bytes(stage, run);
    } else if (sharding->fetches_weights && (chunk_pass.last || !sharding->once_a_step)) {
        block_allocate(block, POOL_BUFFERS, -whole_weight_bytes(stage, run));
    }
    bool due =
        !sharding->reduces_once || (chunk_pass.last && (sharding->sheds_gradients || sharding->overlaps));
    if (has_traffic(stage) && due && run->trained > 0) {
        reduce(stage, block, run, !sharding->fetches_weights, chunk_pass);
        if (!sharding->overlaps) {
            await_reductions(stage, block);
        }
    }
}

static void forward_pass(Stage *stage, Block *block, ChunkPass chunk_pass) {
    LayerRuns runs = runs_of(stage, chunk_pass);
    double recomputed = 0;
    for (int r = 0; r < runs.count; r++) {
        fetch(stage, block, &runs, r, chunk_pass);
        forward_run(stage, block, &runs.items[r], chunk_pass);
        recomputed += runs.items[r].recomputed;
    }
    block_allocate(block, POOL_BUFFERS, -cast_bytes(stage, recomputed));
}

static void backward_pass(Stage *stage, Block *block, ChunkPass chunk_pass) {
    LayerRuns runs = runs_of(stage, chunk_pass);
    bool makes_gradients =
        chunk_pass.pass ==
        (schedule_traits[stage->pipeline.schedule].splits_backward ? PASS_WEIGHTS : PASS_BACKWARD);
    Lingering lingering = {0};
    for (int r = 0; r < runs.count; r++) {
        const LayerRun *run = &runs.items[r];
        fetch(stage, block, &runs, r, chunk_pass);
        if (chunk_pass.pass == PASS_BACKWARD) {
            cast(stage, block, run, run->recomputed, PHASE_RECOMPUTE);
        }
        for (int i = run->end - 1; i >= run->first; i--) {
            issue_layer(&stage->issuer, block, i, chunk_pass.pass);
        }
        if (makes_gradients) {
            gradient_run(stage, block, run, chunk_pass, &lingering);
        }
    }
    if (!stage->sharding.reduces_once && has_traffic(stage)) {
        await_reductions(stage, block);
    }
    block_allocate(block, POOL_BUFFERS, -lingering.in_flight_bytes - lingering.ends_bytes);
}

void replicas_pass(Stage *stage, Block *block, ChunkPass chunk_pass) {
    (chunk_pass.pass == PASS_FORWARD ? forward_pass : backward_pass)(stage, block, chunk_pass);
}

void replicas_reference_pass(const Stage *stage, Block *block, int chunk) {
    Stage frozen = *stage;
    frozen.issuer.model = stage->issuer.model->reference;
    if (frozen.issuer.model) {
        frozen.sharding.keeps_fetched = frozen.sharding.keeps_ends = frozen.sharding.once_a_step = false;
        frozen.sharding.gathers_in_forward = frozen.sharding.casts_weights = false;
        forward_pass(&frozen, block, (ChunkPass){.pass = PASS_FORWARD, .chunk = chunk});
    }
}

void replicas_finish_gradients(Stage *stage, Block *block, const LayerRun *all) {
    if (!has_traffic(stage)) {
        return;
    }
    const Sharding *sharding = &stage->sharding;
    if (sharding->reduces_once && !sharding->sheds_gradients && !sharding->overlaps) {
        reduce(stage, block, all, false, (ChunkPass){.last = true});
    }
    await_reductions(stage, block);
    copy_buckets(stage, block, all);
}

void replicas_share_weights(Stage *stage, Block *block, const LayerRun *all) {
    const Sharding *sharding = &stage->sharding;
    double bytes_each = sharding->sent_weight_bytes;
    if (stage->job->training.offload == OFFLOAD_OPTIMIZER) {
        exchange(stage, block, stage_groups(stage, AMONG_NONE), WEIGHTS_TO_DEVICE, PHASE_OPTIMIZER,
                 shard_parameters(stage, all) * bytes_each, 1);
    }
    for (int kind = 0; kind < WEIGHTS_KINDS && !sharding->fetches_weights && !sharding->gathers_in_forward;
         kind++) {
        exchange(stage, block, sharding->replicas[kind].within, WEIGHTS_GATHER, PHASE_OPTIMIZER,
                 all->weights[kind].trained * bytes_each, 1);
    }
}
