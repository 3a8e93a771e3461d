/* One job on one cluster: all that a simulation needs. */
#ifndef MODELS_SPEC_JOB_H
#define MODELS_SPEC_JOB_H

#include "models/collectives/transfer.h"
#include "models/spec/faults.h"
#include "models/spec/inference/spec.h"
#include "models/spec/input/input.h"
#include "models/spec/rl/spec.h"
#include "models/spec/sections/parallel.h"
#include "models/spec/sections/simulation.h"
#include "models/spec/sections/software.h"
#include "models/spec/sections/training.h"
#include "models/spec/stack/stack.h"
#include "models/spec/workloads/model.h"

typedef struct JobKind JobKind; /* models/simulation/kind.h */

typedef struct {
    const JobKind *kind;
    Cluster cluster;
    Model model;
    TrainingSpec training;
    ParallelSpec parallel;
    SoftwareSpec software;
    Stack stack;
    InputSpec input;
    RlSpec rl;
    InferenceSpec inference;
    SimulationSpec simulation;
    FaultsSpec faults;
} Job;

/* Otherwise it only runs the model forward, and `training` holds no more than the count and length of that.
 */
static inline bool job_trains(const Job *job) {
    return !job->inference.engine || job->rl.origin.node;
}

static inline const StackKernels *job_kernels(const Job *job) {
    return job->software.compile ? &job->stack.tuning.compiled : &job->stack.tuning.eager;
}

/* Of an activation, or a weight as the kernels read it. */
static inline double job_element_bytes(const Job *job) {
    return job->training.precision == PRECISION_FP32 || job->training.precision == PRECISION_TF32 ? 4 : 2;
}

static inline double job_gradient_bytes(const Job *job) {
    return job->training.gradients == GRADIENTS_FP32 ? 4 : 2;
}

/* Those that `parallel` divides: all but the ones that only act. */
static inline int job_training_gpus(const Job *job) {
    return cluster_gpus(&job->cluster) - (job->rl.actor_gpus > 0 ? job->rl.actor_gpus : 0);
}

/* With those that have no GPUs. Where GPUs act, each one's share of those is simulated as one node. */
static inline int job_nodes(const Job *job) {
    const RlSpec *rl = &job->rl;
    int actors = rl->actor_gpus == RL_GPUS_SHARED ? cluster_gpus(&job->cluster) : rl->actor_gpus;
    return job->cluster.nodes + (rl->cpu_nodes > 0 && actors > 0 ? actors : rl->cpu_nodes);
}

/* The machine that one of those stands for: the first, where a share spans several. */
static inline int job_real_node(const Job *job, int node) {
    int gpu_nodes = job->cluster.nodes;
    return node < gpu_nodes ? node
                            : gpu_nodes + (int)((long)(node - gpu_nodes) * job->rl.cpu_nodes /
                                                (job_nodes(job) - gpu_nodes));
}

/* The rest need a complete plan. */
static inline int job_micro_batches(const Job *job) {
    return job->training.global_batch / job->parallel.data / job->training.micro_batch;
}

static inline int job_stage_ranks(const Job *job) {
    return job->parallel.tensor * job->parallel.context * job->parallel.data;
}

/* Experts are split by tensor parallelism too, unless expert parallelism keeps them whole or needs those
 * ranks. */
static inline int job_expert_tensor(const Job *job) {
    const ParallelSpec *plan = &job->parallel;
    bool whole = plan->expert > 1 && job->stack.tuning.keeps_experts_whole;
    return !whole && plan->context * plan->data % plan->expert == 0 ? plan->tensor : 1;
}

#endif
