/* Who acts and who learns in a job with an `rl` section, and on how much. */
#ifndef MODELS_JOBS_RL_LAYOUT_H
#define MODELS_JOBS_RL_LAYOUT_H

#include "models/spec/job.h"

#define RL_LIMIT_GPUS 8192
#define RL_LIMIT_ALL_GROUPS 65536

/* An actor is whatever runs the policy: a GPU, or a node's cores. */
typedef struct {
    bool beside_learners; /* each learner has an actor in its own process */
    bool policy_on_cores;
    bool remote_envs; /* a GPU runs the policy for environments on CPU-only nodes */
    int learners, actors;
    int groups;          /* of each actor */
    double group_envs;   /* on average */
    int env_node_cores;  /* in each node that steps environments */
    double pooled_nodes; /* the CPU-only nodes of each GPU that acts, which may be a fraction; otherwise 1 */
} RlLayout;

RlLayout rl_layout(const Job *job);
/* Fills `places` with the GPU of each learner, and then of each actor that is not beside one. An actor on a
 * CPU-only node has the number that the node's first GPU would have. */
void rl_places(const Job *job, const RlLayout *layout, int *places);
/* Where several GPUs share a CPU-only node, gives each pool its part of that NIC. */
void rl_share_nics(const Job *job, Fabric *fabric);

/* Environment steps in one sample of training. */
int rl_sample_steps(const Job *job);
/* The samples of one minibatch on one data-parallel learner, rounded up. */
int rl_learner_samples(const Job *job);
/* Checks the layout and the plan, and gives the job of one update. A missing micro-batch becomes the whole of
 * a learner's share. */
bool rl_check(Arena *arena, Job *job, Job *update, Notes *notes, Error *error);

/* The cores of all the nodes that step environments. */
double rl_env_cores(const Job *job, const RlLayout *layout);
/* One core's time for the policy in one environment step, and for all of that step. */
double rl_policy_core_s(const Job *job, const RlLayout *layout);
double rl_core_s(const Job *job, const RlLayout *layout);
/* What GPU environments take, over the step_time and memory that are stated. */
double rl_gpu_env_scale(const Job *job, const RlLayout *layout);
/* The default of simulation.steps. */
int rl_recorded_steps(const Job *job);

static inline bool rl_is_random(const RlSpec *rl) {
    return !rl->steady && (rl->env.variation > 0 || rl->env.reset_s > 0);
}

#endif
