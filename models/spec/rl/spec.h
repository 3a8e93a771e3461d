/* The `rl` section: an actor-learner loop. One step of such a job is one rollout and its updates. */
#ifndef MODELS_SPEC_RL_SPEC_H
#define MODELS_SPEC_RL_SPEC_H

#include "models/spec/rl/environment.h"
#include "topologies/cluster.h"

#define RL_GPUS_SHARED (-1)
#define RL_LIMIT_GROUPS 1024

typedef enum {
    RL_SYNC,
    RL_ASYNC
} RlMode;

typedef enum {
    RL_GRPO,
    RL_PPO
} RlAlgorithm;

/* Bits of RlSpec.parked. */
typedef enum {
    PARKED_WEIGHTS = 1,
    PARKED_OPTIMIZER = 2,
    PARKED_REFERENCE = 4
} Parked;

/* What the loop's own code costs. spec.c says what each field means. */
typedef struct {
    Origin origin;
    double act_s, advantage_s, update_s, agree_s;
    double copy_bytes_per_s, assembly_bytes_per_s;
    double core_flops_per_s;
    bool updates_block_acting;
} RlTuning;

typedef struct {
    Origin origin;
    RlMode mode;
    const Node *env_node;
    int envs, rollout_steps, minibatches, epochs;
    int actor_gpus; /* or RL_GPUS_SHARED */
    int queue;      /* 0 in a synchronous loop */
    int groups;     /* 0 to have it chosen */
    int cpu_nodes, cpu_node_cores;
    const Node *tuning_node;
    /* Of language-model RL. */
    RlAlgorithm algorithm;
    int prompts, samples_per_prompt;
    bool reference, sleeps;
    int tokens_per_pass, critic_micro_batch, padded_to; /* 0 for none */
    const Node *parked_node;
    /* From here on nothing is a key. */
    unsigned parked;
    bool steady; /* every batch of environments takes its mean time, so that actors can be folded */
    RlEnvironment env;
    RlTuning tuning;
} RlSpec;

extern const KeyTable rl_keys, rl_tuning_keys;
extern const char *const rl_mode_names[];
extern const char *const rl_algorithm_names[];

/* Fills in the defaults of a section that keys_read has read. `usual` is the stack's. */
bool rl_spec_resolve(Arena *arena, RlSpec *rl, const RlTuning *usual, const HostSpec *host,
                     Notes *assumptions, Notes *notes, Error *error);
const Node *rl_write(Arena *arena, const RlSpec *rl);

#endif
