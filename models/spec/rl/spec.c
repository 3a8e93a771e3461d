#include "models/spec/rl/spec.h"

#include "sim/base/text.h"

/* CleanRL's PPO for Atari and Isaac Lab's for rl_games, but for the count of CPU environments. */
#define DEFAULT_CPU_ENVS 256
#define DEFAULT_GPU_ENVS 4096
#define DEFAULT_CPU_ROLLOUT_STEPS 128
#define DEFAULT_GPU_ROLLOUT_STEPS 32
#define DEFAULT_MINIBATCHES 4
#define DEFAULT_SYNC_EPOCHS 4
#define MOST_STEPS_IN_ROLLOUT 1e9

const char *const rl_mode_names[] = {"sync", "async", NULL};
const char *const rl_algorithm_names[] = {"grpo", "ppo", NULL};

#define HOST_TIME(name, field, text)                                                                         \
    { KEY(name, KEY_NUMBER, RlTuning, field), .unit = UNIT_SECONDS, .maximum = 10, .help = (text) }

static const Key tuning_rows[] = {
    HOST_TIME("act_time", act_s,
              "The host's time to sample and store a batch of actions, besides launching the policy."),
    HOST_TIME("advantage_time", advantage_s, "The host's time to work out returns, for each rollout step."),
    HOST_TIME("update_time", update_s,
              "The host's time for the loss and the optimizer of one minibatch, beside its kernels."),
    HOST_TIME("agree_time", agree_s,
              "What several learners add to that, to pack their gradients and agree on statistics."),
    {KEY("copy_rate", KEY_NUMBER, RlTuning, copy_bytes_per_s), .unit = UNIT_BYTES_PER_S, .minimum = 1e6,
     .maximum = 1e13, .help = "How fast one thread hands observations to the GPU."},
    {KEY("assembly_rate", KEY_NUMBER, RlTuning, assembly_bytes_per_s), .unit = UNIT_BYTES_PER_S,
     .minimum = 1e6, .maximum = 1e13,
     .help = "How fast a learner's thread turns the steps of CPU environments into a batch."},
    {KEY("core_flops", KEY_NUMBER, RlTuning, core_flops_per_s), .unit = UNIT_FLOPS_PER_S, .minimum = 1e6,
     .maximum = 1e13, .help = "What one core achieves when it runs the policy itself."},
    {KEY("updates_block_acting", KEY_BOOL, RlTuning, updates_block_acting),
     .help = "Whether a shared GPU runs all of a rollout's updates before it chooses actions again."},
};
const KeyTable rl_tuning_keys = KEY_TABLE(RlTuning, tuning_rows);

static const Key rows[] = {
    {KEY("mode", KEY_CHOICE, RlSpec, mode), .choices = rl_mode_names,
     .help = "Whether actors wait for each update (sync, the default) or act on beside it."},
    {KEY("env", KEY_TREE, RlSpec, env_node), .section = &environment_keys,
     .help = "An environment's name, or its description."},
    {KEY("envs", KEY_INT, RlSpec, envs), .minimum = 1, .maximum = 1 << 24,
     .help = "Environments in all; by default 256 on cores and 4,096 on GPUs."},
    {KEY("rollout_steps", KEY_INT, RlSpec, rollout_steps), .minimum = 1, .maximum = 1 << 16,
     .help = "Steps of each environment in a rollout; by default 128 on cores and 32 on GPUs."},
    {KEY("minibatches", KEY_INT, RlSpec, minibatches), .minimum = 1, .maximum = 1 << 16,
     .help = "Updates in an epoch, each shared by the learners; by default 4, or 1 with algorithm."},
    {KEY("epochs", KEY_INT, RlSpec, epochs), .minimum = 1, .maximum = 1024,
     .help = "Passes over each rollout; by default 4 when sync, and 1 when async or with algorithm."},
    {KEY("actor_gpus", KEY_INT, RlSpec, actor_gpus), .minimum = 0, .maximum = CLUSTER_LIMIT_GPUS,
     .help = "GPUs that only act, or 0 to run the policy on the cores; by default each GPU acts and learns."},
    {KEY("queue", KEY_INT, RlSpec, queue), .minimum = 1, .maximum = 64,
     .help = "Rollouts that async actors may be ahead of the one being learned; by default 1."},
    {KEY("groups", KEY_INT, RlSpec, groups), .minimum = 1, .maximum = RL_LIMIT_GROUPS,
     .help = "Batches of CPU environments that an actor steps apart; by default 1 when sync, 2 when async."},
    {KEY("cpu_nodes", KEY_INT, RlSpec, cpu_nodes), .minimum = 0, .maximum = RL_LIMIT_GROUPS,
     .help = "Further nodes without GPUs, which then run all the environments; by default none."},
    {KEY("cpu_node_cores", KEY_INT, RlSpec, cpu_node_cores), .minimum = 1, .maximum = 1e6,
     .help = "Physical cores in each of those; by default as many as in a GPU node."},
    {KEY("tuning", KEY_TREE, RlSpec, tuning_node), .section = &rl_tuning_keys,
     .help = "Corrections to the fitted costs of the loop's own code."},
    {KEY("algorithm", KEY_CHOICE, RlSpec, algorithm), .choices = rl_algorithm_names,
     .help = "Makes it RL of a language model, which `inference` generates with; ppo adds a critic."},
    {KEY("prompts", KEY_INT, RlSpec, prompts), .minimum = 1, .maximum = 1 << 20,
     .help = "Prompts in a step of language-model RL; by default 128."},
    {KEY("samples_per_prompt", KEY_INT, RlSpec, samples_per_prompt), .minimum = 1, .maximum = 4096,
     .help = "Responses to each prompt; by default 8, or 1 with ppo."},
    {KEY("reference", KEY_BOOL, RlSpec, reference),
     .help = "Whether a frozen model scores every token, for a KL term; by default it does."},
    {KEY("tokens_per_pass", KEY_INT, RlSpec, tokens_per_pass), .minimum = 1, .maximum = 1 << 24,
     .help = "Sequences are packed up to this many tokens for each context rank, in place of a micro-batch."},
    {KEY("parked", KEY_TREE, RlSpec, parked_node),
     .help = "What waits in host memory when idle: a list of weights, optimizer and reference."},
    {KEY("sleeps", KEY_BOOL, RlSpec, sleeps),
     .help = "Whether an engine on shared GPUs frees its memory for the learner; by default it does."},
    {KEY("critic_micro_batch", KEY_INT, RlSpec, critic_micro_batch), .minimum = 1, .maximum = 1 << 20,
     .help = "Sequences in a pass of ppo's critic; by default as in the policy's."},
    {KEY("padded_to", KEY_INT, RlSpec, padded_to), .minimum = 1, .maximum = 1 << 24,
     .help = "A length that the learner pads every sequence to; by default it does not."},
};
const KeyTable rl_keys = KEY_TABLE(RlSpec, rows);

static void fill_sizes(Arena *arena, RlSpec *rl, Notes *assumptions) {
    bool on_gpu = rl->env.device == ENVIRONMENT_ON_GPU;
    const struct {
        int *field, usual;
        const char *name;
    } sizes[] = {
        {&rl->envs, on_gpu ? DEFAULT_GPU_ENVS : DEFAULT_CPU_ENVS, "envs"},
        {&rl->rollout_steps, on_gpu ? DEFAULT_GPU_ROLLOUT_STEPS : DEFAULT_CPU_ROLLOUT_STEPS, "rollout_steps"},
        {&rl->minibatches, DEFAULT_MINIBATCHES, "minibatches"},
        {&rl->epochs, rl->mode == RL_SYNC ? DEFAULT_SYNC_EPOCHS : 1, "epochs"},
    };
    TextBuilder assumed = {0};
    const char *comma = "";
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        if (*sizes[i].field == 0) {
            *sizes[i].field = sizes[i].usual;
            text_append(arena, &assumed,
                        arena_format(arena, "%srl.%s: %d", comma, sizes[i].name, sizes[i].usual));
            comma = ", ";
        }
    }
    if (*comma) {
        notes_add(arena, assumptions, NOTE_ASSUMED, "rl", "%s.", text_of(&assumed));
    }
}

static bool check_keys(const RlSpec *rl, Error *error) {
    const Origin *origin = &rl->origin;
    if (rl->mode == RL_SYNC && GIVEN(rl, queue)) {
        return key_error(error, origin, "queue",
                         "synchronous actors wait for each update, so nothing queues; remove it, or set "
                         "rl.mode to async");
    }
    const char *needs_cores = rl->cpu_nodes > 0     ? "cpu_nodes"
                              : rl->actor_gpus == 0 ? "actor_gpus"
                              : rl->groups > 1      ? "groups"
                                                    : NULL;
    if (rl->env.device == ENVIRONMENT_ON_GPU && needs_cores) {
        return key_error(error, origin, needs_cores,
                         "this value is for environments on CPU cores; these run in one batch on each GPU "
                         "that acts, so remove it");
    }
    if ((double)rl->envs * rl->rollout_steps > MOST_STEPS_IN_ROLLOUT) {
        return key_error(error, origin, "rollout_steps",
                         "envs × rollout_steps is past rigsim's limit of %.0g; the whole job's length is "
                         "training.samples",
                         MOST_STEPS_IN_ROLLOUT);
    }
    return true;
}

bool rl_spec_resolve(Arena *arena, RlSpec *rl, const RlTuning *usual, const HostSpec *host,
                     Notes *assumptions, Notes *notes, Error *error) {
    if (!rl->env_node) {
        return key_error(error, &rl->origin, "env",
                         "missing; add one such as 'env: atari', or see 'rigsim list environments'");
    }
    rl->tuning = *usual;
    if (!environment_read(arena, rl->env_node, host->core_speed, &rl->env, assumptions, error) ||
        !keys_read(arena, &rl_tuning_keys, rl->tuning_node, "rl.tuning", &rl->tuning, error)) {
        return false;
    }
    fill_sizes(arena, rl, assumptions);
    rl->actor_gpus = GIVEN(rl, actor_gpus) ? rl->actor_gpus : RL_GPUS_SHARED;
    rl->queue = GIVEN(rl, queue) ? rl->queue : rl->mode == RL_ASYNC;
    if (rl->cpu_nodes == 0 && GIVEN(rl, cpu_node_cores)) {
        notes_add(arena, notes, NOTE_NO_EFFECT, "rl.cpu_node_cores",
                  "rl.cpu_node_cores has no effect without rl.cpu_nodes.");
    }
    if (rl->cpu_nodes > 0 && !GIVEN(rl, cpu_node_cores)) {
        rl->cpu_node_cores = host->cpu_cores;
        notes_add(arena, assumptions, NOTE_ASSUMED, "rl.cpu_node_cores",
                  "%d cores in each CPU-only node (rl.cpu_node_cores).", host->cpu_cores);
    }
    if (rl->env.reset_s == 0 && GIVEN(&rl->env, episode_steps) && !rl->env.name) {
        notes_add(arena, notes, NOTE_NO_EFFECT, "rl.env.episode_steps",
                  "rl.env.episode_steps has no effect without rl.env.reset_time.");
    }
    return check_keys(rl, error);
}

const Node *rl_write(Arena *arena, const RlSpec *rl) {
    RlSpec written = *rl;
    written.env_node = rl->env_node ? environment_write(arena, &rl->env) : NULL;
    return keys_write(arena, &rl_keys, &written);
}
