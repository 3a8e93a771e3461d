/* One stage's step: its passes in the schedule's order with their sends, then the update. */
#include "models/parallel/step/stage.h"

#include <math.h>

/* For each class of shapes, chunk and pass, a block for each mix of first and last micro-batch. */
#define END_MIXES 4

typedef struct {
    Stage *stage;
    const Block **passes; /* built so far */
    const Block **called; /* by each action */
    Block *step;
} StepBuilder;

Stage stage_of(Arena *arena, Placement placement, DeviceModel *model) {
    const Job *job = placement.job;
    return (Stage){job, {arena, job, .placement = placement, .model = model}, .pipeline = pipeline_of(job)};
}

Groups stage_groups(const Stage *stage, Among among) {
    return placement_groups(&stage->issuer.placement, among);
}

static int slot_of(const Stage *stage, int chunk) {
    return chunk * stage->pipeline.stages + stage->index;
}

static double boundary_bytes(const Stage *stage, int boundary) {
    return stage->issuer.model->network.layers.items[stage->boundaries[boundary] - 1]->output_bytes;
}

static Exchange hand_over(const Stage *stage, Pass pass, int boundary, Side side) {
    bool forward = pass == PASS_FORWARD;
    double bytes = boundary_bytes(stage, boundary) / pipeline_send_parts(stage->job);
    return (Exchange){
        .name = side == SIDE_RECEIVER ? "receive" : "send",
        .groups = placement_neighbours(&stage->issuer.placement, forward, stage->pipeline.chunks > 1),
        .transfer = {.op = TRANSFER_SEND, .amount = bytes},
        .stream = (StreamName)((forward ? STREAM_SEND_FORWARD : STREAM_SEND_BACKWARD) + side),
        .account = ACCOUNT_PIPELINE,
        .phase = forward ? PHASE_FORWARD : PHASE_BACKWARD,
        .side = side,
    };
}

static void receive(Stage *stage, Block *block, Pass pass, int boundary) {
    const Job *job = stage->job;
    const StackTuning *tuning = &job->stack.tuning;
    Exchange exchange = hand_over(stage, pass, boundary, SIDE_RECEIVER);
    if (!pipeline_receives_early(job)) {
        issue_after(&stage->issuer, block, exchange.stream, STREAM_COMPUTE, ACCOUNT_COMPUTE);
    }
    issue_exchange(&stage->issuer, block, exchange);
    issue_after(&stage->issuer, block, STREAM_COMPUTE, exchange.stream, ACCOUNT_PIPELINE);
    if (tuning->pipeline_blocks_host) {
        emit_host_wait(stage->issuer.arena, block, STREAM_COMPUTE, ACCOUNT_BUBBLE);
    }
    if (pipeline_send_parts(job) > 1) {
        Transfer gather = {.op = TRANSFER_ALL_GATHER, .amount = boundary_bytes(stage, boundary)};
        issue_exchange(&stage->issuer, block,
                       (Exchange){"received.all_gather", stage_groups(stage, AMONG_TENSOR), gather,
                                  .account = ACCOUNT_PIPELINE, .phase = exchange.phase});
    }
}

static const Block *build_pass(Stage *stage, ChunkPass chunk_pass) {
    Block *block = ARENA_NEW(stage->issuer.arena, Block, 1);
    int slot = slot_of(stage, chunk_pass.chunk), slots = stage->pipeline.stages * stage->pipeline.chunks;
    int from = chunk_pass.pass == PASS_FORWARD ? slot : slot + 1,
        to = chunk_pass.pass == PASS_FORWARD ? slot + 1 : slot;
    bool crosses = chunk_pass.pass != PASS_WEIGHTS;
    if (crosses && from > 0 && from < slots) {
        receive(stage, block, chunk_pass.pass, from);
    }
    if (from == 0 && stage->feed) {
        block_call(stage->issuer.arena, block, stage->feed, LOOP_ONCE);
    }
    issue_host_work(&stage->issuer, block, stage->job->stack.tuning.micro_batch_s);
    replicas_pass(stage, block, chunk_pass);
    if (chunk_pass.pass == PASS_FORWARD) {
        replicas_reference_pass(stage, block, chunk_pass.chunk);
    }
    if (crosses && to > 0 && to < slots) {
        Exchange exchange = hand_over(stage, chunk_pass.pass, to, SIDE_MEMBER);
        issue_after(&stage->issuer, block, exchange.stream, STREAM_COMPUTE, ACCOUNT_COMPUTE);
        issue_exchange(&stage->issuer, block, exchange);
    }
    return block;
}

static const Block *block_of(const StepBuilder *builder, Action action) {
    Stage *stage = builder->stage;
    ChunkPass chunk_pass = {action.pass, action.chunk, action.micro_batch == 0,
                            action.pass != PASS_FORWARD &&
                                action.micro_batch == stage->pipeline.micro_batches - 1};
    int shape = stage->classes.class_of ? stage->classes.class_of[action.micro_batch] : 0;
    int pass = (shape * stage->pipeline.chunks + chunk_pass.chunk) * PASS_COUNT + (int)chunk_pass.pass;
    const Block **known = &builder->passes[pass * END_MIXES + 2 * chunk_pass.first + chunk_pass.last];
    if (!*known) {
        stage->issuer.model = &stage->models[shape];
        *known = build_pass(stage, chunk_pass);
        stage->issuer.model = stage->models;
    }
    return *known;
}

static void call_action(const StepBuilder *builder, Block *block, int index) {
    Loop loop = LOOP_ONCE;
    loop.micro_batch = builder->stage->actions.items[index].micro_batch;
    block_call(builder->stage->issuer.arena, block, builder->called[index], loop);
}

/* How often the `period` actions from `start` on are repeated, each time `shift` micro-batches later. */
static int repeats(const StepBuilder *builder, int start, int period, int shift) {
    const Actions *actions = &builder->stage->actions;
    int end = start + period;
    while (end < actions->count &&
           actions->items[end].micro_batch == actions->items[end - period].micro_batch + shift &&
           builder->called[end] == builder->called[end - period]) {
        end++;
    }
    return (end - start) / period;
}

/* Writes the schedule as loops, so that a program does not grow with the number of micro-batches. */
static void call_actions(StepBuilder *builder) {
    Stage *stage = builder->stage;
    builder->called = ARENA_NEW(stage->issuer.arena, const Block *, stage->actions.count);
    for (int i = 0; i < stage->actions.count; i++) {
        builder->called[i] = block_of(builder, stage->actions.items[i]);
    }
    int shift = stage->pipeline.chunks > 1 ? stage->pipeline.stages : 1;
    for (int at = 0; at < stage->actions.count;) {
        int period = 1, times = 1;
        for (int passes = 1; passes <= PASS_COUNT && times < 2; passes++) {
            period = passes * shift * stage->pipeline.chunks;
            times = repeats(builder, at, period, shift);
        }
        if (times < 2) {
            call_action(builder, builder->step, at++);
            continue;
        }
        Block *body = ARENA_NEW(stage->issuer.arena, Block, 1);
        ARRAY_RESERVE(stage->issuer.arena, &body->ops, period);
        for (int i = 0; i < period; i++) {
            call_action(builder, body, at + i);
        }
        block_call(stage->issuer.arena, builder->step, body, (Loop){times, NO_LABEL, 0, 0, shift});
        at += times * period;
    }
}

LayerRun all_layers(const Stage *stage) {
    LayerRun all = {0};
    for (int chunk = 0; chunk < stage->pipeline.chunks; chunk++) {
        int slot = slot_of(stage, chunk);
        layer_run_extend(stage, &all, stage->boundaries[slot], stage->boundaries[slot + 1]);
    }
    return all;
}

/* The first and the last stage each hold the tied embedding, and sum its two gradients. */
static void reduce_tied_weights(Stage *stage, Block *block) {
    const Network *network = &stage->issuer.model->network;
    double parameters = network->layers.items[network->layers.count - 1]->tied_parameters;
    bool at_an_end = stage->index == 0 || stage->index == stage->pipeline.stages - 1;
    if (parameters > 0 && stage->pipeline.stages > 1 && at_an_end &&
        stage->job->training.finetune == FINETUNE_FULL) {
        Groups ends = placement_across(&stage->issuer.placement, stage->pipeline.stages - 1);
        Transfer sum = {.op = TRANSFER_ALL_REDUCE, .amount = parameters * job_gradient_bytes(stage->job)};
        issue_exchange(&stage->issuer, block,
                       (Exchange){"embedding.all_reduce", ends, sum, .account = ACCOUNT_PIPELINE,
                                  .phase = PHASE_BACKWARD});
    }
}

/* A few bytes summed over every rank. */
static void barrier(Stage *stage, Block *block, const char *name) {
    const ParallelSpec *plan = &stage->job->parallel;
    Account account = plan->pipeline > 1               ? ACCOUNT_PIPELINE
                      : plan->data * plan->context > 1 ? ACCOUNT_DATA
                                                       : ACCOUNT_TENSOR;
    issue_exchange(&stage->issuer, block,
                   (Exchange){name,
                              stage_groups(stage, AMONG_ALL),
                              {.op = TRANSFER_BARRIER},
                              .account = account,
                              .phase = PHASE_OPTIMIZER});
}

/* NCCL keeps buffers for each group that a rank belongs to. */
static int communicators(const Stage *stage) {
    const ParallelSpec *plan = &stage->job->parallel;
    const Replicas *dense = &stage->sharding.replicas[WEIGHTS_DENSE];
    return (plan->tensor > 1) + (plan->context > 1) + 2 * (plan->expert > 1) + 2 * (plan->pipeline > 1) +
           (dense->shards > 1) + (dense->copies > 1);
}

/* Of the micro-batches that wait for their backward pass, were all of the largest class. */
static double waiting_checkpoint_bytes(Stage stage) {
    int *passes = ARENA_NEW(stage.issuer.arena, int, stage.pipeline.chunks);
    schedule_opening(stage.pipeline, stage.index, passes);
    double most_bytes = 0;
    for (int shape = 0; shape < stage.classes.count; shape++) {
        stage.issuer.model = &stage.models[shape];
        double bytes = 0;
        for (int chunk = 0; chunk < stage.pipeline.chunks; chunk++) {
            const int *boundary = &stage.boundaries[slot_of(&stage, chunk)];
            bytes += passes[chunk] * layer_run(&stage, boundary[0], boundary[1]).checkpoint_bytes;
        }
        most_bytes = fmax(most_bytes, bytes);
    }
    return most_bytes;
}

Role stage_role(Stage *stage) {
    Arena *arena = stage->issuer.arena;
    const StackTuning *tuning = &stage->job->stack.tuning;
    Block *step = ARENA_NEW(arena, Block, 1);
    int passes = stage->classes.count * stage->pipeline.chunks * PASS_COUNT * END_MIXES;
    StepBuilder builder = {stage, ARENA_NEW(arena, const Block *, passes), .step = step};
    LayerRun all = all_layers(stage);
    schedule_stage(arena, stage->pipeline, stage->index, &stage->actions);

    issue_host_work(&stage->issuer, step, tuning->step_s);
    replicas_prefetch(stage, step, 0);
    call_actions(&builder);
    issue_host_work(&stage->issuer, step, stage->closing_host_s);
    replicas_finish_gradients(stage, step, &all);
    reduce_tied_weights(stage, step);
    barrier(stage, step, "gradient_norm");
    optimizer_step(stage, step, &all);
    barrier(stage, step, "report_loss");
    emit_host_wait(stage->issuer.arena, step, STREAM_COMPUTE, ACCOUNT_HOST);

    Role role = {
        .name = arena_format(arena, "stage %d", stage->index),
        .device = stage->issuer.model->device,
        .runtime_bytes = tuning->runtime_bytes + tuning->communicator_bytes * communicators(stage),
    };
    ARRAY_PUSH(arena, &role.threads, (RoleThread){.step = step});
    optimizer_resident(stage, &all, &role);
    if (stage->job->training.offloads_activations) {
        role_pin(&role, waiting_checkpoint_bytes(*stage));
    } else {
        role.checkpoint_bytes = waiting_checkpoint_bytes(*stage);
    }
    role.host_bytes += role.host_bytes > 0 ? tuning->host_process_bytes : 0;
    return role;
}
