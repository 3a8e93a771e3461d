/* `rl.env`: what an environment costs to step, and what it gives the policy. environments.yaml holds those
 * known by name. */
#ifndef MODELS_SPEC_RL_ENVIRONMENT_H
#define MODELS_SPEC_RL_ENVIRONMENT_H

#include "models/spec/workloads/cnn_spec.h"

typedef enum {
    ENVIRONMENT_ON_CPU,
    ENVIRONMENT_ON_GPU
} EnvironmentDevice;

typedef enum {
    OBSERVATION_UINT8,
    OBSERVATION_FP16,
    OBSERVATION_FP32,
    OBSERVATION_FP64
} ObservationType;

/* environment.c says what each field means. */
typedef struct {
    Origin origin;
    const char *name; /* of the one it is based on, or NULL */
    const char *description, *source;
    EnvironmentDevice device;
    double step_s, variation, reset_s, episode_steps, dispatch_s;
    int batch;
    double memory_bytes;
    IntList observation;
    ObservationType observation_type;
    int actions;
} RlEnvironment;

extern const KeyTable environment_keys;
extern const char *const environment_device_names[], *const observation_type_names[];

Strings environment_names(Arena *arena);
/* `name` is one of those. */
bool environment_load(Arena *arena, const char *name, RlEnvironment *environment, Error *error);
/* `node` is a name or a mapping. The catalogue's CPU times are divided by `core_speed`. */
bool environment_read(Arena *arena, const Node *node, double core_speed, RlEnvironment *environment,
                      Notes *assumptions, Error *error);
const Node *environment_write(Arena *arena, const RlEnvironment *environment);

ImageShape environment_shape(const RlEnvironment *environment);
double environment_observation_bytes(const RlEnvironment *environment);
/* One core's mean time for one step of a CPU environment, with its share of the resets. */
double environment_core_s(const RlEnvironment *environment);

#endif
