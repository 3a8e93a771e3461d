/* The work of building one stage's program, shared by its parts: issue.c turns operators into ops, replicas.c
 * keeps the data-parallel copies of the weights in step, optimizer.c updates them, and stage.c puts the
 * passes in order. */
#ifndef MODELS_PARALLEL_STEP_STAGE_H
#define MODELS_PARALLEL_STEP_STAGE_H

#include "models/parallel/step/schedule.h"
#include "models/workforce/workforce.h"

typedef enum {
    SIGNAL_HANDOVER, /* given and awaited at once */
    SIGNAL_WEIGHTS,  /* the next layer's weights have arrived */
} Signal;

/* The ranks that hold the same weights. */
typedef struct {
    int shards;     /* that ZeRO splits one copy into; 1 without ZeRO */
    int copies;     /* of those sets of shards */
    Groups within;  /* the shards of one copy */
    Groups between; /* the copies of one shard */
} Replicas;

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
    const Layer *layer;
    const Block *passes[PASS_COUNT];
} LayerBlocks;

/* The model on one kind of GPU. */
typedef struct {
    const Device *device;
    Network network;
    double clock;    /* the speed of its arithmetic in this job, over that with nothing else to do */
    double slowdown; /* of the slowest of the job's GPUs, which sets the pace for all */
    ARRAY(LayerBlocks) blocks; /* of the distinct layers */
} DeviceModel;

typedef struct {
    Arena *arena;
    const Job *job;
    Workforce *workforce;
    int first, ranks; /* the participants that train */
    Pipeline pipeline;
    Sharding sharding;
    const int *boundaries;
    const Block *feed;
    double closing_host_s;
    Actions actions; /* scratch */

    DeviceModel *model;
    int index; /* of the stage */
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

/* A transfer that the stage issues. */
typedef struct {
    const char *name;
    Groups groups;
    Transfer transfer;
    StreamName stream;
    Account account;
    Phase phase;
    Side side;
    double times; /* 0 for once */
} Exchange;

/* training.c */
DeviceModel *device_model(Arena *arena, const Job *job, const Device *device);

/* issue.c */
Groups stage_groups(const Stage *stage, int stride, int size);
void issue_exchange(Stage *stage, Block *block, Exchange exchange);
/* `launches` kernels that stream `bytes` between them on the compute stream. */
void issue_streaming(Stage *stage, Block *block, const char *name, Phase phase, double bytes, int launches);
void issue_host_work(Stage *stage, Block *block, double seconds);
void issue_signal(Stage *stage, Block *block, StreamName stream, Signal signal);
void issue_await(Stage *stage, Block *block, StreamName stream, Signal signal, Account account);
/* What is issued to `waiter` from now on runs after what has been issued to `awaited`. */
void issue_after(Stage *stage, Block *block, StreamName waiter, StreamName awaited, Account account);
/* The host waits for what has been issued to `awaited`. */
void issue_host_wait(Stage *stage, Block *block, StreamName awaited, Account account);
/* One pass of layer `index`. */
void issue_layer(Stage *stage, Block *block, int index, Pass pass);

/* replicas.c */
Sharding sharding_of(const Stage *stage);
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
/* The weights of all the stage's chunks. */
LayerRun all_layers(const Stage *stage);
Role stage_role(Stage *stage);

#endif
