/* What each pipeline stage holds, and the order in which it works. */
#ifndef MODELS_PARALLEL_STEP_SCHEDULE_H
#define MODELS_PARALLEL_STEP_SCHEDULE_H

#include "models/spec/job.h"
#include "models/workloads/layer.h"

typedef enum {
    PASS_FORWARD,
    PASS_BACKWARD,
    PASS_WEIGHTS, /* the weight gradients that a zero-bubble schedule takes out of the backward pass */
    PASS_COUNT,
} Pass;

typedef struct {
    Pass pass;
    int chunk, micro_batch;
} Action;

typedef ARRAY(Action) Actions;

typedef struct {
    Schedule schedule;
    int stages, chunks, micro_batches;
} Pipeline;

typedef struct {
    bool forwards_first;  /* all forward passes come before any backward pass */
    bool splits_backward; /* it puts the weight gradients off, to PASS_WEIGHTS */
} ScheduleTraits;

extern const ScheduleTraits schedule_traits[];

/* A single stage only accumulates gradients, whatever schedule and chunks are asked for. */
Pipeline pipeline_of(const Job *job);
/* Whether a stage that has warmed up runs one whole forward pass, then one whole backward pass. */
bool pipeline_alternates(Pipeline pipeline);
/* Whether a stage asks for its next input while it still computes. */
bool pipeline_receives_early(const Job *job);
/* The parts into which the tensor-parallel ranks divide what each would send to the next stage. */
int pipeline_send_parts(const Job *job);
/* Overwrites `actions`, reusing its storage. */
void schedule_stage(Arena *arena, Pipeline pipeline, int stage, Actions *actions);
/* Adds to `passes`, for each chunk, the forward passes that come before the stage's first backward pass. */
void schedule_opening(Pipeline pipeline, int stage, int *passes);
/* stages × chunks + 1 indices into the network's layers: chunk c of stage s holds those from
 * [c × stages + s] up to the next. It may hold none. */
const int *schedule_boundaries(Arena *arena, Pipeline pipeline, const Network *network, bool by_cost);

#endif
