/* The work of building one stage's program, shared by its parts: replicas.c keeps the data-parallel copies of
 * the weights in step, optimizer.c updates them, and stage.c puts the passes in order. */
#ifndef MODELS_PARALLEL_STEP_STAGE_H
#define MODELS_PARALLEL_STEP_STAGE_H

#include "models/parallel/step/issue.h"
#include "models/parallel/step/training.h"

/* What ZeRO, offload and the stack make of the job. */
typedef struct {
    Replicas replicas[WEIGHTS_KINDS];
    bool fetches_weights; /* a rank keeps no whole weights, and fetches each layer's when it needs them */
    bool keeps_fetched;   /* from a layer's forward pass until its backward pass */
    bool sheds_gradients; /* a rank keeps no whole gradients, and passes each layer's on when they are made */
    bool once_a_step;     /* both happen for the first and the last micro-batch only */
    bool gathers_in_forward; /* the new weights are gathered beside the first forward pass */
    bool fp32_weights;       /* the master weights are the only ones, and are cast for each use */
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
    int tensors;
} LayerRun;

/* One pass of a chunk, and whether it is for the step's first or last micro-batch. */
typedef struct {
    Pass pass;
    int chunk;
    bool first, last;
} ChunkPass;

/* training.c */
DeviceModel device_model(Arena *arena, const Job *job, const Device *device, BatchShape shape);

/* replicas.c */
Sharding sharding_of(const Stage *stage);
/* How the shards of one copy sum their gradients. */
TransferOp sharded_reduction(const Stage *stage);
LayerRun layer_run(const Stage *stage, int first, int end);
/* The trained parameters that this rank updates. */
double shard_parameters(const Stage *stage, const LayerRun *run);
/* The gradients that stay on the device until the update. */
double stored_gradient_bytes(const Stage *stage, const LayerRun *run);
/* Starts to fetch the first weights from `chunk` on, where the stack does so ahead of that chunk. */
void replicas_prefetch(Stage *stage, Block *block, int chunk);
/* The copies of the weights that a forward pass leaves for its backward pass. */
double kept_weight_bytes(const Stage *stage, const LayerRun *run);
/* A chunk's layers, with the gathering of weights and reducing of gradients that goes with them. */
void replicas_pass(Stage *stage, Block *block, ChunkPass chunk_pass);
/* Ends the reduction of the gradients of all the stage's layers. */
void replicas_finish_gradients(Stage *stage, Block *block, const LayerRun *all);
/* Gives every replica the weights that its shards have updated. */
void replicas_share_weights(Stage *stage, Block *block, const LayerRun *all);

/* optimizer.c */
void optimizer_step(Stage *stage, Block *block, const LayerRun *all);
/* Fills in what the role holds between steps, on the device and on the host. */
void optimizer_resident(const Stage *stage, const LayerRun *all, Role *role);

/* stage.c */
/* The first stage, without its sharding and boundaries. */
Stage stage_of(Arena *arena, Placement placement, DeviceModel *model);
Groups stage_groups(const Stage *stage, Among among);
/* The weights of all the stage's chunks. */
LayerRun all_layers(const Stage *stage);
Role stage_role(Stage *stage);

#endif
