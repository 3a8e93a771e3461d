#include "models/parallel/step/issue.h"

#include "models/spec/sharding.h"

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
    bool beside_kernels = stream == STREAM_MODEL || (stream == STREAM_DATA && job_overlaps_data(job));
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

static void issue_wait(const Issuer *issuer, Block *block, OpCode code, StreamName stream, int awaited,
                       Account account) {
    block_op(issuer->arena, block,
             (Op){.code = code,
                  .stream = stream,
                  .index = awaited,
                  .account = account,
                  .wait_account = waiting_account(account)});
}

void issue_await(const Issuer *issuer, Block *block, StreamName stream, Signal signal, Account account) {
    issue_wait(issuer, block, OP_AWAIT, stream, signal, account);
}

void issue_after(const Issuer *issuer, Block *block, StreamName waiter, StreamName awaited, Account account) {
    issue_wait(issuer, block, OP_FOLLOW, waiter, awaited, account);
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

/* A stack's factor corrects the transformer builder's list of saved tensors. Other models list PyTorch's own,
 * and take only a factor that the user gives. */
static double saved_factor(const Job *job) {
    const char *key = job->software.compile ? "compiled.saved_activations" : "eager.saved_activations";
    bool applies = model_traits(&job->model).form == FORM_TRANSFORMER || tree_find(job->software.tuning, key);
    return applies ? job_kernels(job)->saved_activations : 1;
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
        block_allocate(block, step->pool,
                       step->bytes * (step->pool == POOL_ACTIVATIONS ? saved_factor(issuer->job) : 1));
        break;
    }
}

static double activation_bytes(const Issuer *issuer, const Operators *operators) {
    double bytes = 0;
    for (const Operator *step = operators->items; step < operators->items + operators->count; step++) {
        bytes += step->kind == OPERATOR_ALLOCATE && step->pool == POOL_ACTIVATIONS ? step->bytes : 0;
    }
    return bytes * saved_factor(issuer->job);
}

/* A checkpoint goes to the host beside its layer's forward pass. It comes back beside the backward pass of
 * the layer after, so each layer fetches one like its own while it holds its own. */
static void start_checkpoint_copy(const Issuer *issuer, Block *block, Pass pass, double bytes) {
    bool leaves = pass == PASS_FORWARD;
    block_allocate(block, POOL_ACTIVATIONS, leaves ? 0 : 2 * bytes);
    issue_after(issuer, block, STREAM_HOST_COPY, STREAM_COMPUTE, ACCOUNT_COMPUTE);
    issue_exchange(issuer, block,
                   (Exchange){leaves ? "checkpoint.to_host" : "checkpoint.to_device",
                              placement_groups(&issuer->placement, AMONG_NONE),
                              {.op = leaves ? TRANSFER_TO_HOST : TRANSFER_TO_DEVICE, .amount = bytes},
                              .stream = STREAM_HOST_COPY,
                              .account = ACCOUNT_OFFLOAD,
                              .phase = leaves ? PHASE_FORWARD : PHASE_BACKWARD});
}

static void finish_checkpoint_copy(const Issuer *issuer, Block *block, double bytes) {
    issue_after(issuer, block, STREAM_COMPUTE, STREAM_HOST_COPY, ACCOUNT_OFFLOAD);
    block_allocate(block, POOL_ACTIVATIONS, -bytes);
}

static LayerBlocks lower(const Issuer *issuer, int index) {
    const Layer *layer = issuer->model->network.layers.items[index];
    Block *blocks = ARENA_NEW(issuer->arena, Block, PASS_COUNT);
    bool splits = schedule_traits[pipeline_of(issuer->job).schedule].splits_backward;
    double offloaded_bytes =
        issuer->job->training.offloads_activations ? layer->checkpoint_bytes * saved_factor(issuer->job) : 0;
    for (Pass pass = PASS_FORWARD; pass <= PASS_BACKWARD; pass++) {
        const Operators *operators = pass == PASS_FORWARD ? &layer->forward : &layer->backward;
        if (offloaded_bytes > 0) {
            start_checkpoint_copy(issuer, &blocks[pass], pass, offloaded_bytes);
        }
        for (const Operator *step = operators->items; step < operators->items + operators->count; step++) {
            bool put_off = splits && pass == PASS_BACKWARD && step->weight_gradient;
            issue_operator(issuer, &blocks[put_off ? PASS_WEIGHTS : pass], step);
        }
        if (offloaded_bytes > 0) {
            finish_checkpoint_copy(issuer, &blocks[pass], offloaded_bytes);
        }
    }
    if (splits) {
        /* The products' inputs and their outputs' gradients stay, and take about as much as all that is saved
         * or recomputed (Qi et al. 2024, table 1). No product reads the checkpoint. */
        const Network *saving = &issuer->model->put_off;
        const Layer *whole = saving->layers.items ? saving->layers.items[index] : layer;
        double kept_bytes =
            activation_bytes(issuer, &whole->forward) - layer->checkpoint_bytes * saved_factor(issuer->job);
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
        LayerBlocks lowered = lower(issuer, index);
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
