/* What the learners do with a rollout. Each update is a step of ordinary parallel training. */
#include <math.h>

#include "models/jobs/rl/builder.h"

static const Block *feed(const LoopBuilder *builder) {
    const Job *job = builder->job;
    const RlEnvironment *env = &job->rl.env;
    double step_bytes =
        environment_observation_bytes(env) + image_elements(environment_shape(env)) * job_element_bytes(job);
    Block *block = loop_block(builder);
    loop_kernel(builder, block, "minibatch.gather", ACCOUNT_COMPUTE,
                memory_cost(&job->cluster.gpu, step_bytes * job->training.micro_batch * rl_sample_steps(job)),
                1);
    return block;
}

TrainingSetup learning_setup(const LoopBuilder *builder, const int *gpus) {
    const Job *job = builder->job;
    double host_s = job->rl.tuning.update_s + (builder->layout.learners > 1 ? job->rl.tuning.agree_s : 0);
    return (TrainingSetup){
        .gpus = gpus, .feed = feed(builder), .closing_host_s = host_s / job->cluster.host.core_speed};
}

static void learner_transfer(const LoopBuilder *builder, Block *block, const char *name, Groups groups,
                             Transfer moved, Account account) {
    loop_transfer(builder, block,
                  (Exchange){name, groups, moved, LANE_LEARNER, account, .wait_account = account});
}

/* Every rank that reads a replica's samples gets all of them. */
static void share_rollouts(const LoopBuilder *builder, Block *block, int stage) {
    const Job *job = builder->job;
    double bytes = loop_rollout_bytes(builder) / job->parallel.data;
    if (builder->layout.beside_learners) {
        learner_transfer(builder, block, "rollout.all_gather", builder->replicas,
                         (Transfer){TRANSFER_ALL_GATHER, bytes, 0}, ACCOUNT_ROLLOUT_COPY);
    } else if (stage == 0) {
        Groups readers = placement_first_stage(&builder->learners, AMONG_READERS);
        learner_transfer(builder, block, "rollout.broadcast", readers,
                         (Transfer){TRANSFER_BROADCAST, bytes, 0}, ACCOUNT_ROLLOUT_COPY);
    }
}

/* One process puts together each actor's rollouts, or each learner's if those are fewer. */
static double preparation_s(const LoopBuilder *builder) {
    const RlSpec *rl = &builder->job->rl;
    double processes = fmin(builder->layout.actors, builder->layout.learners);
    double bytes = rl->env.device == ENVIRONMENT_ON_CPU ? loop_rollout_bytes(builder) / processes : 0;
    return bytes / rl->tuning.assembly_bytes_per_s + rl->rollout_steps * rl->tuning.advantage_s;
}

void learning_step(const LoopBuilder *builder, Block *block, const Block *update, int stage) {
    const RlSpec *rl = &builder->job->rl;
    Groups everyone = placement_groups(&builder->learners, AMONG_ALL);
    learner_transfer(builder, block, "rollout.barrier", everyone, (Transfer){.op = TRANSFER_BARRIER},
                     ACCOUNT_ROLLOUT_WAIT);
    share_rollouts(builder, block, stage);
    loop_host_wait(builder, block, ACCOUNT_ROLLOUT_WAIT);
    loop_host_work(builder, block, preparation_s(builder));
    loop_take(builder, block, builder->device_free, loop_takes_turns(builder), ACCOUNT_INFERENCE);
    block_call(builder->arena, block, update,
               (Loop){rl->epochs * rl->minibatches, NO_LABEL, 0, 0,
                      (int)fmin(job_micro_batches(builder->update), 1e9 / rl->epochs / rl->minibatches)});
    loop_post(builder, block, builder->device_free, loop_takes_turns(builder));
    if (loop_is_sharded(builder)) {
        Transfer weights = {TRANSFER_ALL_GATHER, loop_weight_bytes(builder), 0};
        loop_transfer(builder, block,
                      (Exchange){"weights.collect", everyone, weights, LANE_LEARNER, ACCOUNT_DATA,
                                 ACCOUNT_DATA, .payload = PAYLOAD_WEIGHTS});
    }
}
