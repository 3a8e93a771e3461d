/* Builds a Layer the way autograd does: each entry has forward operators, what they save, and the backward
 * operators that use it up. The builder reverses the entries and applies the job's recomputation. */
#ifndef MODELS_WORKLOADS_LAYER_BUILDER_H
#define MODELS_WORKLOADS_LAYER_BUILDER_H

#include "models/spec/job.h"
#include "models/workloads/layer.h"

typedef struct {
    Operators forward, backward;
    double saved_bytes;           /* from its forward operators until the end of its backward ones */
    double scratch_bytes;         /* only during its backward operators */
    double forward_scratch_bytes; /* only during its forward ones */
    double kept_bytes; /* when not 0, per-op recomputation keeps this result and does not run it again */
    Pool pool;
    bool attention_core;    /* what selective recomputation runs again */
    bool saves_only_inputs; /* as the layer's last entry that saves anything, it need not run again */
} LayerEntry;

typedef struct {
    Arena *arena;
    const Job *job;
    const Device *device;
    const StackKernels *kernels;
    BatchShape batch;
    bool dropout;
    Precision precision;  /* of everything but FP8 products */
    double element_bytes; /* of an activation */
    double stream_bytes;  /* of an element of the residual stream: 4 under autocast */
    bool autocast;        /* job_autocasts */
    bool frozen;          /* only adapters train */
    bool library;         /* Transformers' own modelling code runs it, eagerly */
    bool wide_result;     /* autocast left the last entry's result in fp32 */
    bool wide_input;      /* and so that of the last linear layer */
    int repeats; /* a loop runs the entries that follow so many times, each with weights of its own */
    Layer layer;
    ARRAY(LayerEntry) entries;
    bool in_backward;     /* operators now go to the entry's backward list */
    bool weight_gradient; /* marks the operators that follow */
    int products;         /* linear layers so far */
} LayerBuilder;

/* Memory-bound work. Bytes are for each element when activations are 16 bits wide. */
typedef struct {
    const char *name;
    double elements;
    double forward_bytes, backward_bytes, saved_bytes;
    int forward_launches, backward_launches;
} Pointwise;

/* `job` has a complete plan. */
LayerBuilder layer_begin(Arena *arena, const Job *job, const Device *device, BatchShape batch);
/* Opens an entry, whose forward operators follow. The pointer lasts until the next entry. */
LayerEntry *layer_entry(LayerBuilder *builder, double saved_bytes);
/* The operators that follow are the open entry's backward ones. */
void layer_backward(LayerBuilder *builder);

void layer_kernel(LayerBuilder *builder, const char *name, KernelCost cost, int launches);
/* A kernel that an inference engine costs itself. */
void layer_served(LayerBuilder *builder, Operator kernel);
void layer_matmul(LayerBuilder *builder, const char *name, MatmulShape shape);
/* `launches` kernels that stream `bytes` between them, times the stack's traffic factor. */
void layer_stream(LayerBuilder *builder, const char *name, double bytes, int launches);
/* OPERATOR_COLLECTIVE, OPERATOR_START, OPERATOR_JOIN or OPERATOR_HOST_SYNC. A share of 0 means all of it.
 * Along an axis of one rank it adds nothing. */
void layer_communicate(LayerBuilder *builder, Operator communication);
/* An entry in which the host waits for the device. */
void layer_host_sync(LayerBuilder *builder, const char *name);
/* A whole entry. */
LayerEntry *layer_pointwise(LayerBuilder *builder, Pointwise work);
/* Weights that are trained, unless only adapters are. */
void layer_weights(LayerBuilder *builder, WeightsKind kind, double parameters, int tensors);

/* `input_bytes` is what a checkpoint of the layer keeps; 0 for a layer that is never recomputed. */
Layer *layer_finish(LayerBuilder *builder, const char *name, double input_bytes, double output_bytes);

#endif
