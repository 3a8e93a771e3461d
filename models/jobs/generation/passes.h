/* What one pass of a replica costs. Its layers are those of training, costed once for each of a ladder of
 * token counts; attention, which depends on the lengths, is costed for each pass; collectives run over the
 * links of the first replica. */
#ifndef MODELS_JOBS_GENERATION_PASSES_H
#define MODELS_JOBS_GENERATION_PASSES_H

#include "models/jobs/generation/batcher.h"
#include "models/jobs/generation/replica.h"

typedef enum {
    FOR_PROMPTS,
    FOR_DECODING,
    PURPOSE_COUNT
} Purpose;

typedef enum {
    KERNELS_PRODUCTS,
    KERNELS_ATTENTION,
    KERNELS_OTHER,
    KERNELS_KINDS
} KernelsKind;

typedef struct {
    double seconds, memory_s, flops, bytes;
} KernelTotal;

typedef struct {
    double seconds, count, bytes;
} TrafficTotal;

/* How the average GPU of a replica spends some time. */
typedef struct {
    KernelTotal kernels[PURPOSE_COUNT][KERNELS_KINDS];
    TrafficTotal traffic[REPLICA_AXES];
    double bubble_s, host_s, idle_s;
} EngineWork;

typedef struct PassCosts PassCosts;

extern const TransferOp replica_transfers[REPLICA_AXES];

/* What a loop of RL adds to the engine's own costs. */
typedef struct {
    double request_s, product_launches;
} PassExtras;

/* `replica` must outlast it, and `gpus` has each rank's. It grows in `arena` as it is used. */
PassCosts *pass_costs_new(Arena *arena, const Replica *replica, Fabric *fabric, const int *gpus,
                          PassExtras extras);
/* The pass's time. With `work`, also adds what `times` such passes do to that. */
double pass_seconds(PassCosts *costs, const Iteration *iteration, double times, EngineWork *work);
/* The `stretch` with which the engine's transfers take as long as `traffic` says. */
double pass_traffic_stretch(const PassCosts *costs, ReplicaAxis axis, TrafficTotal traffic,
                            double network_stretch);

void engine_work_add(EngineWork *sum, const EngineWork *more, double times);
double engine_work_seconds(const EngineWork *work);

#endif
