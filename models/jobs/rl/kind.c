#include <math.h>

#include "models/jobs/rl/figures.h"
#include "models/jobs/rl/layout.h"
#include "models/jobs/rl/loop.h"
#include "models/spec/rl/policy.h"

#define IN_RL "in reinforcement learning "
#define OWN_BATCH IN_RL "the batch is rl.envs × rl.rollout_steps, in rl.minibatches updates; set those"
#define FOR_LANGUAGE "this is for RL of a language model; add 'algorithm: grpo' or 'algorithm: ppo' to rl"

static const RefusedKey refused[] = {
    {"training.global_batch", OWN_BATCH},
    {"training.accumulation", OWN_BATCH},
    {"training.epochs", IN_RL "there is no data set; the passes over a rollout are rl.epochs"},
    {"training.tokens", IN_RL "the job's length is training.samples, in environment steps"},
    {"training.image_size", IN_RL "the size of an image is that of rl.env.observation"},
    {"input", IN_RL "the environments make the data, so there is no loader; remove this section"},
    {"inference", FOR_LANGUAGE},
    {"rl.algorithm", FOR_LANGUAGE},
    {"rl.prompts", FOR_LANGUAGE},
    {"rl.samples_per_prompt", FOR_LANGUAGE},
    {"rl.reference", FOR_LANGUAGE},
    {"rl.tokens_per_pass", FOR_LANGUAGE},
    {"rl.parked", FOR_LANGUAGE},
    {"rl.sleeps", FOR_LANGUAGE},
    {"rl.critic_micro_batch", FOR_LANGUAGE},
    {"rl.padded_to", FOR_LANGUAGE},
    {0},
};

static bool check_training(const Job *job, Error *error) {
    const TrainingSpec *training = &job->training;
    if (GIVEN(training, seq_len) && !policy_has_memory(&job->model)) {
        return key_error(error, &training->origin, "seq_len",
                         IN_RL "this policy sees one observation at a time; remove the key");
    }
    return training->finetune == FINETUNE_FULL ||
           key_error(error, &training->origin, "finetune",
                     IN_RL "all of a policy's weights are trained; use full");
}

static bool resolve_sample(Arena *arena, Job *job, Notes *assumptions, Error *error) {
    TrainingSpec *training = &job->training;
    training->global_batch = job->rl.envs * job->rl.rollout_steps;
    if (model_traits(&job->model).form == FORM_TRANSFORMER && !policy_has_memory(&job->model)) {
        training->image_size = job->model.transformer.image_size;
        training->seq_len = transformer_image_tokens(&job->model.transformer, training->image_size);
    } else if (policy_has_memory(&job->model) && !GIVEN(training, seq_len)) {
        training->seq_len = job->rl.rollout_steps;
        notes_add(arena, assumptions, NOTE_ASSUMED, "training.seq_len",
                  "Each observation is a token, and the policy attends to %d of them (training.seq_len).",
                  training->seq_len);
    } else if (policy_has_memory(&job->model) && job->rl.rollout_steps % training->seq_len != 0) {
        return key_error(error, &training->origin, "seq_len",
                         "the learners cut each rollout of %d steps into sequences, so use a divisor of "
                         "rl.rollout_steps",
                         job->rl.rollout_steps);
    }
    return true;
}

/* The cluster's own reader knows nothing of CPU-only nodes, and takes a single node to need no network. */
static void use_network(Arena *arena, const Job *job, Notes *assumptions, Notes *notes) {
    *notes = notes_without(arena, notes, NOTE_NO_EFFECT, "cluster.network");
    notes_add(arena, assumptions, NOTE_ASSUMED, "rl.cpu_nodes",
              "Each CPU-only node has one %s NIC like the GPU nodes', and draws as much as their hosts.",
              network_type_names[job->cluster.network.type]);
}

static bool resolve(Arena *arena, Job *job, const Node *model, Notes *assumptions, Notes *notes,
                    Error *error) {
    if (!policy_check_kind(arena, model, job->rl.origin.node, error) ||
        !rl_spec_resolve(arena, &job->rl, &job->stack.rl, &job->cluster.host, assumptions, notes, error) ||
        !policy_read(arena, model, &job->rl.env, &job->model, notes, error) || !check_training(job, error) ||
        !resolve_sample(arena, job, assumptions, error)) {
        return false;
    }
    job->input.loader = (DataLoader){.name = "synthetic", .synthetic = true};
    if (job->rl.cpu_nodes > 0) {
        use_network(arena, job, assumptions, notes);
    }
    if (job->cluster.host.core_speed != 1 && !GIVEN(&job->cluster.host, core_speed)) {
        notes_add(arena, assumptions, NOTE_ASSUMED, "cluster.host.core_speed",
                  "Cores %.2g× as fast as a server's, as a desktop's are (cluster.host.core_speed).",
                  job->cluster.host.core_speed);
    }
    if (tree_stated(job->software.tuning, "step_time")) {
        notes_add(arena, notes, NOTE_NO_EFFECT, "software.tuning.step_time",
                  "software.tuning.step_time has no effect: rl.tuning.update_time takes its place.");
    }
    return true;
}

static void one_gpu_share(Job *job, int gpus) {
    RlSpec *rl = &job->rl;
    int sequences = rl->rollout_steps / rl_sample_steps(job);
    rl->envs = (int)fmax(ceil((double)rl->minibatches / sequences), round((double)rl->envs / gpus));
    rl->actor_gpus = rl->actor_gpus == 0 ? 0 : RL_GPUS_SHARED;
    rl->cpu_nodes = (int)fmin(rl->envs, ceil((double)rl->cpu_nodes / gpus));
    rl->groups = (int)fmin(rl->groups, floor(rl->envs / fmax(1, rl->actor_gpus == 0 ? rl->cpu_nodes : 1)));
    job->training.micro_batch = (int)fmin(job->training.micro_batch, rl_learner_samples(job));
}

static int batch(const Job *job) {
    return job->rl.envs;
}

static bool is_random(const Job *job) {
    return rl_is_random(&job->rl);
}

static void calm(Job *job) {
    RlEnvironment *env = &job->rl.env;
    env->step_s = environment_core_s(env);
    env->variation = env->reset_s = 0;
}

/* Slow actors would hide the differences between plans from an asynchronous loop. */
static void expose_plan(Job *job) {
    job->rl.groups = rl_layout(job).groups;
    job->rl.mode = RL_SYNC;
    job->rl.queue = 0;
}

const JobKind rl_kind = {
    .name = "rl",
    .selector = "rl",
    .refused = refused,
    .reads_model = true,
    .resolve = resolve,
    .batch_key = "rl.envs",
    .batch_noun = "environments",
    .batch = batch,
    .recorded_steps = rl_recorded_steps,
    .is_random = is_random,
    .build = rl_build,
    .adjust_links = rl_share_nics,
    .background_runs_each_step = true,
    .one_gpu_share = one_gpu_share,
    .calm = calm,
    .expose_plan = expose_plan,
    .measure = rl_measure,
    .explore = rl_explore,
    .json = rl_json,
    .panels = rl_panels,
    .text_errors = "rl",
    .other_errors = "rl",
    .sample_unit = "environment steps",
    .sample_heading = "env steps",
    .rate_heading = "env steps/s",
    .shared_work = "must both act and learn, and these share out that work",
};
