/* Rollouts: choosing actions for a group of environments in one batch, and stepping them. */
#include <math.h>

#include "models/jobs/rl/builder.h"
#include "models/parallel/step/issue.h"
#include "models/spec/rl/policy.h"
#include "models/workloads/workload.h"

/* A simulator's kernels are taken to fill the GPU, and to be bound half by its memory. */
#define SIMULATOR_MEMORY_BOUND 0.5

static int whole_envs(const LoopBuilder *builder) {
    return (int)ceil(builder->layout.group_envs);
}

static Groups each_actor(const LoopBuilder *builder) {
    return groups_strided(builder->first_actor, builder->layout.actors, 1, 1);
}

static double observation_bytes(const LoopBuilder *builder) {
    return builder->layout.group_envs * environment_observation_bytes(&builder->job->rl.env);
}

static double action_bytes(const LoopBuilder *builder) {
    return builder->layout.group_envs * 4 * builder->job->rl.env.actions;
}

/* A core that runs the policy waits for no other until the end of the rollout. */
static EnvironmentBatch batch_of(const LoopBuilder *builder) {
    const Job *job = builder->job;
    const RlSpec *rl = &job->rl;
    const RlLayout *layout = &builder->layout;
    if (rl->env.device == ENVIRONMENT_ON_GPU) {
        return (EnvironmentBatch){.envs = 1, .cores = 1, .steps = 1};
    }
    double cores = fmin(ceil(layout->env_node_cores * layout->pooled_nodes), whole_envs(builder));
    EnvironmentBatch batch = {whole_envs(builder), (int)cores, .steps = 1};
    if (!layout->policy_on_cores) {
        batch.serial_s = layout->group_envs * rl->env.dispatch_s / fmax(1, layout->pooled_nodes);
        return batch;
    }
    batch.steps = rl->rollout_steps;
    batch.policy_s = rl_policy_core_s(job, layout);
    return batch;
}

StepTimes acting_step_times(const LoopBuilder *builder) {
    const Job *job = builder->job;
    StepTimes times =
        step_times_draw(builder->arena, &job->rl.env, batch_of(builder), (uint64_t)job->simulation.seed);
    times.variation = job->rl.steady ? NULL : times.variation;
    return times;
}

/* The cores are one pool. A group alone takes the time of its slowest core, and holds only the cores that
 * its work needs on average, so other groups can use those that wait. */
static void step_on_cores(const LoopBuilder *builder, Block *block, Groups places, int lane) {
    double each_s = batch_of(builder).steps * rl_core_s(builder->job, &builder->layout);
    /* The fabric gives every node the cores of a GPU node. */
    double core_s = builder->layout.group_envs * each_s * builder->job->cluster.host.cpu_cores /
                    builder->layout.env_node_cores / builder->layout.pooled_nodes;
    Transfer work = {TRANSFER_CPU_WORK, core_s, core_s / builder->step_times.mean_s};
    loop_transfer(builder, block,
                  (Exchange){"environments.step", places, work, lane, ACCOUNT_ENVIRONMENT,
                             ACCOUNT_ENVIRONMENT, .variation = builder->step_times.variation});
}

static void step_on_gpu(const LoopBuilder *builder, Block *block) {
    double seconds = builder->step_times.mean_s * rl_gpu_env_scale(builder->job, &builder->layout);
    block_kernel(builder->arena, block, MAIN_STREAM, ACCOUNT_ENVIRONMENT,
                 (Kernel){.name = "environments.step",
                          .phase = PHASE_ROLLOUT,
                          .launches = 1,
                          .seconds = seconds,
                          .memory_bound = SIMULATOR_MEMORY_BOUND,
                          .occupancy = 1});
    block->ops.items[block->ops.count - 1].variation = builder->step_times.variation;
}

static Exchange actions_out(const LoopBuilder *builder, int group, Side side) {
    return (Exchange){"actions.send",
                      builder->to_remote,
                      {TRANSFER_SEND, action_bytes(builder), 0},
                      LANE_FIRST_GROUP + group,
                      ACCOUNT_ROLLOUT_COPY,
                      ACCOUNT_INFERENCE,
                      .side = side};
}

static Exchange observations_in(const LoopBuilder *builder, int group, Side side) {
    return (Exchange){"observations.send",
                      builder->from_remote,
                      {TRANSFER_SEND, observation_bytes(builder), 0},
                      LANE_FIRST_GROUP + group,
                      ACCOUNT_ROLLOUT_COPY,
                      ACCOUNT_ENVIRONMENT,
                      .side = side};
}

const Block *acting_remote_step(const LoopBuilder *builder, int group) {
    Block *block = loop_block(builder);
    loop_transfer(builder, block, actions_out(builder, group, SIDE_RECEIVER));
    step_on_cores(builder, block, groups_strided(builder->first_remote, builder->layout.actors, 1, 1),
                  LANE_FIRST_GROUP + group);
    loop_transfer(builder, block, observations_in(builder, group, SIDE_MEMBER));
    loop_host_wait(builder, block, ACCOUNT_ENVIRONMENT);
    return block;
}

static void copy(const LoopBuilder *builder, Block *block, int group, const char *name, TransferOp op,
                 double bytes, Payload payload) {
    const Job *job = builder->job;
    Transfer moved = {op, bytes, job->rl.tuning.copy_bytes_per_s * job->cluster.host.core_speed};
    loop_transfer(builder, block,
                  (Exchange){name, each_actor(builder), moved, LANE_FIRST_GROUP + group, ACCOUNT_ROLLOUT_COPY,
                             .wait_account = ACCOUNT_ROLLOUT_COPY, .payload = payload});
}

/* The keys and values of one environment's earlier steps. */
static double memory_bytes(const Job *job) {
    const TransformerSpec *spec = &job->model.transformer;
    if (!policy_has_memory(&job->model)) {
        return 0;
    }
    double width = spec->kv_rank ? spec->kv_rank + spec->rope_dim
                                 : (double)spec->kv_heads * (spec->head_dim + spec->value_dim);
    return width * spec->layers * job->training.seq_len * job_element_bytes(job);
}

/* An actor's host is taken not to wait for the token counts of a policy's experts. */
static Layer without_host_syncs(Arena *arena, const Layer *layer) {
    Layer kept = {0};
    for (int i = 0; i < layer->forward.count; i++) {
        if (layer->forward.items[i].kind != OPERATOR_HOST_SYNC) {
            ARRAY_PUSH(arena, &kept.forward, layer->forward.items[i]);
        }
    }
    return kept;
}

/* The forward pass of a whole copy of the policy, on one observation from each environment. */
static const Block *inference(const LoopBuilder *builder, const Device *device) {
    const Job *job = builder->update;
    double remembered_bytes = whole_envs(builder) * memory_bytes(job);
    /* One kernel below reads the earlier steps of all layers, so the batch has no cached tokens. */
    double tokens = policy_has_memory(&job->model) ? 1 : workload_micro_batch(job).new_tokens;
    BatchShape batch = {.sequences = whole_envs(builder), .new_tokens = tokens};
    Network network = workload_whole_network(builder->arena, job, device, batch);
    Block *block = loop_block(builder);
    loop_kernel(builder, block, "observations.store", ACCOUNT_INFERENCE,
                memory_cost(device, 2 * observation_bytes(builder)), 1);
    if (remembered_bytes > 0) {
        loop_kernel(builder, block, "attention.earlier_steps", ACCOUNT_INFERENCE,
                    memory_cost(device, remembered_bytes), 1);
    }
    DeviceModel model = {.device = device, .clock = 1, .slowdown = 1};
    /* A whole copy has no collectives, so it needs no placement. */
    Issuer issuer = {builder->arena, job, builder->workforce, .model = &model};
    for (int i = 0; i < network.layers.count; i++) {
        Layer layer = without_host_syncs(builder->arena, network.layers.items[i]);
        issue_forward_only(&issuer, block, &layer);
    }
    return block;
}

static const Block *one_step(const LoopBuilder *builder, const Block *policy, int group) {
    const RlSpec *rl = &builder->job->rl;
    Block *block = loop_block(builder);
    bool on_gpu = rl->env.device == ENVIRONMENT_ON_GPU, remote = builder->layout.remote_envs;
    /* One thread serves all of an actor's groups, which is what sets them out of step with each other. */
    int turns = builder->layout.groups > 1;
    loop_take(builder, block, builder->driver_free, turns, ACCOUNT_INFERENCE);
    loop_host_work(builder, block, rl->tuning.act_s);
    if (!on_gpu && !remote) {
        copy(builder, block, group, "observations.to_device", TRANSFER_TO_DEVICE, observation_bytes(builder),
             PAYLOAD_OTHER);
    }
    loop_take(builder, block, builder->device_free, loop_takes_turns(builder), ACCOUNT_LEARNER_WAIT);
    block_call(builder->arena, block, policy, LOOP_ONCE);
    if (on_gpu) {
        step_on_gpu(builder, block);
    }
    loop_post(builder, block, builder->device_free, loop_takes_turns(builder));
    loop_post(builder, block, builder->driver_free, turns);
    if (remote) {
        loop_transfer(builder, block, actions_out(builder, group, SIDE_MEMBER));
        loop_transfer(builder, block, observations_in(builder, group, SIDE_RECEIVER));
    } else if (!on_gpu) {
        copy(builder, block, group, "actions.to_host", TRANSFER_TO_HOST, action_bytes(builder),
             PAYLOAD_OTHER);
        step_on_cores(builder, block, each_actor(builder), LANE_FIRST_GROUP + group);
    }
    loop_host_wait(builder, block, ACCOUNT_ENVIRONMENT);
    return block;
}

static void act_on_cores(const LoopBuilder *builder, Block *block, int group) {
    const RlLayout *layout = &builder->layout;
    if (layout->beside_learners && group == 0) {
        copy(builder, block, group, "weights.to_host", TRANSFER_TO_HOST, loop_weight_bytes(builder),
             PAYLOAD_WEIGHTS);
    }
    step_on_cores(builder, block, each_actor(builder), LANE_FIRST_GROUP + group);
    if (layout->beside_learners) {
        copy(builder, block, group, "rollout.to_device", TRANSFER_TO_DEVICE,
             loop_rollout_bytes(builder) / layout->actors / layout->groups, PAYLOAD_OTHER);
    }
}

const Block **acting_rollouts(const LoopBuilder *builder, const Device *device) {
    const Block **rollouts = ARENA_NEW(builder->arena, const Block *, builder->layout.groups);
    const Block *policy = builder->layout.policy_on_cores ? NULL : inference(builder, device);
    for (int group = 0; group < builder->layout.groups; group++) {
        Block *block = loop_block(builder);
        if (policy) {
            /* A timeline shows the step of the rollout where it shows a micro-batch. */
            block_call(builder->arena, block, one_step(builder, policy, group),
                       (Loop){builder->job->rl.rollout_steps, NO_LABEL, 0, 0, 1});
        } else {
            act_on_cores(builder, block, group);
        }
        rollouts[group] = block;
    }
    return rollouts;
}

void acting_hold(const LoopBuilder *builder, Role *role) {
    const Job *job = builder->job;
    const RlLayout *layout = &builder->layout;
    double rollout_bytes = loop_rollout_bytes(builder) / layout->actors;
    double remembered_bytes = memory_bytes(job) * job->rl.envs / layout->actors;
    if (layout->policy_on_cores) {
        role->host_bytes += rollout_bytes + remembered_bytes + loop_weight_bytes(builder);
        return;
    }
    bool own_copy = !layout->beside_learners || job->rl.mode == RL_ASYNC || loop_is_sharded(builder);
    role_hold(role, POOL_WEIGHTS, own_copy ? loop_weight_bytes(builder) : 0);
    role_hold(role, POOL_ROLLOUTS, remembered_bytes + (layout->beside_learners ? 0 : rollout_bytes));
    role_hold(role, POOL_ENVIRONMENTS, job->rl.env.memory_bytes * rl_gpu_env_scale(job, layout));
}
