#include "models/workloads/layer_builder.h"

#include <assert.h>
#include <math.h>

#include "models/spec/weights.h"

/* Of a kernel's traffic: its reads. */
#define CACHED_SHARE 0.5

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

LayerBuilder layer_begin(Arena *arena, const Job *job, const Device *device, BatchShape batch) {
    const TrainingSpec *training = &job->training;
    Precision precision = training->precision;
    precision = precision == PRECISION_FP8 || precision == PRECISION_FP4 ? PRECISION_BF16 : precision;
    bool wide = !training->autocast && training->weights == STORAGE_FP32 && job_element_bytes(job) < 4;
    bool autocast = job_autocasts(job) && !batch.served;
    return (LayerBuilder){
        .arena = arena,
        .job = job,
        .device = device,
        .kernels = job_kernels(job),
        .batch = batch,
        .dropout = batch.backward && training->dropout,
        .precision = wide ? PRECISION_FP32 : precision,
        .element_bytes = wide ? 4 : job_element_bytes(job),
        .stream_bytes = wide || autocast ? 4 : job_element_bytes(job),
        .autocast = autocast,
        .frozen = training->finetune != FINETUNE_FULL,
        .library = job->stack.tuning.library_models && !job->software.compile && !batch.served,
        .repeats = 1,
    };
}

LayerEntry *layer_entry(LayerBuilder *builder, double saved_bytes) {
    ARRAY_PUSH(builder->arena, &builder->entries,
               (LayerEntry){.saved_bytes = saved_bytes * builder->repeats, .pool = POOL_ACTIVATIONS});
    builder->in_backward = builder->weight_gradient = false;
    return &builder->entries.items[builder->entries.count - 1];
}

void layer_backward(LayerBuilder *builder) {
    builder->in_backward = true;
}

static void add(LayerBuilder *builder, Operator added) {
    assert(builder->entries.count > 0);
    LayerEntry *entry = &builder->entries.items[builder->entries.count - 1];
    Operators *list = builder->in_backward ? &entry->backward : &entry->forward;
    added.weight_gradient = builder->weight_gradient;
    added.launches *= builder->repeats;
    added.share *= builder->repeats;
    added.cost.seconds *= builder->repeats;
    added.cost.flops *= builder->repeats;
    added.cost.bytes *= builder->repeats;
    ARRAY_PUSH(builder->arena, list, added);
}

void layer_kernel(LayerBuilder *builder, const char *name, KernelCost cost, int launches) {
    add(builder, (Operator){.kind = OPERATOR_KERNEL, .name = name, .cost = cost, .launches = launches});
}

void layer_served(LayerBuilder *builder, Operator kernel) {
    kernel.kind = OPERATOR_KERNEL;
    kernel.launches = 1;
    add(builder, kernel);
}

void layer_matmul(LayerBuilder *builder, const char *name, MatmulShape shape) {
    KernelCost cost = matmul_cost(builder->device, shape);
    cost.seconds *= builder->job->stack.tuning.matmul_time;
    layer_kernel(builder, name, cost, 1);
}

/* An eager kernel reads what the one before has just written, which is still in the cache if it is small. */
static KernelCost eager_cost(const Device *device, double bytes) {
    double cached = device->cache_bytes > 0 ? 1 / (1 + pow(bytes / device->cache_bytes, 2)) : 0;
    KernelCost cost = eager_memory_cost(device, bytes * (1 - CACHED_SHARE * cached));
    cost.bytes = bytes;
    return cost;
}

void layer_stream(LayerBuilder *builder, const char *name, double bytes, int launches) {
    if (launches > 0) {
        /* A convolutional network's kernels are cuDNN's, and have constants of their own. */
        bool eager =
            !builder->kernels->fused_pointwise && model_traits(&builder->job->model).form != FORM_OPERATIONS;
        KernelCost cost = (eager ? eager_cost : memory_cost)(
            builder->device, bytes * builder->kernels->pointwise_traffic / launches);
        cost.seconds *= launches;
        cost.bytes *= launches;
        layer_kernel(builder, name, cost, launches);
    }
}

void layer_communicate(LayerBuilder *builder, Operator communication) {
    const ParallelSpec *plan = &builder->job->parallel;
    int ranks[] = {
        [AXIS_TENSOR] = plan->tensor, [AXIS_CONTEXT] = plan->context, [AXIS_EXPERT] = plan->expert};
    if (ranks[communication.axis] > 1 || communication.kind == OPERATOR_HOST_SYNC) {
        communication.share = communication.share > 0 ? communication.share : 1;
        add(builder, communication);
    }
}

void layer_host_sync(LayerBuilder *builder, const char *name) {
    layer_entry(builder, 0);
    layer_communicate(builder, (Operator){.kind = OPERATOR_HOST_SYNC, .name = name});
}

LayerEntry *layer_pointwise(LayerBuilder *builder, Pointwise work) {
    double elements = work.elements * builder->element_bytes / 2;
    LayerEntry *entry = layer_entry(builder, elements * work.saved_bytes);
    layer_stream(builder, work.name, elements * work.forward_bytes, work.forward_launches);
    layer_backward(builder);
    layer_stream(builder, work.name, elements * work.backward_bytes, work.backward_launches);
    return entry;
}

void layer_weights(LayerBuilder *builder, WeightsKind kind, double parameters, int tensors) {
    parameters *= builder->repeats;
    tensors *= builder->repeats;
    if (!builder->frozen) {
        builder->layer.weights[kind].trained += parameters;
        builder->layer.tensors += tensors;
    } else {
        builder->layer.weights[kind].frozen_bytes += parameters * job_frozen_bytes(builder->job);
        builder->layer.frozen_tensors += tensors;
    }
}

static void allocate(LayerBuilder *builder, Operators *list, Pool pool, double bytes) {
    if (bytes != 0) {
        ARRAY_PUSH(builder->arena, list, (Operator){.kind = OPERATOR_ALLOCATE, .pool = pool, .bytes = bytes});
    }
}

static void append(LayerBuilder *builder, Operators *list, const Operators *more, Phase phase) {
    for (int i = 0; i < more->count; i++) {
        ARRAY_PUSH(builder->arena, list, more->items[i]);
        list->items[list->count - 1].phase = phase;
    }
}

/* How many entries a recomputation of the whole layer runs. */
static int entries_to_rerun(const LayerBuilder *builder) {
    int count = builder->entries.count;
    if (!builder->job->stack.tuning.recompute_stops_early) {
        return count;
    }
    while (count > 0 && builder->entries.items[count - 1].saved_bytes == 0 &&
           !builder->entries.items[count - 1].saves_only_inputs) {
        count--;
    }
    return count > 0 && builder->entries.items[count - 1].saves_only_inputs ? count - 1 : count;
}

/* The forward pass keeps a checkpoint; the backward pass starts by making the saved tensors from it. */
static void checkpoint(LayerBuilder *builder, Layer *layer, double input_bytes, bool per_op) {
    int rerun = entries_to_rerun(builder);
    layer->checkpoint_bytes = input_bytes;
    allocate(builder, &layer->forward, POOL_ACTIVATIONS, input_bytes);
    /* The checkpoint is the first entry's saved input from here on. */
    allocate(builder, &layer->backward, POOL_ACTIVATIONS, -input_bytes);
    for (int i = 0; i < builder->entries.count; i++) {
        const LayerEntry *entry = &builder->entries.items[i];
        double kept_bytes = per_op ? entry->kept_bytes : 0;
        allocate(builder, &layer->forward, entry->pool, kept_bytes);
        append(builder, &layer->forward, &entry->forward, PHASE_FORWARD);
        allocate(builder, &layer->backward, entry->pool, entry->saved_bytes - kept_bytes);
        if (i < rerun && kept_bytes == 0) {
            append(builder, &layer->backward, &entry->forward, PHASE_RECOMPUTE);
        }
    }
}

/* Everything is saved but, under selective recomputation, the attention core. */
static void save(LayerBuilder *builder, Layer *layer, bool selective) {
    for (int i = 0; i < builder->entries.count; i++) {
        const LayerEntry *entry = &builder->entries.items[i];
        allocate(builder, &layer->forward, entry->pool, entry->saved_bytes);
        allocate(builder, &layer->forward, entry->pool, entry->forward_scratch_bytes);
        append(builder, &layer->forward, &entry->forward, PHASE_FORWARD);
        allocate(builder, &layer->forward, entry->pool,
                 -entry->forward_scratch_bytes -
                     (selective && entry->attention_core ? entry->saved_bytes : 0));
    }
}

/* Intermediate results are taken to last until the layer ends, which bounds its working memory. */
static void forward_only(LayerBuilder *builder, Layer *layer) {
    save(builder, layer, false);
    for (int i = 0; i < builder->entries.count; i++) {
        const LayerEntry *entry = &builder->entries.items[i];
        allocate(builder, &layer->forward, entry->pool, -entry->saved_bytes);
    }
}

Layer *layer_finish(LayerBuilder *builder, const char *name, double input_bytes, double output_bytes) {
    Layer *layer = arena_copy(builder->arena, &builder->layer, 1, sizeof *layer);
    layer->name = name;
    layer->output_bytes = output_bytes;
    if (!builder->batch.backward) {
        forward_only(builder, layer);
        return layer;
    }
    Recompute recompute = input_bytes > 0 ? builder->job->training.recompute : RECOMPUTE_NONE;
    if (recompute == RECOMPUTE_FULL || recompute == RECOMPUTE_PER_OP) {
        checkpoint(builder, layer, input_bytes, recompute == RECOMPUTE_PER_OP);
    } else {
        save(builder, layer, recompute == RECOMPUTE_SELECTIVE);
    }
    /* The gradient of its output, and the output itself where all of the layer was run again. */
    bool reruns_all = recompute == RECOMPUTE_FULL && !builder->job->stack.tuning.recompute_stops_early;
    double passing_bytes = input_bytes > 0 ? output_bytes * (1 + reruns_all) : 0;
    allocate(builder, &layer->backward, POOL_ACTIVATIONS, passing_bytes);
    for (int i = builder->entries.count - 1; i >= 0; i--) {
        const LayerEntry *entry = &builder->entries.items[i];
        if (recompute == RECOMPUTE_SELECTIVE && entry->attention_core) {
            allocate(builder, &layer->backward, entry->pool, entry->saved_bytes);
            append(builder, &layer->backward, &entry->forward, PHASE_RECOMPUTE);
        }
        allocate(builder, &layer->backward, entry->pool, entry->scratch_bytes);
        append(builder, &layer->backward, &entry->backward, PHASE_BACKWARD);
        allocate(builder, &layer->backward, entry->pool, -entry->scratch_bytes - entry->saved_bytes);
    }
    allocate(builder, &layer->backward, POOL_ACTIVATIONS, -passing_bytes);
    return layer;
}
