/* The ops that actors and learners have in common. */
#include "models/jobs/rl/builder.h"

/* A reward, a value, the action's probability and whether the episode ended. */
#define VALUES_BESIDE_ACTIONS 4

Block *loop_block(const LoopBuilder *builder) {
    return ARENA_NEW(builder->arena, Block, 1);
}

void loop_transfer(const LoopBuilder *builder, Block *block, Exchange exchange) {
    exchange.phase = PHASE_ROLLOUT;
    emit_exchange(builder->arena, builder->workforce, block, exchange);
}

void loop_host_work(const LoopBuilder *builder, Block *block, double seconds) {
    emit_host_work(builder->arena, block, seconds / builder->job->cluster.host.core_speed);
}

void loop_host_wait(const LoopBuilder *builder, Block *block, Account account) {
    emit_host_wait(builder->arena, block, STREAM_COMPUTE, account);
}

static void count(const LoopBuilder *builder, Block *block, Op op) {
    op.name = "rollout_queue";
    op.phase = PHASE_ROLLOUT;
    block_op(builder->arena, block, op);
}

void loop_take(const LoopBuilder *builder, Block *block, int counter, int amount, Account account) {
    if (amount > 0) {
        count(builder, block, (Op){.code = OP_TAKE, .index = counter, .amount = amount, .account = account});
        loop_host_wait(builder, block, account);
    }
}

void loop_post(const LoopBuilder *builder, Block *block, int counter, int amount) {
    if (amount > 0) {
        count(builder, block, (Op){.code = OP_POST, .index = counter, .amount = amount});
    }
}

void loop_kernel(const LoopBuilder *builder, Block *block, const char *name, Account account, KernelCost cost,
                 int launches) {
    Phase phase = account == ACCOUNT_COMPUTE ? PHASE_INPUT : PHASE_ROLLOUT;
    Kernel kernel = {name, phase, launches, .issue_s = launches * job_kernels(builder->update)->launch_s};
    emit_kernel(builder->arena, block, account, kernel, cost);
}

double loop_rollout_bytes(const LoopBuilder *builder) {
    const RlSpec *rl = &builder->job->rl;
    double step_bytes =
        environment_observation_bytes(&rl->env) + 4.0 * (rl->env.actions + VALUES_BESIDE_ACTIONS);
    return step_bytes * rl->envs * rl->rollout_steps;
}

double loop_weight_bytes(const LoopBuilder *builder) {
    return model_parameters(&builder->job->model) * job_element_bytes(builder->job);
}

bool loop_is_sharded(const LoopBuilder *builder) {
    const ParallelSpec *plan = &builder->job->parallel;
    bool zero_shards =
        plan->zero == 3 || (plan->zero == 2 && builder->job->stack.tuning.zero2_shards_weights);
    return plan->tensor > 1 || plan->pipeline > 1 || plan->expert > 1 ||
           (zero_shards && builder->layout.learners > 1);
}

bool loop_takes_turns(const LoopBuilder *builder) {
    const RlSpec *rl = &builder->job->rl;
    return rl->tuning.updates_block_acting && rl->mode == RL_ASYNC && rl->actor_gpus == RL_GPUS_SHARED;
}
