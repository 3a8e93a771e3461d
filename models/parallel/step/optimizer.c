/* The update of the weights, and the state that lasts from step to step. */
#include <math.h>

#include "models/parallel/step/stage.h"
#include "models/spec/optimizer.h"
#include "models/spec/weights.h"

/* A multi-tensor kernel takes about this many tensors. */
#define TENSORS_PER_LAUNCH 32
/* Norm, clipping, update and clearing of the gradients. */
#define UPDATE_PASSES 4
/* AdamW's eight separate operators read and write 20 values for a parameter, and the fused one 7. */
#define UNFUSED_EXTRA_ACCESSES 13
/* PyTorch rounds each pinned buffer up to a power of two, which on average adds this factor. */
#define PINNED_ROUNDING (1 / M_LN2)

static OptimizerTraits state_of(const Job *job) {
    OptimizerTraits state = optimizer_traits(job->training.optimizer);
    state.master &= job_trained_bytes(job) < 4;
    return state;
}

/* One fused pass reads the gradient, and reads and writes the state and the weight. */
static double update_bytes(const Stage *stage) {
    OptimizerTraits state = state_of(stage->job);
    double weight_bytes = job_trained_bytes(stage->job);
    double weight_traffic = state.master ? 8 + weight_bytes : 2 * weight_bytes;
    return job_gradient_bytes(stage->job) + 2 * state.moment_bytes + weight_traffic;
}

static void update_on_host(Stage *stage, Block *block, double bytes) {
    const Cluster *cluster = &stage->job->cluster;
    double cores = (double)cluster->host.cpu_cores / cluster->gpus_per_node;
    /* PyTorch's own optimizers keep to the one thread that torchrun gives each of a node's several ranks. */
    if (stage->job->stack.tuning.casts_master_weights && cluster->gpus_per_node > 1) {
        cores = fmin(cores, 1);
    }
    Transfer work = {TRANSFER_HOST_MEMORY, bytes, cores * stage->job->stack.tuning.host_update_bytes_per_s};
    issue_exchange(&stage->issuer, block,
                   (Exchange){"update_on_host", stage_groups(stage, AMONG_NONE), work,
                              .account = ACCOUNT_OFFLOAD, .phase = PHASE_OPTIMIZER});
}

/* The temporary of an update that is not fused. PyTorch's own optimizers keep no master weights, so one that
 * does is fused. */
static double root_bytes(const Job *job) {
    OptimizerTraits state = state_of(job);
    return job->training.fused_optimizer || state.master ? 0 : state.root_bytes;
}

/* Under fp16 the host first reads whether a gradient overflowed, and the GPU idles while it then handles the
 * master weights one by one. */
static void unscale_masters(Stage *stage, Block *block, const LayerRun *all) {
    const Job *job = stage->job;
    double each_s = job->stack.tuning.master_tensor_s;
    if (state_of(job).master && job->training.precision == PRECISION_FP16 && each_s > 0) {
        emit_host_wait(stage->issuer.arena, block, STREAM_COMPUTE, ACCOUNT_HOST);
        issue_host_work(&stage->issuer, block,
                        each_s * all->tensors / stage->sharding.replicas[WEIGHTS_DENSE].shards);
    }
}

void optimizer_step(Stage *stage, Block *block, const LayerRun *all) {
    const Job *job = stage->job;
    const StackTuning *tuning = &job->stack.tuning;
    double parameters = shard_parameters(stage, all);
    int launches = UPDATE_PASSES * (1 + all->tensors / TENSORS_PER_LAUNCH);
    double unfused_bytes = parameters * UNFUSED_EXTRA_ACCESSES * root_bytes(job);
    double stored_bytes = stored_gradient_bytes(stage, all);
    if (job->training.offload == OFFLOAD_NONE) {
        unscale_masters(stage, block, all);
        double scratch_bytes = parameters * (tuning->update_scratch_bytes + root_bytes(job));
        block_allocate(block, POOL_BUFFERS, scratch_bytes);
        issue_streaming(&stage->issuer, block, "update", PHASE_OPTIMIZER,
                        parameters * update_bytes(stage) * tuning->optimizer_traffic + unfused_bytes,
                        launches);
        block_allocate(block, POOL_BUFFERS, -scratch_bytes);
    } else {
        update_on_host(stage, block, parameters * update_bytes(stage) + unfused_bytes);
    }
    if (tuning->persistent_gradients) {
        issue_streaming(&stage->issuer, block, "clear_gradients", PHASE_OPTIMIZER, stored_bytes, 1);
    } else {
        block_allocate(block, POOL_GRADIENTS, -stored_bytes);
    }
    replicas_share_weights(stage, block, all);
    if (tuning->caches_fp8_weights) {
        issue_streaming(&stage->issuer, block, "cast_weights", PHASE_OPTIMIZER,
                        all->fp8_parameters * job_kernels(job)->fp8_cast_bytes, all->tensors);
    }
}

void role_pin(Role *role, double bytes) {
    role->host_bytes += PINNED_ROUNDING * bytes;
}

static void hold_weights(const Stage *stage, const LayerRun *all, Role *role) {
    const Job *job = stage->job;
    const Sharding *sharding = &stage->sharding;
    /* With adapters, the reference is the same weights without them. */
    bool has_twin = job->training.objective == OBJECTIVE_DPO && job->training.finetune == FINETUNE_FULL;
    double bytes_each = job_trained_bytes(job) + (has_twin ? job_frozen_bytes(job) : 0), bytes = 0;
    for (int kind = 0; kind < WEIGHTS_KINDS; kind++) {
        double whole = all->weights[kind].trained * bytes_each + all->weights[kind].frozen_bytes;
        bytes += whole / (sharding->fetches_weights ? sharding->replicas[kind].shards : 1);
    }
    if (job->training.offload == OFFLOAD_ALL) {
        role_pin(role, bytes);
    } else {
        role_hold(role, POOL_WEIGHTS, bytes);
    }
}

static void hold_state(const Stage *stage, const LayerRun *all, Role *role) {
    const Job *job = stage->job;
    const Sharding *sharding = &stage->sharding;
    OptimizerTraits state = state_of(job);
    double parameters = shard_parameters(stage, all);
    double state_bytes = parameters * (state.moment_bytes + (state.master ? 4 : 0));
    if (job->training.offload == OFFLOAD_NONE) {
        role_hold(role, POOL_OPTIMIZER, state_bytes);
        return;
    }
    /* The host updates weights of its own, and sums gradients in their type. */
    double updated_bytes = state.master ? 4 : job_trained_bytes(job);
    bool copies_weights = !state.master && job->training.offload == OFFLOAD_OPTIMIZER;
    role->host_bytes += state_bytes + parameters * updated_bytes * (1 + copies_weights);
    bool sums = sharding->fetches_weights || (!sharding->reduces_once && stage->pipeline.micro_batches > 1);
    if (job->stack.tuning.sums_host_gradients_on_device && sums) {
        role_pin(role, parameters * job_gradient_bytes(job));
    }
}

void optimizer_resident(const Stage *stage, const LayerRun *all, Role *role) {
    const Job *job = stage->job;
    const Sharding *sharding = &stage->sharding;
    const StackTuning *tuning = &job->stack.tuning;
    hold_weights(stage, all, role);
    hold_state(stage, all, role);
    if (sharding->copies_buckets) {
        role_hold(role, POOL_BUFFERS, all->trained * job_gradient_bytes(job));
    }
    if (tuning->persistent_gradients) {
        role_hold(role, POOL_GRADIENTS, stored_gradient_bytes(stage, all));
    }
    if (tuning->keeps_dummy_gradients) {
        const Network *network = &stage->issuer.model->network;
        const Layer *typical = network->layers.items[network->layers.count / 2];
        role_hold(role, POOL_BUFFERS,
                  fmin(typical->weights[WEIGHTS_DENSE].trained, all->trained) * job_element_bytes(job));
    }
    if (tuning->caches_fp8_weights) {
        double shards = sharding->fetches_weights ? sharding->replicas[WEIGHTS_DENSE].shards : 1;
        role_hold(role, POOL_WEIGHTS, tuning->fp8_weight_bytes * all->fp8_parameters / shards);
    }
    if (sharding->sheds_gradients || sharding->replicas[WEIGHTS_DENSE].shards > 1) {
        role_hold(role, POOL_BUFFERS,
                  fmin(tuning->sharding_buffer_bytes, 2 * all->trained * job_gradient_bytes(job)));
    }
}
