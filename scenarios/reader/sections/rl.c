#include "models/spec/rl/policy.h"
#include "scenarios/reader/sections/section.h"

static bool rl_section_read(Arena *arena, const Node *node, Scenario *scenario, Error *error) {
    scenario->job.rl.enabled = node != NULL;
    return keys_read(arena, &rl_keys, node, "rl", &scenario->job.rl, error);
}

static bool check_without_rl(Arena *arena, Scenario *scenario, Error *error) {
    const Job *job = &scenario->job;
    if (job->model.type == MODEL_MLP || policy_has_memory(&job->model)) {
        return tree_error(error, scenario->model_node, "model",
                          "this is a policy, which takes its sizes from an environment; add a section such "
                          "as 'rl: {env: mujoco-ant}'");
    }
    if (GIVEN(&job->cluster.host, core_speed)) {
        notes_add(arena, &scenario->notes, NOTE_NO_EFFECT, "cluster.host.core_speed",
                  "cluster.host.core_speed has no effect: only reinforcement learning depends on it.");
    }
    return true;
}

static bool check_training(const Job *job, Error *error) {
    const TrainingSpec *training = &job->training;
    const char *batch = "the batch is rl.envs × rl.rollout_steps, in rl.minibatches updates; set those";
    const struct {
        bool set;
        const char *key, *reason;
    } refused[] = {
        {GIVEN(training, global_batch), "global_batch", batch},
        {GIVEN(training, accumulation), "accumulation", batch},
        {GIVEN(training, epochs), "epochs", "there is no data set; the passes over a rollout are rl.epochs"},
        {GIVEN(training, tokens), "tokens", "the job's length is training.samples, in environment steps"},
        {GIVEN(training, image_size), "image_size", "the size of an image is that of rl.env.observation"},
        {GIVEN(training, seq_len) && !policy_has_memory(&job->model), "seq_len",
         "this policy sees one observation at a time; remove the key"},
        {training->finetune != FINETUNE_FULL, "finetune", "all of a policy's weights are trained; use full"},
    };
    for (int i = 0; i < COUNT_OF(refused); i++) {
        if (refused[i].set) {
            return key_error(error, &training->origin, refused[i].key, "in reinforcement learning %s",
                             refused[i].reason);
        }
    }
    const Node *input = job->input.origin.node;
    if (input && input->children.count > 0) {
        return tree_error(error, input, "input",
                          "in reinforcement learning the environments make the data, so there is no loader; "
                          "remove this section");
    }
    return true;
}

static bool resolve_sample(Arena *arena, Scenario *scenario, Error *error) {
    Job *job = &scenario->job;
    TrainingSpec *training = &job->training;
    training->global_batch = job->rl.envs * job->rl.rollout_steps;
    if (job->model.type == MODEL_TRANSFORMER && !policy_has_memory(&job->model)) {
        training->image_size = job->model.transformer.image_size;
        training->seq_len = transformer_image_tokens(&job->model.transformer, training->image_size);
    } else if (policy_has_memory(&job->model) && !GIVEN(training, seq_len)) {
        training->seq_len = job->rl.rollout_steps;
        notes_add(arena, &scenario->assumptions, NOTE_ASSUMED, "training.seq_len",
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
static void use_network(Arena *arena, Scenario *scenario) {
    scenario->notes = notes_without(arena, &scenario->notes, NOTE_NO_EFFECT, "cluster.network");
    notes_add(arena, &scenario->assumptions, NOTE_ASSUMED, "rl.cpu_nodes",
              "Each CPU-only node has one %s NIC like the GPU nodes', and draws as much as their hosts.",
              network_type_names[scenario->job.cluster.network.type]);
}

static bool rl_section_resolve(Arena *arena, Scenario *scenario, Error *error) {
    Job *job = &scenario->job;
    if (!job->rl.enabled) {
        return check_without_rl(arena, scenario, error);
    }
    if (!policy_check_kind(arena, scenario->model_node, job->rl.origin.node, error) ||
        !rl_resolve(arena, &job->rl, job->stack.name, &job->cluster.host, &scenario->assumptions,
                    &scenario->notes, error) ||
        !policy_read(arena, scenario->model_node, &job->rl.env, &job->model, &scenario->notes, error) ||
        !check_training(job, error) || !resolve_sample(arena, scenario, error)) {
        return false;
    }
    job->input.loader = (DataLoader){.name = "synthetic", .synthetic = true};
    if (job->rl.cpu_nodes > 0) {
        use_network(arena, scenario);
    }
    if (job->cluster.host.core_speed != 1 && !GIVEN(&job->cluster.host, core_speed)) {
        notes_add(arena, &scenario->assumptions, NOTE_ASSUMED, "cluster.host.core_speed",
                  "Cores %.2g× as fast as a server's, as a desktop's are (cluster.host.core_speed).",
                  job->cluster.host.core_speed);
    }
    if (tree_stated(job->software.tuning, "step_time")) {
        notes_add(arena, &scenario->notes, NOTE_NO_EFFECT, "software.tuning.step_time",
                  "software.tuning.step_time has no effect: rl.tuning.update_time takes its place.");
    }
    return true;
}

static const Node *rl_section_write(Arena *arena, const Scenario *scenario) {
    return scenario->job.rl.enabled ? rl_write(arena, &scenario->job.rl) : NULL;
}

const Section rl_section = {"rl",
                            "Reinforcement learning: the environments, and the loop of acting and learning.",
                            &rl_keys,
                            offsetof(Scenario, job.rl),
                            .per_entry = true,
                            .read = rl_section_read,
                            .resolve = rl_section_resolve,
                            .write = rl_section_write};
