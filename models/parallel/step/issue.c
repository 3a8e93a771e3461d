#include "models/parallel/step/issue.h"

/* While a collective waits for its last member, a pipeline's stage waits for other stages. */
static Account waiting_account(Account account) {
    return account == ACCOUNT_PIPELINE ? ACCOUNT_BUBBLE : account;
}

double issue_stretch(const Job *job, TransferOp op, StreamName stream) {
    const StackTuning *tuning = &job->stack.tuning;
    if (transfer_traits[op].with_host) {
        return 1;
    }
    if (op == TRANSFER_SEND) {
        return tuning->pipeline_time;
    }
    bool beside_kernels = stream == STREAM_MODEL || (stream == STREAM_DATA && job->software.overlap_data);
    return tuning->collective_time * (beside_kernels ? tuning->overlapped_collective_time : 1);
}

void issue_exchange(const Issuer *issuer, Block *block, Exchange exchange) {
    /* The two ends of a send are on different streams, and the second is the one after the first. */
    exchange.lane = (int)exchange.stream - (exchange.side == SIDE_RECEIVER);
    exchange.wait_account = waiting_account(exchange.account);
    exchange.stretch = issue_stretch(issuer->job, exchange.transfer.op, exchange.stream);
    exchange.launch_s = issuer->job->stack.tuning.collective_launch_s;
    /* Nothing waits for a send, so it must not be able to fill the launch queue. */
    exchange.queued = exchange.transfer.op != TRANSFER_SEND;
    emit_exchange(issuer->arena, issuer->workforce, block, exchange);
}

static void issue_kernel(const Issuer *issuer, Block *block, const char *name, Phase phase, KernelCost cost,
                         int launches) {
    double memory_s = cost.seconds * cost.memory_bound;
    double seconds = memory_s + (cost.seconds - memory_s) / issuer->model->clock;
    cost.seconds = seconds * issuer->model->slowdown;
    cost.memory_bound = seconds > 0 ? memory_s / seconds : 0;
    Account account = phase == PHASE_OPTIMIZER ? ACCOUNT_OPTIMIZER
                      : phase == PHASE_ROLLOUT ? ACCOUNT_INFERENCE
                                               : ACCOUNT_COMPUTE;
    Kernel kernel = {name, phase, launches, .issue_s = launches * job_kernels(issuer->job)->launch_s};
    emit_kernel(issuer->arena, block, account, kernel, cost);
}

void issue_streaming(const Issuer *issuer, Block *block, const char *name, Phase phase, double bytes,
                     int launches) {
    if (bytes > 0 && launches > 0) {
        KernelCost cost = memory_cost(issuer->model->device, bytes / launches);
        cost.seconds *= launches;
        cost.bytes *= launches;
        issue_kernel(issuer, block, name, phase, cost, launches);
    }
}

void issue_host_work(const Issuer *issuer, Block *block, double seconds) {
    if (seconds > 0) {
        emit_host_work(issuer->arena, block, seconds);
    }
}

void issue_signal(const Issuer *issuer, Block *block, StreamName stream, Signal signal) {
    block_op(issuer->arena, block, (Op){.code = OP_SIGNAL, .stream = stream, .index = signal});
}

void issue_await(const Issuer *issuer, Block *block, StreamName stream, Signal signal, Account account) {
    block_op(issuer->arena, block,
             (Op){.code = OP_AWAIT,
                  .stream = stream,
                  .index = signal,
                  .account = account,
                  .wait_account = waiting_account(account)});
}

void issue_after(const Issuer *issuer, Block *block, StreamName waiter, StreamName awaited, Account account) {
    issue_signal(issuer, block, awaited, SIGNAL_HANDOVER);
    issue_await(issuer, block, waiter, SIGNAL_HANDOVER, account);
}

static Exchange exchange_of(const Issuer *issuer, const Operator *step) {
    static const struct {
        Among among;
        Account account;
    } axes[] = {
        [AXIS_TENSOR] = {AMONG_TENSOR, ACCOUNT_TENSOR},
        [AXIS_CONTEXT] = {AMONG_CONTEXT, ACCOUNT_CONTEXT},
        [AXIS_EXPERT] = {AMONG_EXPERTS, ACCOUNT_EXPERT},
    };
    return (Exchange){
        .name = step->name,
        .groups = placement_groups(&issuer->placement, axes[step->axis].among),
        .transfer = {.op = step->op, .amount = step->bytes},
        .stream = step->kind == OPERATOR_START ? STREAM_MODEL : STREAM_COMPUTE,
        .account = axes[step->axis].account,
        .phase = step->phase,
        .times = step->share,
    };
}

static void issue_operator(const Issuer *issuer, Block *block, const Operator *step) {
    switch (step->kind) {
    case OPERATOR_KERNEL:
        issue_kernel(issuer, block, step->name, step->phase, step->cost, step->launches);
        break;
    case OPERATOR_START:
        issue_after(issuer, block, STREAM_MODEL, STREAM_COMPUTE, ACCOUNT_COMPUTE);
        issue_exchange(issuer, block, exchange_of(issuer, step));
        break;
    case OPERATOR_COLLECTIVE:
        issue_exchange(issuer, block, exchange_of(issuer, step));
        break;
    case OPERATOR_JOIN:
        issue_after(issuer, block, STREAM_COMPUTE, STREAM_MODEL, exchange_of(issuer, step).account);
        break;
    case OPERATOR_HOST_SYNC:
        emit_host_wait(issuer->arena, block, STREAM_COMPUTE, ACCOUNT_HOST);
        break;
    case OPERATOR_ALLOCATE:
        block_allocate(
            block, step->pool,
            step->bytes * (step->pool == POOL_ACTIVATIONS ? job_kernels(issuer->job)->saved_activations : 1));
        break;
    }
}

static LayerBlocks lower(const Issuer *issuer, const Layer *layer) {
    Block *blocks = ARENA_NEW(issuer->arena, Block, PASS_COUNT);
    bool splits = schedule_traits[pipeline_of(issuer->job).schedule].splits_backward;
    for (int i = 0; i < layer->forward.count; i++) {
        issue_operator(issuer, &blocks[PASS_FORWARD], &layer->forward.items[i]);
    }
    for (int i = 0; i < layer->backward.count; i++) {
        const Operator *step = &layer->backward.items[i];
        issue_operator(issuer, &blocks[splits && step->weight_gradient ? PASS_WEIGHTS : PASS_BACKWARD], step);
    }
    if (splits) {
        /* The products' inputs and their outputs' gradients stay, and take about as much as all that was
         * saved (Qi et al. 2024, table 1). */
        double kept_bytes = blocks[PASS_FORWARD].net.bytes[POOL_ACTIVATIONS];
        if (issuer->job->training.recompute >= RECOMPUTE_PER_OP) {
            kept_bytes += blocks[PASS_BACKWARD].peak.bytes[POOL_ACTIVATIONS];
        }
        block_allocate(&blocks[PASS_BACKWARD], POOL_ACTIVATIONS, kept_bytes);
        block_allocate(&blocks[PASS_WEIGHTS], POOL_ACTIVATIONS, -kept_bytes);
    }
    return (LayerBlocks){layer, {&blocks[PASS_FORWARD], &blocks[PASS_BACKWARD], &blocks[PASS_WEIGHTS]}};
}

void issue_layer(const Issuer *issuer, Block *block, int index, Pass pass) {
    DeviceModel *model = issuer->model;
    const Layer *layer = model->network.layers.items[index];
    int at = model->blocks.count - 1;
    while (at >= 0 && model->blocks.items[at].layer != layer) {
        at--;
    }
    if (at < 0) {
        at = model->blocks.count;
        LayerBlocks lowered = lower(issuer, layer);
        ARRAY_PUSH(issuer->arena, &model->blocks, lowered);
    }
    Loop loop = LOOP_ONCE;
    bool is_end = model->network.has_ends && (index == 0 || index == model->network.layers.count - 1);
    loop.layer = is_end ? NO_LABEL : index - model->network.has_ends;
    block_call(issuer->arena, block, model->blocks.items[at].passes[pass], loop);
}

void issue_forward_only(const Issuer *issuer, Block *block, const Layer *layer) {
    for (int i = 0; i < layer->forward.count; i++) {
        Operator step = layer->forward.items[i];
        step.phase = PHASE_ROLLOUT;
        if (step.kind == OPERATOR_ALLOCATE) {
            block_allocate(block, POOL_ACTIVATIONS, step.bytes);
        } else {
            issue_operator(issuer, block, &step);
        }
    }
}
