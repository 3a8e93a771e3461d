/* Turns operators and transfers into the engine's ops, each with its cost to the host. */
#include <math.h>

#include "models/parallel/step/stage.h"

Groups stage_groups(const Stage *stage, int stride, int size) {
    return groups_strided(stage->first, stage->ranks, stride, size);
}

/* While a collective waits for its last member, a pipeline's stage waits for other stages. */
static Account waiting_account(Account account) {
    return account == ACCOUNT_PIPELINE ? ACCOUNT_BUBBLE : account;
}

static double stretch_of(const Stage *stage, const Exchange *exchange) {
    const StackTuning *tuning = &stage->job->stack.tuning;
    if (exchange->transfer.op >= TRANSFER_TO_DEVICE) {
        return 1;
    }
    if (exchange->transfer.op == TRANSFER_SEND) {
        return tuning->pipeline_time;
    }
    bool beside_kernels = exchange->stream == STREAM_MODEL ||
                          (exchange->stream == STREAM_DATA && stage->job->software.overlap_data);
    return tuning->collective_time * (beside_kernels ? tuning->overlapped_collective_time : 1);
}

void issue_exchange(Stage *stage, Block *block, Exchange exchange) {
    if (exchange.transfer.op < TRANSFER_TO_DEVICE && exchange.groups.size == 1) {
        return;
    }
    bool sends = exchange.transfer.op == TRANSFER_SEND;
    Traffic traffic = {exchange.transfer, exchange.times > 0 ? exchange.times : 1,
                       stretch_of(stage, &exchange)};
    /* The two ends of a send are on different streams, and the second is the one after the first. */
    int lane = (int)exchange.stream - (exchange.side == SIDE_RECEIVER);
    Op op = workforce_transfer(stage->arena, stage->workforce, exchange.groups, lane, exchange.side, traffic);
    op.name = exchange.name ? exchange.name : op.name;
    op.stream = exchange.stream;
    op.account = exchange.account;
    op.wait_account = waiting_account(exchange.account);
    op.phase = exchange.phase;
    /* Nothing waits for a send, so it must not be able to fill the launch queue. */
    op.launches = sends ? 0 : (int)ceil(traffic.times);
    op.issue_ps = clock_from_s(stage->job->stack.tuning.collective_launch_s * traffic.times);
    block_op(stage->arena, block, op);
}

static void issue_kernel(Stage *stage, Block *block, const char *name, Phase phase, KernelCost cost,
                         int launches) {
    double memory_s = cost.seconds * cost.memory_bound;
    double seconds = memory_s + (cost.seconds - memory_s) / stage->model->clock;
    Kernel kernel = {
        .name = name,
        .phase = phase,
        .launches = launches,
        .seconds = seconds * stage->model->slowdown,
        .issue_s = launches * job_kernels(stage->job)->launch_s,
        .memory_bound = seconds > 0 ? memory_s / seconds : 0,
        .occupancy = cost.occupancy,
        .flops = cost.flops,
        .bytes = cost.bytes,
    };
    block_kernel(stage->arena, block, STREAM_COMPUTE,
                 phase == PHASE_OPTIMIZER ? ACCOUNT_OPTIMIZER : ACCOUNT_COMPUTE, kernel);
}

void issue_streaming(Stage *stage, Block *block, const char *name, Phase phase, double bytes, int launches) {
    if (bytes > 0 && launches > 0) {
        KernelCost cost = memory_cost(stage->model->device, bytes / launches);
        cost.seconds *= launches;
        cost.bytes *= launches;
        issue_kernel(stage, block, name, phase, cost, launches);
    }
}

void issue_host_work(Stage *stage, Block *block, double seconds) {
    if (seconds > 0) {
        block_op(stage->arena, block, (Op){.code = OP_HOST, .issue_ps = clock_from_s(seconds)});
    }
}

void issue_signal(Stage *stage, Block *block, StreamName stream, Signal signal) {
    block_op(stage->arena, block, (Op){.code = OP_SIGNAL, .stream = stream, .index = signal});
}

void issue_await(Stage *stage, Block *block, StreamName stream, Signal signal, Account account) {
    block_op(stage->arena, block,
             (Op){.code = OP_AWAIT,
                  .stream = stream,
                  .index = signal,
                  .account = account,
                  .wait_account = waiting_account(account)});
}

void issue_after(Stage *stage, Block *block, StreamName waiter, StreamName awaited, Account account) {
    issue_signal(stage, block, awaited, SIGNAL_HANDOVER);
    issue_await(stage, block, waiter, SIGNAL_HANDOVER, account);
}

void issue_host_wait(Stage *stage, Block *block, StreamName awaited, Account account) {
    issue_signal(stage, block, awaited, SIGNAL_HANDOVER);
    block_op(stage->arena, block, (Op){.code = OP_HOST_AWAIT, .index = SIGNAL_HANDOVER, .account = account});
}

static Exchange exchange_of(const Stage *stage, const Operator *step) {
    const ParallelSpec *plan = &stage->job->parallel;
    const struct {
        int stride, size;
        Account account;
    } axes[] = {
        [AXIS_TENSOR] = {1, plan->tensor, ACCOUNT_TENSOR},
        [AXIS_CONTEXT] = {plan->tensor, plan->context, ACCOUNT_CONTEXT},
        [AXIS_EXPERT] = {job_expert_tensor(stage->job), plan->expert, ACCOUNT_EXPERT},
    };
    return (Exchange){
        .name = step->name,
        .groups = stage_groups(stage, axes[step->axis].stride, axes[step->axis].size),
        .transfer = {.op = step->op, .amount = step->bytes},
        .stream = step->kind == OPERATOR_START ? STREAM_MODEL : STREAM_COMPUTE,
        .account = axes[step->axis].account,
        .phase = step->phase,
        .times = step->share,
    };
}

static void issue_operator(Stage *stage, Block *block, const Operator *step) {
    switch (step->kind) {
    case OPERATOR_KERNEL:
        issue_kernel(stage, block, step->name, step->phase, step->cost, step->launches);
        break;
    case OPERATOR_START:
        issue_after(stage, block, STREAM_MODEL, STREAM_COMPUTE, ACCOUNT_COMPUTE);
        issue_exchange(stage, block, exchange_of(stage, step));
        break;
    case OPERATOR_COLLECTIVE:
        issue_exchange(stage, block, exchange_of(stage, step));
        break;
    case OPERATOR_JOIN:
        issue_after(stage, block, STREAM_COMPUTE, STREAM_MODEL, exchange_of(stage, step).account);
        break;
    case OPERATOR_HOST_SYNC:
        issue_host_wait(stage, block, STREAM_COMPUTE, ACCOUNT_HOST);
        break;
    case OPERATOR_ALLOCATE:
        block_allocate(block, step->pool,
                       step->bytes *
                           (step->pool == POOL_ACTIVATIONS ? job_kernels(stage->job)->saved_activations : 1));
        break;
    }
}

static LayerBlocks lower(Stage *stage, const Layer *layer) {
    Block *blocks = ARENA_NEW(stage->arena, Block, PASS_COUNT);
    bool splits = stage->pipeline.schedule == SCHEDULE_ZERO_BUBBLE;
    for (int i = 0; i < layer->forward.count; i++) {
        issue_operator(stage, &blocks[PASS_FORWARD], &layer->forward.items[i]);
    }
    for (int i = 0; i < layer->backward.count; i++) {
        const Operator *step = &layer->backward.items[i];
        issue_operator(stage, &blocks[splits && step->weight_gradient ? PASS_WEIGHTS : PASS_BACKWARD], step);
    }
    if (splits) {
        /* The products' inputs and their outputs' gradients stay, and take about as much as all that was
         * saved (Qi et al. 2024, table 1). */
        double kept_bytes = blocks[PASS_FORWARD].net.bytes[POOL_ACTIVATIONS];
        if (stage->job->training.recompute >= RECOMPUTE_PER_OP) {
            kept_bytes += blocks[PASS_BACKWARD].peak.bytes[POOL_ACTIVATIONS];
        }
        block_allocate(&blocks[PASS_BACKWARD], POOL_ACTIVATIONS, kept_bytes);
        block_allocate(&blocks[PASS_WEIGHTS], POOL_ACTIVATIONS, -kept_bytes);
    }
    return (LayerBlocks){layer, {&blocks[PASS_FORWARD], &blocks[PASS_BACKWARD], &blocks[PASS_WEIGHTS]}};
}

void issue_layer(Stage *stage, Block *block, int index, Pass pass) {
    DeviceModel *model = stage->model;
    const Layer *layer = model->network.layers.items[index];
    int at = model->blocks.count - 1;
    while (at >= 0 && model->blocks.items[at].layer != layer) {
        at--;
    }
    if (at < 0) {
        at = model->blocks.count;
        LayerBlocks lowered = lower(stage, layer);
        ARRAY_PUSH(stage->arena, &model->blocks, lowered);
    }
    Loop loop = LOOP_ONCE;
    bool is_end = model->network.has_ends && (index == 0 || index == model->network.layers.count - 1);
    loop.layer = is_end ? NO_LABEL : index - model->network.has_ends;
    block_call(stage->arena, block, model->blocks.items[at].passes[pass], loop);
}
