/* Turns a model's operators and transfers into the engine's ops, each with what the stack makes it cost. */
#ifndef MODELS_PARALLEL_STEP_ISSUE_H
#define MODELS_PARALLEL_STEP_ISSUE_H

#include "models/parallel/placement.h"
#include "models/parallel/step/schedule.h"
#include "models/workforce/emit.h"

typedef struct {
    const Layer *layer;
    const Block *passes[PASS_COUNT];
} LayerBlocks;

/* The model on one kind of GPU. */
typedef struct DeviceModel {
    const Device *device;
    BatchShape shape;
    Network network;
    /* Where weight gradients are put off after a recomputation, the layers with what those need saved: all
     * but the attention core. */
    Network put_off;
    struct DeviceModel *reference; /* frozen, which also runs forward on each micro-batch; or NULL */
    double clock;    /* the speed of its arithmetic in this job, over that with nothing else to do */
    double slowdown; /* of the slowest of the job's GPUs, which sets the pace for all */
    ARRAY(LayerBlocks) blocks; /* of the distinct layers */
} DeviceModel;

/* Ranks that run a model between them, to train it or not. */
typedef struct {
    Arena *arena;
    const Job *job;
    Workforce *workforce;
    Placement placement;
    DeviceModel *model;
} Issuer;

/* How much slower than in a benchmark the stack runs `op` on `stream`. */
double issue_stretch(const Job *job, TransferOp op, StreamName stream);
/* Fills in the lane, the account of the wait, the stretch and the cost to the host. */
void issue_exchange(const Issuer *issuer, Block *block, Exchange exchange);
/* `launches` kernels that stream `bytes` between them on the compute stream. */
void issue_streaming(const Issuer *issuer, Block *block, const char *name, Phase phase, double bytes,
                     int launches);
void issue_host_work(const Issuer *issuer, Block *block, double seconds);
void issue_signal(const Issuer *issuer, Block *block, StreamName stream, Signal signal);
void issue_await(const Issuer *issuer, Block *block, StreamName stream, Signal signal, Account account);
/* What is issued to `waiter` from now on runs after what has been issued to `awaited`. */
void issue_after(const Issuer *issuer, Block *block, StreamName waiter, StreamName awaited, Account account);
/* One pass of layer `index`. */
void issue_layer(const Issuer *issuer, Block *block, int index, Pass pass);
/* A layer built for a shape without a backward pass, as in acting or serving. Its time counts as inference.
 */
void issue_forward_only(const Issuer *issuer, Block *block, const Layer *layer);

#endif
