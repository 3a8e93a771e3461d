/* The work of building one stage's program, shared by its parts: sharding.c decides who holds what,
 * replicas.c keeps the data-parallel copies of the weights in step, optimizer.c updates them, and stage.c
 * puts the passes in order. */
#ifndef MODELS_PARALLEL_STEP_STAGE_H
#define MODELS_PARALLEL_STEP_STAGE_H

#include "models/parallel/step/issue.h"
#include "models/parallel/step/training.h"

/* What ZeRO, offload and the stack make of the job. */
typedef struct {
    Replicas replicas[WEIGHTS_KINDS];
    bool fetches_weights; /* a rank keeps no whole weights, and fetches each layer's when it needs them */
    bool keeps_fetched;   /* from a layer's forward pass until its backward pass */
    bool keeps_ends; /* the embedding and the head stay, with their gradients, until the backward pass ends */
    bool sheds_gradients; /* a rank keeps no whole gradients, and passes each layer's on when they are made */
    bool once_a_step;     /* in a pipeline, weights are fetched for the first micro-batch only */
    bool reduces_once;    /* gradients are reduced for the last micro-batch only */
    bool joins_each_pass; /* groups of shards sum theirs for every micro-batch, and not only for the last */
    bool overlaps;        /* software.overlap_data */
    bool gathers_in_forward; /* the new weights are gathered beside the first forward pass */
    bool casts_weights;      /* autocast makes 16-bit copies of fp32 weights */
    bool copies_buckets;     /* buckets are a second copy of the gradients */
    double sent_weight_bytes, sent_gradient_bytes; /* of a trained parameter */
    double bucket_bytes;
} Sharding;

typedef struct {
    const Job *job;
    Issuer issuer;
    Pipeline pipeline;
    Sharding sharding;
    const int *boundaries;
    ShapeClasses classes;
    DeviceModel *models; /* for each class; outside a pass, the issuer has the first */
    const Block *feed;
    double closing_host_s;
    Actions actions; /* scratch */
    int index;       /* of the stage */
} Stage;

/* The weights of some consecutive layers on one rank, before any ZeRO sharding. */
typedef struct {
    int first, end;
    Weights weights[WEIGHTS_KINDS];
    double trained, fp8_parameters, looked_up;
    double multiplied,
        recomputed; /* trained parameters that products read, and those in checkpointed layers */
    double checkpoint_bytes;
    double largest_parameters; /* of one tensor */
    int tensors, frozen_tensors;
} LayerRun;

/* One pass of a chunk, and whether it is for the step's first or last micro-batch. */
typedef struct {
    Pass pass;
    int chunk;
    bool first, last;
} ChunkPass;

/* training.c */
DeviceModel device_model(Arena *arena, const Job *job, const Device *device, BatchShape shape);

/* sharding.c */
Sharding sharding_of(const Stage *stage);
/* How the shards of one copy sum their gradients. */
TransferOp sharded_reduction(const Stage *stage);
LayerRun layer_run(const Stage *stage, int first, int end);
/* Adds more layers to the run's sums. */
void layer_run_extend(const Stage *stage, LayerRun *run, int first, int end);
/* Of one gathering of the run's weights, all shards together. */
double gathered_bytes(const Stage *stage, const LayerRun *run, WeightsKind kind);
/* The trained parameters that this rank updates. */
double shard_parameters(const Stage *stage, const LayerRun *run);
/* The gradients that are on the device at the update. */
double stored_gradient_bytes(const Stage *stage, const LayerRun *run);
/* Those that a micro-batch leaves for the next, besides any that are resident. */
double accumulated_gradient_bytes(const Stage *stage, const LayerRun *run);

/* replicas.c */
/* Starts to fetch the first weights from `chunk` on, where the stack does so ahead of that chunk. */
void replicas_prefetch(Stage *stage, Block *block, int chunk);
/* The copies of the weights that a forward pass leaves for its backward pass. */
double kept_weight_bytes(const Stage *stage, const LayerRun *run);
/* A chunk's layers, with the gathering of weights and reducing of gradients that goes with them. */
void replicas_pass(Stage *stage, Block *block, ChunkPass chunk_pass);
/* The same for the forward pass of the model's frozen reference, if it has one. */
void replicas_reference_pass(const Stage *stage, Block *block, int chunk);
/* Ends the reduction of the gradients of all the stage's layers. */
void replicas_finish_gradients(Stage *stage, Block *block, const LayerRun *all);
/* Gives every replica the weights that its shards have updated. */
void replicas_share_weights(Stage *stage, Block *block, const LayerRun *all);

/* optimizer.c */
void optimizer_step(Stage *stage, Block *block, const LayerRun *all);
/* Fills in what the role holds between steps, on the device and on the host. */
void optimizer_resident(const Stage *stage, const LayerRun *all, Role *role);
/* Adds buffers on the host that copies to and from the device use. */
void role_pin(Role *role, double bytes);

/* stage.c */
/* The first stage, without its sharding and boundaries. */
Stage stage_of(Arena *arena, Placement placement, DeviceModel *model);
Groups stage_groups(const Stage *stage, Among among);
/* The weights of all the stage's chunks. */
LayerRun all_layers(const Stage *stage);
Role stage_role(Stage *stage);

#endif
