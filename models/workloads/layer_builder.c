#include "models/workloads/layer_builder.h"

#include <assert.h>

double layer_seconds(const Layer *layer) {
    double seconds = 0;
    for (int i = 0; i < layer->forward.count; i++) {
        seconds += layer->forward.items[i].cost.seconds;
    }
    for (int i = 0; i < layer->backward.count; i++) {
        seconds += layer->backward.items[i].cost.seconds;
    }
    return seconds;
}

Tape tape_new(Arena *arena, const Job *job, const Device *device) {
    Precision precision = job->training.precision;
    return (Tape){
        .arena = arena,
        .job = job,
        .device = device,
        .kernels = job_kernels(job),
        .precision = precision == PRECISION_FP8 ? PRECISION_BF16 : precision,
        .element_bytes = job_element_bytes(job),
    };
}

TapeEntry *tape_entry(Tape *tape, double saved_bytes) {
    ARRAY_PUSH(tape->arena, &tape->entries,
               (TapeEntry){.saved_bytes = saved_bytes, .pool = POOL_ACTIVATIONS});
    tape->turned = tape->weight_gradient = false;
    return &tape->entries.items[tape->entries.count - 1];
}

void tape_turn(Tape *tape) {
    tape->turned = true;
}

static void add(Tape *tape, Operator added) {
    assert(tape->entries.count > 0);
    TapeEntry *entry = &tape->entries.items[tape->entries.count - 1];
    Operators *list = tape->turned ? &entry->backward : &entry->forward;
    added.weight_gradient = tape->weight_gradient;
    ARRAY_PUSH(tape->arena, list, added);
}

void tape_kernel(Tape *tape, const char *name, KernelCost cost, int launches) {
    add(tape, (Operator){.kind = OPERATOR_KERNEL, .name = name, .cost = cost, .launches = launches});
}

void tape_matmul(Tape *tape, const char *name, MatmulShape shape) {
    KernelCost cost = matmul_cost(tape->device, shape);
    cost.seconds *= tape->job->stack.tuning.matmul_time;
    tape_kernel(tape, name, cost, 1);
}

void tape_stream(Tape *tape, const char *name, double bytes, int launches) {
    if (launches > 0) {
        KernelCost cost = memory_cost(tape->device, bytes * tape->kernels->pointwise_traffic / launches);
        cost.seconds *= launches;
        cost.bytes *= launches;
        tape_kernel(tape, name, cost, launches);
    }
}

void tape_communicate(Tape *tape, Operator communication) {
    const ParallelSpec *plan = &tape->job->parallel;
    int ranks[] = {
        [AXIS_TENSOR] = plan->tensor, [AXIS_CONTEXT] = plan->context, [AXIS_EXPERT] = plan->expert};
    if (ranks[communication.axis] > 1 || communication.kind == OPERATOR_HOST_SYNC) {
        communication.share = communication.share > 0 ? communication.share : 1;
        add(tape, communication);
    }
}

TapeEntry *tape_pointwise(Tape *tape, Pointwise work) {
    double elements = work.elements * tape->element_bytes / 2;
    TapeEntry *entry = tape_entry(tape, elements * work.saved_bytes);
    tape_stream(tape, work.name, elements * work.forward_bytes, work.forward_launches);
    tape_turn(tape);
    tape_stream(tape, work.name, elements * work.backward_bytes, work.backward_launches);
    return entry;
}

void tape_weights(Tape *tape, WeightsKind kind, double parameters, int tensors) {
    if (tape->job->training.finetune == FINETUNE_FULL) {
        tape->layer.weights[kind].trained += parameters;
        tape->layer.tensors += tensors;
    } else {
        tape->layer.weights[kind].frozen_bytes += parameters * tape->element_bytes;
    }
}

static void allocate(Tape *tape, Operators *list, Pool pool, double bytes) {
    if (bytes != 0) {
        ARRAY_PUSH(tape->arena, list, (Operator){.kind = OPERATOR_ALLOCATE, .pool = pool, .bytes = bytes});
    }
}

static void append(Tape *tape, Operators *list, const Operators *more, Phase phase) {
    for (int i = 0; i < more->count; i++) {
        ARRAY_PUSH(tape->arena, list, more->items[i]);
        list->items[list->count - 1].phase = phase;
    }
}

/* How many entries a recomputation of the whole layer runs. */
static int entries_to_rerun(const Tape *tape) {
    int count = tape->entries.count;
    if (!tape->job->stack.tuning.recompute_stops_early) {
        return count;
    }
    while (count > 0 && tape->entries.items[count - 1].saved_bytes == 0) {
        count--;
    }
    return count > 0 && tape->entries.items[count - 1].saves_only_inputs ? count - 1 : count;
}

/* The forward pass keeps a checkpoint; the backward pass starts by making the saved tensors from it. */
static void checkpoint(Tape *tape, Layer *layer, double input_bytes, bool per_op) {
    int rerun = entries_to_rerun(tape);
    allocate(tape, &layer->forward, POOL_ACTIVATIONS, input_bytes);
    /* The checkpoint is the first entry's saved input from here on. */
    allocate(tape, &layer->backward, POOL_ACTIVATIONS, -input_bytes);
    for (int i = 0; i < tape->entries.count; i++) {
        const TapeEntry *entry = &tape->entries.items[i];
        double kept_bytes = per_op ? entry->kept_bytes : 0;
        allocate(tape, &layer->forward, entry->pool, kept_bytes);
        append(tape, &layer->forward, &entry->forward, PHASE_FORWARD);
        allocate(tape, &layer->backward, entry->pool, entry->saved_bytes - kept_bytes);
        if (i < rerun && kept_bytes == 0) {
            append(tape, &layer->backward, &entry->forward, PHASE_RECOMPUTE);
        }
    }
}

/* Everything is saved but, under selective recomputation, the attention core. */
static void save(Tape *tape, Layer *layer, bool selective) {
    for (int i = 0; i < tape->entries.count; i++) {
        const TapeEntry *entry = &tape->entries.items[i];
        allocate(tape, &layer->forward, entry->pool, entry->saved_bytes);
        append(tape, &layer->forward, &entry->forward, PHASE_FORWARD);
        allocate(tape, &layer->forward, entry->pool,
                 selective && entry->attention_core ? -entry->saved_bytes : 0);
    }
}

Layer *tape_finish(Tape *tape, const char *name, double input_bytes, double output_bytes) {
    Layer *layer = arena_copy(tape->arena, &tape->layer, 1, sizeof *layer);
    layer->name = name;
    layer->output_bytes = output_bytes;
    Recompute recompute = input_bytes > 0 ? tape->job->training.recompute : RECOMPUTE_NONE;
    if (recompute == RECOMPUTE_FULL || recompute == RECOMPUTE_PER_OP) {
        checkpoint(tape, layer, input_bytes, recompute == RECOMPUTE_PER_OP);
    } else {
        save(tape, layer, recompute == RECOMPUTE_SELECTIVE);
    }
    for (int i = tape->entries.count - 1; i >= 0; i--) {
        const TapeEntry *entry = &tape->entries.items[i];
        if (recompute == RECOMPUTE_SELECTIVE && entry->attention_core) {
            allocate(tape, &layer->backward, entry->pool, entry->saved_bytes);
            append(tape, &layer->backward, &entry->forward, PHASE_RECOMPUTE);
        }
        allocate(tape, &layer->backward, entry->pool, entry->scratch_bytes);
        append(tape, &layer->backward, &entry->backward, PHASE_BACKWARD);
        allocate(tape, &layer->backward, entry->pool, -entry->scratch_bytes - entry->saved_bytes);
    }
    return layer;
}
