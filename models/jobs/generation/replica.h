/* One copy of a model under an inference engine: how it lies on its GPUs, and its layers as the engine runs
 * them. */
#ifndef MODELS_JOBS_GENERATION_REPLICA_H
#define MODELS_JOBS_GENERATION_REPLICA_H

#include "models/spec/inference/engine.h"
#include "models/workforce/groups.h"
#include "models/workloads/workload.h"

/* Ranks are in the order tensor, stage, replica, so that a replica's GPUs are neighbours. */
typedef struct {
    int replicas, tensor, pipeline, expert;
} ReplicaLayout;

typedef enum {
    REPLICA_TENSOR,
    REPLICA_EXPERTS,
    REPLICA_STAGES,
    REPLICA_AXES
} ReplicaAxis;

typedef struct {
    const Job *job; /* with the engine's software, and one replica's plan */
    const InferenceSpec *inference;
    const InferenceEngine *engine;
    ReplicaLayout layout;
    const Device *device; /* the slowest of its kinds */
    double memory_bytes;  /* of the smallest */
    Network one_token;
    Precision wide, narrow;           /* of the plain products, and of the blocks' */
    double weight_bytes, plain_bytes; /* of one weight of each */
    double value_bytes;               /* of a cached key or value */
} Replica;

/* `gpus` has each rank's. Fails when the model cannot be split so. */
bool replica_of(Arena *arena, const Job *job, ReplicaLayout layout, const int *gpus, Replica *replica,
                Notes *notes, Error *error);
Network replica_network(Arena *arena, const Replica *replica, double tokens);
Groups replica_groups(ReplicaLayout layout, int first_participant, ReplicaAxis axis);

static inline int replica_ranks(ReplicaLayout layout) {
    return layout.replicas * layout.tensor * layout.pipeline;
}

/* What both kinds of job do with the `inference` section and the model. `library` is as in inference_resolve.
 */
bool generation_resolve(Arena *arena, Job *job, const Node *model, bool library, Notes *assumptions,
                        Notes *notes, Error *error);

#endif
