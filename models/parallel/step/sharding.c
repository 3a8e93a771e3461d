/* What ZeRO, offload and the stack decide, and the sizes that follow. Programs and estimates both ask here.
 */
#include <math.h>

#include "models/parallel/step/stage.h"
#include "models/spec/sharding.h"
#include "models/spec/weights.h"

static void decide_weights(const Job *job, int zero, Sharding *sharding) {
    const StackTuning *tuning = &job->stack.tuning;
    Offload offload = job->training.offload;
    /* FSDP has no whole weights at any stage: its ZeRO 2 only keeps the gathered ones for the backward pass.
     */
    sharding->keeps_fetched = zero == 2 && tuning->zero2_shards_weights && offload != OFFLOAD_ALL;
    sharding->fetches_weights = zero == 3 || offload == OFFLOAD_ALL || sharding->keeps_fetched;
    sharding->keeps_ends = sharding->fetches_weights && tuning->keeps_ends_gathered && !sharding->once_a_step;
    sharding->gathers_in_forward =
        zero > 0 && !sharding->fetches_weights && tuning->overlaps_weight_gather && sharding->overlaps;
    sharding->casts_weights = job_casts_trained(job) && !sharding->fetches_weights;
    sharding->sent_weight_bytes =
        job_casts_trained(job) && sharding->fetches_weights ? job_element_bytes(job) : job_trained_bytes(job);
}

static void decide_gradients(const Job *job, int zero, Sharding *sharding) {
    const StackTuning *tuning = &job->stack.tuning;
    const Replicas *dense = &sharding->replicas[WEIGHTS_DENSE];
    Offload offload = job->training.offload;
    int ranks = dense->shards * dense->copies;
    sharding->sheds_gradients =
        zero >= 2 || offload == OFFLOAD_ALL || (offload != OFFLOAD_NONE && ranks == 1);
    sharding->reduces_once = sharding->once_a_step || (zero >= 2 && tuning->defers_sharded_reduction) ||
                             !sharding->sheds_gradients;
    sharding->joins_each_pass =
        tuning->joins_shard_groups_each_pass && dense->copies > 1 && !sharding->once_a_step;
    sharding->reduces_once &= !sharding->joins_each_pass;
    sharding->copies_buckets = tuning->copies_gradient_buckets && ranks > 1 && !sharding->sheds_gradients;
    sharding->sent_gradient_bytes = zero >= 2 && tuning->scatters_in_precision
                                        ? fmin(job_gradient_bytes(job), job_element_bytes(job))
                                        : job_gradient_bytes(job);
    sharding->bucket_bytes = fmax(tuning->bucket_bytes, tuning->bucket_bytes_per_rank * ranks);
}

Sharding sharding_of(const Stage *stage) {
    const Job *job = stage->job;
    Sharding sharding = {
        .replicas = {placement_replicas(&stage->issuer.placement, WEIGHTS_DENSE),
                     placement_replicas(&stage->issuer.placement, WEIGHTS_EXPERT)},
        .once_a_step = stage->pipeline.stages > 1,
        .overlaps = job_overlaps_data(job),
    };
    int zero = sharding.replicas[WEIGHTS_DENSE].shards > 1 ? job->parallel.zero : 0;
    decide_weights(job, zero, &sharding);
    decide_gradients(job, zero, &sharding);
    return sharding;
}

TransferOp sharded_reduction(const Stage *stage) {
    const StackTuning *tuning = &stage->job->stack.tuning;
    bool all_reduces =
        stage->sharding.sheds_gradients ? tuning->zero2_all_reduces : tuning->zero1_all_reduces;
    return all_reduces && !stage->sharding.fetches_weights ? TRANSFER_ALL_REDUCE : TRANSFER_REDUCE_SCATTER;
}

static void add_layers(const Stage *stage, LayerRun *run, const Layer *layer, int count) {
    bool full = stage->job->training.finetune == FINETUNE_FULL;
    double trained = 0;
    for (int kind = 0; kind < WEIGHTS_KINDS; kind++) {
        trained += layer->weights[kind].trained;
        run->weights[kind].trained += count * layer->weights[kind].trained;
        run->weights[kind].frozen_bytes += count * layer->weights[kind].frozen_bytes;
    }
    /* On another stage than the embedding, the head has a copy of its own. */
    double copied = stage->pipeline.stages > 1 ? count * layer->tied_parameters : 0;
    if (full) {
        run->weights[WEIGHTS_DENSE].trained += copied;
    } else {
        run->weights[WEIGHTS_DENSE].frozen_bytes += copied * job_frozen_bytes(stage->job);
    }
    double looked_up = layer->looked_up ? layer->weights[WEIGHTS_DENSE].trained : 0;
    run->looked_up += count * looked_up;
    run->multiplied += count * (trained - looked_up + (full ? layer->tied_parameters : 0));
    run->recomputed += layer->checkpoint_bytes > 0 ? count * trained : 0;
    run->checkpoint_bytes += count * layer->checkpoint_bytes;
    if (layer->largest_parameters > run->largest_parameters) {
        run->largest_parameters = layer->largest_parameters;
    }
    run->fp8_parameters += count * layer->fp8_parameters;
    run->tensors += count * layer->tensors;
    run->frozen_tensors += count * layer->frozen_tensors;
}

void layer_run_extend(const Stage *stage, LayerRun *run, int first, int end) {
    const Network *network = &stage->issuer.model->network;
    for (int i = first, repeats = 0; i < end; i += repeats) {
        repeats = network_repeats(network, i, end);
        add_layers(stage, run, network->layers.items[i], repeats);
    }
    run->trained = run->weights[WEIGHTS_DENSE].trained + run->weights[WEIGHTS_EXPERT].trained;
}

LayerRun layer_run(const Stage *stage, int first, int end) {
    LayerRun run = {.first = first, .end = end};
    layer_run_extend(stage, &run, first, end);
    return run;
}

double gathered_bytes(const Stage *stage, const LayerRun *run, WeightsKind kind) {
    return run->weights[kind].trained * stage->sharding.sent_weight_bytes +
           (stage->sharding.fetches_weights ? run->weights[kind].frozen_bytes : 0);
}

double shard_parameters(const Stage *stage, const LayerRun *run) {
    const Replicas *replicas = stage->sharding.replicas;
    return run->weights[WEIGHTS_DENSE].trained / replicas[WEIGHTS_DENSE].shards +
           run->weights[WEIGHTS_EXPERT].trained / replicas[WEIGHTS_EXPERT].shards;
}

double stored_gradient_bytes(const Stage *stage, const LayerRun *run) {
    double parameters = run->trained;
    if (stage->sharding.sheds_gradients) {
        parameters = stage->job->training.offload == OFFLOAD_NONE ? shard_parameters(stage, run) : 0;
    }
    return parameters * job_gradient_bytes(stage->job);
}

double accumulated_gradient_bytes(const Stage *stage, const LayerRun *run) {
    const Sharding *sharding = &stage->sharding;
    if (sharding->sheds_gradients && sharding->reduces_once) {
        return run->trained * sharding->sent_gradient_bytes;
    }
    return stage->job->stack.tuning.persistent_gradients ? 0 : stored_gradient_bytes(stage, run);
}
