#include "models/jobs/rl/layout.h"

#include <math.h>

#include "models/parallel/plan.h"
#include "models/spec/rl/policy.h"
#include "models/workloads/workload.h"

#define MOST_MICRO_BATCH (1 << 20)
#define NOTABLE_PADDING 1.02
/* Enough random steps for a mean within about 1%, but few where there are many actors to average over. */
#define WANTED_GROUP_STEPS 2048
#define AFFORDABLE_GROUP_STEPS 1e5
/* Drawing more in one step would take over a second. */
#define MOST_DRAWN_GROUP_STEPS 32768
#define MOST_DRAWN_ACTORS 16
#define FEWEST_RECORDED_STEPS 2
#define USUAL_RECORDED_STEPS 4
#define MOST_RECORDED_STEPS 32

/* While one group's environments step, the other's actions are chosen. */
static int usual_groups(const RlSpec *rl, int actors) {
    return rl->mode == RL_ASYNC && rl->env.device == ENVIRONMENT_ON_CPU && rl->envs / actors >= 2 ? 2 : 1;
}

RlLayout rl_layout(const Job *job) {
    const RlSpec *rl = &job->rl;
    RlLayout layout = {
        .beside_learners = rl->actor_gpus == RL_GPUS_SHARED || (rl->actor_gpus == 0 && rl->cpu_nodes == 0),
        .policy_on_cores = rl->actor_gpus == 0,
        .remote_envs = rl->cpu_nodes > 0 && rl->actor_gpus != 0,
        .learners = job_training_gpus(job),
        .env_node_cores = rl->cpu_nodes > 0 ? rl->cpu_node_cores : job->cluster.host.cpu_cores,
    };
    layout.actors = layout.beside_learners   ? layout.learners
                    : layout.policy_on_cores ? rl->cpu_nodes
                                             : rl->actor_gpus;
    layout.groups = rl->groups ? rl->groups : usual_groups(rl, layout.actors);
    layout.pooled_nodes = layout.remote_envs ? (double)rl->cpu_nodes / layout.actors : 1;
    layout.group_envs = (double)rl->envs / layout.actors / layout.groups;
    return layout;
}

/* Actors are dealt round the nodes from the last slots down, so that all the cores get work, in runs that
 * leave each node whole tensor-parallel groups. */
void rl_places(const Job *job, const RlLayout *layout, int *places) {
    const Cluster *cluster = &job->cluster;
    int per_node = cluster->gpus_per_node, run = per_node % job->parallel.tensor ? 1 : job->parallel.tensor;
    int acting = cluster_gpus(cluster) - layout->learners;
    int *learners = places, *actors = places + layout->learners;
    for (int gpu = 0; gpu < cluster_gpus(cluster); gpu++) {
        int node_from_end = cluster->nodes - 1 - gpu / per_node,
            slot_from_end = per_node - 1 - gpu % per_node;
        int turn = (slot_from_end / run * cluster->nodes + node_from_end) * run + slot_from_end % run;
        *(turn < acting ? actors++ : learners++) = gpu;
    }
    for (int node = 0; layout->policy_on_cores && node < job->rl.cpu_nodes; node++) {
        *actors++ = (cluster->nodes + node) * per_node;
    }
}

void rl_share_nics(const Job *job, Fabric *fabric) {
    if (job->rl.cpu_nodes == 0) {
        return;
    }
    double share = rl_layout(job).pooled_nodes;
    for (int node = job->cluster.nodes; share < 1 && node < job_nodes(job); node++) {
        fabric_degrade(fabric, node * job->cluster.gpus_per_node, DEGRADE_NIC, share);
    }
}

int rl_sample_steps(const Job *job) {
    return policy_has_memory(&job->model) ? job->training.seq_len : 1;
}

static double minibatch_samples(const Job *job) {
    return (double)job->rl.envs * job->rl.rollout_steps / rl_sample_steps(job) / job->rl.minibatches;
}

int rl_learner_samples(const Job *job) {
    return (int)ceil(minibatch_samples(job) / job->parallel.data);
}

static bool check_actors(const Job *job, Error *error) {
    const RlSpec *rl = &job->rl;
    int gpus = cluster_gpus(&job->cluster);
    if (rl->actor_gpus >= gpus) {
        return key_impossible(
            error, &rl->origin, "actor_gpus",
            "%d of %d GPUs leaves none to learn; use fewer, or remove the key so that every GPU "
            "acts and learns",
            rl->actor_gpus, gpus);
    }
    RlLayout layout = rl_layout(job);
    double groups = (double)layout.actors * layout.groups;
    if (gpus > RL_LIMIT_GPUS || groups > RL_LIMIT_ALL_GROUPS) {
        return key_impossible(
            error, &rl->origin, "groups",
            "%d GPUs with %.0f groups of environments are past rigsim's limit for reinforcement "
            "learning, %d GPUs and %d groups",
            gpus, groups, RL_LIMIT_GPUS, RL_LIMIT_ALL_GROUPS);
    }
    if (layout.group_envs < 1 || rl->envs < rl->cpu_nodes) {
        return key_impossible(error, &rl->origin, "envs",
                              "%d is the count in all, and leaves some actors without any; use at least %.0f",
                              rl->envs, fmax(groups, rl->cpu_nodes));
    }
    return true;
}

static bool check_learners(const Job *job, Error *error) {
    const ParallelSpec *plan = &job->parallel;
    double replica = (double)plan->tensor * plan->pipeline * plan->context;
    if (job->rl.actor_gpus > 0 && fmod(job_training_gpus(job), replica) != 0) {
        return key_impossible(
            error, &job->rl.origin, "actor_gpus",
            "that leaves %d GPUs to learn, and they must be a multiple of tensor × pipeline × "
            "context, which is %.0f",
            job_training_gpus(job), replica);
    }
    return true;
}

static bool check_samples(const Job *job, Error *error) {
    const RlSpec *rl = &job->rl;
    if (minibatch_samples(job) < job->parallel.data) {
        return key_impossible(error, &rl->origin, "minibatches",
                              "a rollout has %.0f samples, too few for %d minibatches on %d data-parallel "
                              "learners; use fewer of those, or more envs",
                              minibatch_samples(job) * rl->minibatches, rl->minibatches, job->parallel.data);
    }
    if (job->training.micro_batch > rl_learner_samples(job)) {
        return key_impossible(error, &job->training.origin, "micro_batch",
                              "a learner has only %d samples of each minibatch; use at most that, or fewer "
                              "rl.minibatches",
                              rl_learner_samples(job));
    }
    return true;
}

/* The loop's own code stands in for that of a training script, and all of it runs at the cores' speed. */
static void tune_update(Job *update) {
    StackTuning *tuning = &update->stack.tuning;
    tuning->step_s = 0;
    double *host_times[] = {&tuning->micro_batch_s, &tuning->collective_launch_s, &tuning->eager.launch_s,
                            &tuning->compiled.launch_s, &tuning->sharded_tensor_s};
    for (int i = 0; i < COUNT_OF(host_times); i++) {
        *host_times[i] /= update->cluster.host.core_speed;
    }
}

/* It runs as a layer list, whose own check would speak of a CNN. */
static bool check_mlp(const Job *job, Error *error) {
    const ParallelSpec *plan = &job->parallel;
    const TrainingSpec *training = &job->training;
    const MlpSpec *mlp = &job->model.mlp;
    int layers = mlp->separate_critic ? 1 : mlp->hidden.count + 1;
    if (plan->context > 1 || plan->sequence || plan->expert > 1) {
        return key_impossible(error, &plan->origin,
                              plan->sequence      ? "sequence"
                              : plan->context > 1 ? "context"
                                                  : "expert",
                              "an MLP has no sequence and no experts to split; use data, tensor or pipeline");
    }
    if (training->precision == PRECISION_FP8 || training->recompute == RECOMPUTE_SELECTIVE) {
        return key_impossible(error, &training->origin,
                              training->precision == PRECISION_FP8 ? "precision" : "recompute",
                              "this value is for transformers, and the policy is an MLP; remove the key");
    }
    if ((double)plan->pipeline * plan->chunks > layers) {
        return key_impossible(error, &plan->origin, plan->pipeline > layers ? "pipeline" : "chunks",
                              "this MLP makes at most %d stage%s; use fewer", layers,
                              mlp->separate_critic ? ", as its separate critic runs beside the actor" : "s");
    }
    return true;
}

/* The steps of one rollout, counted once for each group that waits for them. */
static double group_steps(const Job *job, const RlLayout *layout) {
    return (double)layout->actors * layout->groups * (layout->policy_on_cores ? 1 : job->rl.rollout_steps);
}

static void steady_if_large(Arena *arena, Job *job, Notes *notes) {
    RlLayout layout = rl_layout(job);
    if (rl_is_random(&job->rl) && job->simulation.fold && job->simulation.jitter == 0 &&
        layout.actors > MOST_DRAWN_ACTORS && group_steps(job, &layout) > MOST_DRAWN_GROUP_STEPS) {
        job->rl.steady = true;
        notes_add(arena, notes, NOTE_APPROXIMATED, "rl.env",
                  "With so many actors, each batch of environments takes its mean time, the wait for its "
                  "slowest included; simulation.fold: false draws every one.");
    }
}

bool rl_check(Arena *arena, Job *job, Job *update, Notes *notes, Error *error) {
    if (!check_actors(job, error) || !check_learners(job, error) || !check_samples(job, error) ||
        (job->model.type == MODEL_MLP && !check_mlp(job, error))) {
        return false;
    }
    steady_if_large(arena, job, notes);
    double samples = rl_learner_samples(job);
    if (job->training.micro_batch == 0) {
        job->training.micro_batch = (int)ceil(samples / ceil(samples / MOST_MICRO_BATCH));
    }
    job->training.global_batch = job->rl.envs * job->rl.rollout_steps;
    *update = *job;
    TrainingSpec *training = &update->training;
    training->global_batch = 0;
    training->accumulation = (int)ceil(samples / training->micro_batch);
    tune_update(update);
    if (!plan_check(arena, update, job_training_gpus(job), notes, error)) {
        return false;
    }
    if (training->global_batch > NOTABLE_PADDING * minibatch_samples(job)) {
        notes_add(arena, notes, NOTE_APPROXIMATED, "rl.minibatches",
                  "Each minibatch of %g samples is padded to %d, to give whole micro-batches.",
                  minibatch_samples(job), training->global_batch);
    }
    return true;
}

double rl_env_cores(const Job *job, const RlLayout *layout) {
    return (double)layout->env_node_cores * (job->rl.cpu_nodes > 0 ? job->rl.cpu_nodes : job->cluster.nodes);
}

/* A core runs the policy for all its environments in one call. */
double rl_policy_core_s(const Job *job, const RlLayout *layout) {
    const RlSpec *rl = &job->rl;
    if (!layout->policy_on_cores) {
        return 0;
    }
    double flops = workload_figures(job).forward_flops_per_sample / rl_sample_steps(job);
    double calls = fmin(1, rl_env_cores(job, layout) / rl->envs);
    return (flops / rl->tuning.core_flops_per_s + calls * rl->tuning.act_s) / job->cluster.host.core_speed;
}

double rl_core_s(const Job *job, const RlLayout *layout) {
    const RlEnvironment *env = &job->rl.env;
    return environment_core_s(env) +
           (layout->policy_on_cores ? rl_policy_core_s(job, layout) : env->dispatch_s);
}

double rl_gpu_env_scale(const Job *job, const RlLayout *layout) {
    return job->rl.env.batch > 0 ? fmax(1, layout->group_envs / job->rl.env.batch) : 1;
}

int rl_recorded_steps(const Job *job) {
    const RlSpec *rl = &job->rl;
    if (!rl_is_random(rl)) {
        return rl->mode == RL_ASYNC ? USUAL_RECORDED_STEPS : 1;
    }
    RlLayout layout = rl_layout(job);
    double drawn = layout.policy_on_cores ? 1 : rl->rollout_steps;
    double wanted = fmin(MOST_RECORDED_STEPS, fmax(USUAL_RECORDED_STEPS, WANTED_GROUP_STEPS / drawn));
    double affordable = AFFORDABLE_GROUP_STEPS / group_steps(job, &layout);
    return (int)fmax(FEWEST_RECORDED_STEPS, fmin(wanted, affordable));
}
