/* Data parallelism: gradient buckets, ZeRO's three stages, hybrid sharding and offload. */
#include <math.h>

#include "models/parallel/step/stage.h"
#include "models/spec/optimizer.h"

Sharding sharding_of(const Stage *stage) {
    const Job *job = stage->job;
    const StackTuning *tuning = &job->stack.tuning;
    Offload offload = job->training.offload;
    Sharding sharding = {
        .replicas = {placement_replicas(&stage->issuer.placement, WEIGHTS_DENSE),
                     placement_replicas(&stage->issuer.placement, WEIGHTS_EXPERT)},
        .once_a_step = stage->pipeline.stages > 1,
        .fp32_weights = tuning->casts_master_weights && job_element_bytes(job) < 4 &&
                        optimizer_traits(job->training.optimizer).master,
    };
    const Replicas *dense = &sharding.replicas[WEIGHTS_DENSE];
    int zero = dense->shards > 1 ? job->parallel.zero : 0;
    /* FSDP has no whole weights at any stage: its ZeRO 2 only keeps the gathered ones for the backward pass.
     */
    sharding.keeps_fetched = zero == 2 && tuning->zero2_shards_weights && offload != OFFLOAD_ALL;
    sharding.fetches_weights = zero == 3 || offload == OFFLOAD_ALL || sharding.keeps_fetched;
    sharding.sheds_gradients = zero >= 2 || offload == OFFLOAD_ALL ||
                               (offload != OFFLOAD_NONE && dense->shards * dense->copies == 1);
    sharding.gathers_in_forward =
        zero > 0 && !sharding.fetches_weights && tuning->overlaps_weight_gather && job->software.overlap_data;
    sharding.bucket_bytes =
        fmax(tuning->bucket_bytes, tuning->bucket_bytes_per_rank * dense->shards * dense->copies);
    return sharding;
}

TransferOp sharded_reduction(const Stage *stage) {
    bool scatters = stage->sharding.sheds_gradients || !stage->job->stack.tuning.zero1_all_reduces;
    return scatters ? TRANSFER_REDUCE_SCATTER : TRANSFER_ALL_REDUCE;
}

LayerRun layer_run(const Stage *stage, int first, int end) {
    LayerRun run = {.first = first, .end = end};
    for (int i = first; i < end; i++) {
        const Layer *layer = stage->issuer.model->network.layers.items[i];
        for (int kind = 0; kind < WEIGHTS_KINDS; kind++) {
            run.weights[kind].trained += layer->weights[kind].trained;
            run.weights[kind].frozen_bytes += layer->weights[kind].frozen_bytes;
        }
        /* On another stage than the embedding, the head has a copy of its own. */
        double copied = stage->pipeline.stages > 1 ? layer->tied_parameters : 0;
        if (stage->job->training.finetune == FINETUNE_FULL) {
            run.weights[WEIGHTS_DENSE].trained += copied;
        } else {
            run.weights[WEIGHTS_DENSE].frozen_bytes += copied * job_element_bytes(stage->job);
        }
        run.looked_up += layer->looked_up ? layer->weights[WEIGHTS_DENSE].trained : 0;
        run.fp8_parameters += layer->fp8_parameters;
        run.tensors += layer->tensors;
    }
    run.trained = run.weights[WEIGHTS_DENSE].trained + run.weights[WEIGHTS_EXPERT].trained;
    return run;
}

static double whole_weight_bytes(const Stage *stage, const LayerRun *run) {
    return run->trained * job_element_bytes(stage->job) + run->weights[WEIGHTS_DENSE].frozen_bytes +
           run->weights[WEIGHTS_EXPERT].frozen_bytes;
}

static void exchange(Stage *stage, Block *block, Groups groups, TransferOp op, Phase phase, double bytes,
                     double buckets) {
    static const struct {
        const char *name;
        Payload payload;
    } uses[TRANSFER_OP_COUNT] = {
        [TRANSFER_ALL_REDUCE] = {"gradients.all_reduce", PAYLOAD_GRADIENTS},
        [TRANSFER_REDUCE_SCATTER] = {"gradients.reduce_scatter", PAYLOAD_GRADIENTS},
        [TRANSFER_ALL_GATHER] = {"weights.all_gather", PAYLOAD_WEIGHTS},
        [TRANSFER_TO_DEVICE] = {"weights.to_device", PAYLOAD_WEIGHTS},
        [TRANSFER_TO_HOST] = {"gradients.to_host", PAYLOAD_GRADIENTS},
    };
    StreamName stream = op == TRANSFER_TO_HOST     ? STREAM_HOST_COPY
                        : phase == PHASE_OPTIMIZER ? STREAM_COMPUTE
                                                   : STREAM_DATA;
    if (bytes > 0) {
        issue_exchange(&stage->issuer, block,
                       (Exchange){uses[op].name,
                                  groups,
                                  {.op = op, .amount = bytes / buckets},
                                  .account = transfer_traits[op].with_host ? ACCOUNT_OFFLOAD : ACCOUNT_DATA,
                                  .stream = stream,
                                  .phase = phase,
                                  .payload = uses[op].payload,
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
        double bytes = run->weights[kind].trained * job_element_bytes(stage->job) +
                       (sharding->fetches_weights ? run->weights[kind].frozen_bytes : 0);
        if (stage->job->training.offload == OFFLOAD_ALL) {
            exchange(stage, block, stage_groups(stage, AMONG_NONE), TRANSFER_TO_DEVICE, phase,
                     bytes / replicas->shards, 1);
        }
        exchange(stage, block, replicas->within, TRANSFER_ALL_GATHER, phase, bytes, 1);
    }
    issue_signal(&stage->issuer, block, STREAM_DATA, SIGNAL_WEIGHTS);
}

static void finish_fetch(Stage *stage, Block *block, const LayerRun *run, Phase phase) {
    issue_await(&stage->issuer, block, STREAM_COMPUTE, SIGNAL_WEIGHTS, traffic_account(stage));
    if (stage->sharding.fetches_weights) {
        const StackTuning *tuning = &stage->job->stack.tuning;
        issue_host_work(&stage->issuer, block, tuning->sharded_tensor_s * run->tensors);
        issue_streaming(&stage->issuer, block, "unpack_weights", phase,
                        tuning->sharded_copies * 2 * whole_weight_bytes(stage, run), 1);
    }
}

/* Groups of shards sum their gradients with each other only for the `last` micro-batch. */
static void reduce(Stage *stage, Block *block, const LayerRun *run, bool in_buckets, bool last) {
    const Job *job = stage->job;
    const Sharding *sharding = &stage->sharding;
    issue_after(&stage->issuer, block, STREAM_DATA, STREAM_COMPUTE, ACCOUNT_COMPUTE);
    double shard_bytes = 0;
    for (int kind = 0; kind < WEIGHTS_KINDS; kind++) {
        const Replicas *replicas = &sharding->replicas[kind];
        double bytes = run->weights[kind].trained * job_gradient_bytes(job);
        /* A bucket closes at the end of a tensor. */
        double buckets =
            in_buckets ? fmax(1, fmin(floor(bytes / sharding->bucket_bytes), ceil(run->tensors / 2.0))) : 1;
        exchange(stage, block, replicas->within, sharded_reduction(stage), PHASE_BACKWARD, bytes, buckets);
        exchange(stage, block, replicas->between, TRANSFER_ALL_REDUCE, PHASE_BACKWARD,
                 last ? bytes / replicas->shards : 0, buckets);
        shard_bytes += bytes / replicas->shards;
    }
    if (job->training.offload != OFFLOAD_NONE) {
        issue_after(&stage->issuer, block, STREAM_HOST_COPY, STREAM_DATA, ACCOUNT_DATA);
        exchange(stage, block, stage_groups(stage, AMONG_NONE), TRANSFER_TO_HOST, PHASE_BACKWARD, shard_bytes,
                 1);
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
    return stage->job->software.overlap_data &&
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
    while (first < end) {
        int count = 0;
        double bytes = 0;
        while (first + count < end && (count == 0 || (!singly && bytes < stage->sharding.bucket_bytes))) {
            int index = chunk_pass.pass == PASS_FORWARD ? first + count : end - 1 - count;
            bytes += layer_run(stage, index, index + 1).trained * job_gradient_bytes(stage->job);
            count++;
        }
        LayerRun run = chunk_pass.pass == PASS_FORWARD ? layer_run(stage, first, first + count)
                                                       : layer_run(stage, end - count, end);
        ARRAY_PUSH(stage->issuer.arena, &runs, run);
        first += chunk_pass.pass == PASS_FORWARD ? count : 0;
        end -= chunk_pass.pass == PASS_FORWARD ? 0 : count;
    }
    return runs;
}

/* The last layer's backward pass follows at once, so its weights stay. */
static bool stays_fetched(const Stage *stage, const LayerRun *run) {
    const Sharding *sharding = &stage->sharding;
    return sharding->keeps_fetched || sharding->once_a_step ||
           run->end == stage->issuer.model->network.layers.count;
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

/* Each run's weights are fetched while the run before it computes. */
static void fetch(Stage *stage, Block *block, const LayerRuns *runs, int index, ChunkPass chunk_pass) {
    Phase phase = chunk_pass.pass == PASS_FORWARD ? PHASE_FORWARD : PHASE_BACKWARD;
    bool ahead = stage->job->software.overlap_data;
    bool needed = needs_fetch(stage, &runs->items[index], chunk_pass);
    if (needed) {
        if (!ahead || (index == 0 && !fetches_across_chunks(stage))) {
            start_fetch(stage, block, &runs->items[index], phase);
        }
        finish_fetch(stage, block, &runs->items[index], phase);
    }
    if (index + 1 == runs->count && needed) {
        replicas_prefetch(stage, block, chunk_pass.chunk + 1);
    } else if (ahead && index + 1 < runs->count && needs_fetch(stage, &runs->items[index + 1], chunk_pass)) {
        start_fetch(stage, block, &runs->items[index + 1], phase);
    }
}

/* Autocast makes a 16-bit copy of each weight, which the backward pass uses too. */
static double cast_weight_bytes(const Stage *stage, const LayerRun *run) {
    bool casts = stage->sharding.fp32_weights && !stage->sharding.fetches_weights;
    return casts ? (run->trained - run->looked_up) * job_element_bytes(stage->job) : 0;
}

double kept_weight_bytes(const Stage *stage, const LayerRun *run) {
    bool stay = stage->sharding.fetches_weights && stays_fetched(stage, run);
    return cast_weight_bytes(stage, run) + (stay ? whole_weight_bytes(stage, run) : 0);
}

static void forward_run(Stage *stage, Block *block, const LayerRun *run, ChunkPass chunk_pass) {
    double cast_bytes = cast_weight_bytes(stage, run);
    block_allocate(block, POOL_BUFFERS, cast_bytes);
    issue_streaming(&stage->issuer, block, "cast_weights", PHASE_FORWARD, 3 * cast_bytes, run->tensors);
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
    if (stage->sharding.sheds_gradients && !stage->sharding.once_a_step) {
        issue_host_work(&stage->issuer, block, tuning->sharded_tensor_s * run->tensors);
        issue_streaming(&stage->issuer, block, "pack_gradients", PHASE_BACKWARD, run->trained * (made + kept),
                        2);
        return;
    }
    double parameters = tuning->fused_accumulation ? run->looked_up : run->trained;
    int launches = tuning->fused_accumulation ? 1 : run->tensors;
    if (cast_weight_bytes(stage, run) > 0) {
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
    double whole_bytes = run->trained * job_gradient_bytes(stage->job);
    if (chunk_pass.first && !stage->job->stack.tuning.persistent_gradients) {
        block_allocate(block, POOL_GRADIENTS, stored_gradient_bytes(stage, run));
    }
    if (sharding->sheds_gradients && (chunk_pass.first || !sharding->once_a_step)) {
        block_allocate(block, POOL_BUFFERS, whole_bytes);
    }
    return sharding->sheds_gradients && (chunk_pass.last || !sharding->once_a_step) ? whole_bytes : 0;
}

double stored_gradient_bytes(const Stage *stage, const LayerRun *run) {
    double parameters = run->trained;
    if (stage->sharding.sheds_gradients) {
        parameters = stage->job->training.offload == OFFLOAD_NONE ? shard_parameters(stage, run) : 0;
    }
    return parameters * job_gradient_bytes(stage->job);
}

double shard_parameters(const Stage *stage, const LayerRun *run) {
    const Replicas *replicas = stage->sharding.replicas;
    return run->weights[WEIGHTS_DENSE].trained / replicas[WEIGHTS_DENSE].shards +
           run->weights[WEIGHTS_EXPERT].trained / replicas[WEIGHTS_EXPERT].shards;
}

static bool has_traffic(const Stage *stage) {
    return traffic_account(stage) == ACCOUNT_DATA || stage->job->training.offload != OFFLOAD_NONE;
}

/* `in_flight_bytes` is the buffer of the run before, whose reduction goes on beside this one. */
static void gradient_run(Stage *stage, Block *block, const LayerRun *run, ChunkPass chunk_pass,
                         double *in_flight_bytes) {
    const Sharding *sharding = &stage->sharding;
    for (int i = run->end - 1; i >= run->first; i--) {
        issue_layer(&stage->issuer, block, i, chunk_pass.pass);
    }
    double passing_bytes = allocate_gradients(stage, block, run, chunk_pass);
    accumulate(stage, block, run, chunk_pass);
    block_allocate(block, POOL_BUFFERS, -cast_weight_bytes(stage, run) - *in_flight_bytes);
    *in_flight_bytes = passing_bytes;
    if (sharding->fetches_weights && (chunk_pass.last || !sharding->once_a_step)) {
        block_allocate(block, POOL_BUFFERS, -whole_weight_bytes(stage, run));
    }
    bool overlaps = stage->job->software.overlap_data;
    if (has_traffic(stage) && (sharding->sheds_gradients ? passing_bytes > 0 : chunk_pass.last && overlaps)) {
        reduce(stage, block, run, !sharding->fetches_weights, chunk_pass.last);
        if (!overlaps) {
            await_reductions(stage, block);
        }
    }
}

void replicas_pass(Stage *stage, Block *block, ChunkPass chunk_pass) {
    LayerRuns runs = runs_of(stage, chunk_pass);
    bool makes_gradients =
        chunk_pass.pass ==
        (schedule_traits[stage->pipeline.schedule].splits_backward ? PASS_WEIGHTS : PASS_BACKWARD);
    double in_flight_bytes = 0;
    for (int r = 0; r < runs.count; r++) {
        const LayerRun *run = &runs.items[r];
        fetch(stage, block, &runs, r, chunk_pass);
        if (chunk_pass.pass == PASS_FORWARD) {
            forward_run(stage, block, run, chunk_pass);
        } else if (makes_gradients) {
            gradient_run(stage, block, run, chunk_pass, &in_flight_bytes);
        } else {
            for (int i = run->end - 1; i >= run->first; i--) {
                issue_layer(&stage->issuer, block, i, chunk_pass.pass);
            }
        }
    }
    if (in_flight_bytes > 0 && !stage->sharding.once_a_step) {
        await_reductions(stage, block);
    }
    block_allocate(block, POOL_BUFFERS, -in_flight_bytes);
}

void replicas_finish_gradients(Stage *stage, Block *block, const LayerRun *all) {
    if (!has_traffic(stage)) {
        return;
    }
    if (!stage->sharding.sheds_gradients && !stage->job->software.overlap_data) {
        reduce(stage, block, all, false, true);
    }
    await_reductions(stage, block);
}

void replicas_share_weights(Stage *stage, Block *block, const LayerRun *all) {
    const Sharding *sharding = &stage->sharding;
    double bytes_each =
        sharding->fp32_weights && !sharding->fetches_weights ? 4 : job_element_bytes(stage->job);
    if (stage->job->training.offload == OFFLOAD_OPTIMIZER) {
        exchange(stage, block, stage_groups(stage, AMONG_NONE), TRANSFER_TO_DEVICE, PHASE_OPTIMIZER,
                 shard_parameters(stage, all) * bytes_each, 1);
    }
    for (int kind = 0; kind < WEIGHTS_KINDS && !sharding->fetches_weights && !sharding->gathers_in_forward;
         kind++) {
        exchange(stage, block, sharding->replicas[kind].within, TRANSFER_ALL_GATHER, PHASE_OPTIMIZER,
                 all->weights[kind].trained * bytes_each, 1);
    }
}
