#include <math.h>

#include "models/jobs/rl/figures.h"
#include "models/jobs/rl/layout.h"
#include "sim/base/json.h"

#define SATURATED 0.8

static void measure_gpus(const Simulation *simulation, const RlLayout *layout, Measures *measures) {
    const Folding *folding = &simulation->folding;
    RlFigures *figures = measures->details;
    double learning = 0, acting = 0;
    for (int s = 0; s < folding->simulated.count; s++) {
        Representative ranks = folding->simulated.items[s];
        double busy = simulation->outcome.device_busy_s[s] / folding->world.steps / measures->step_time_s;
        *(ranks.first < layout->learners ? &learning : &acting) += ranks.count * fmin(busy, 1);
    }
    figures->learning_gpus = layout->learners;
    figures->acting_gpus = layout->policy_on_cores ? 0 : layout->actors;
    figures->learning_gpus_busy = learning / layout->learners;
    figures->acting_gpus_busy = layout->policy_on_cores   ? NAN
                                : layout->beside_learners ? figures->learning_gpus_busy
                                                          : acting / layout->actors;
}

/* The breakdown follows a shared GPU's learner. While that waits for the GPU's own actor, the time is better
 * described by what the actor does. */
static void explain_actor_wait(const Simulation *simulation, Measures *measures) {
    const Folding *folding = &simulation->folding;
    Accounts acting = {0};
    double acting_s = 0;
    for (int s = 0; s < folding->simulated.count && folding->simulated.items[s].first < measures->gpus; s++) {
        const Accounts *first_group = &simulation->outcome.thread_accounts[folding->first_threads[s] + 1];
        for (int account = 0; account < ACCOUNT_COUNT; account++) {
            double seconds = folding->simulated.items[s].count * first_group->seconds[account];
            acting.seconds[account] += account == ACCOUNT_LEARNER_WAIT ? 0 : seconds;
            acting_s += account == ACCOUNT_LEARNER_WAIT ? 0 : seconds;
        }
    }
    double waited_s = measures->breakdown.seconds[ACCOUNT_ROLLOUT_WAIT];
    for (int account = 0; acting_s > 0 && account < ACCOUNT_COUNT; account++) {
        measures->breakdown.seconds[account] +=
            waited_s * (acting.seconds[account] / acting_s - (account == ACCOUNT_ROLLOUT_WAIT));
    }
}

static const char *environment_limit(Arena *arena, const Job *job, const Measures *measures, double percent) {
    const RlFigures *figures = measures->details;
    if (job->rl.env.device == ENVIRONMENT_ON_GPU) {
        return arena_format(arena, "The limit is the simulator on the GPU, which takes %.0f%% of each step.",
                            percent);
    }
    if (figures->env_cores_busy >= SATURATED * percent / 100) {
        return arena_format(arena,
                            "The CPU cores are the limit: stepping the environments on %.0f of them takes "
                            "%.0f%% of each step.",
                            figures->env_cores, percent);
    }
    return arena_format(arena,
                        "The limit is waiting for each batch's last environment: stepping takes %.0f%% of "
                        "each step, yet keeps the %.0f cores only %.0f%% busy.",
                        percent, figures->env_cores, 100 * figures->env_cores_busy);
}

/* A wait is no cause: the critical path goes on through whatever is waited for. */
static const char *bottleneck_sentence(Arena *arena, const Job *job, const Measures *measures) {
    Accounts path = measures->critical_path;
    path.seconds[ACCOUNT_COMPUTE] += path.seconds[ACCOUNT_OPTIMIZER];
    Account largest = ACCOUNT_COMPUTE;
    for (Account account = largest; account < ACCOUNT_COUNT; account++) {
        largest = path.seconds[account] > path.seconds[largest] ? account : largest;
    }
    double percent = fmin(100, 100 * path.seconds[largest] / measures->step_time_s);
    if (largest == ACCOUNT_ENVIRONMENT) {
        return environment_limit(arena, job, measures, percent);
    }
    const char *cause = largest == ACCOUNT_COMPUTE ? "the learners' computing"
                        : largest == ACCOUNT_HOST  ? "the loop's own code on the CPU"
                                                   : account_labels[largest];
    return arena_format(arena, "The %s is %s, which takes %.0f%% of each step.",
                        percent > 50 ? "limit" : "largest cost", cause, percent);
}

bool rl_measure(Arena *arena, const Simulation *simulation, Measures *measures, Error *error) {
    (void)error;
    const Job *job = simulation->job;
    RlLayout layout = rl_layout(job);
    RlFigures *figures = measures->details = ARENA_NEW(arena, RlFigures, 1);
    measure_gpus(simulation, &layout, measures);
    if (layout.beside_learners && job->rl.mode == RL_ASYNC) {
        explain_actor_wait(simulation, measures);
    }
    figures->groups = layout.groups;
    figures->env_cores_busy = NAN;
    if (job->rl.env.device == ENVIRONMENT_ON_CPU) {
        figures->env_cores = rl_env_cores(job, &layout);
        figures->env_cores_busy =
            fmin(1, measures->samples_per_s * rl_core_s(job, &layout) / figures->env_cores);
    }
    /* Training's figure is for one forward and one backward pass of each sample. */
    measures->model.forward_flops_per_sample /= rl_sample_steps(job);
    measures->mfu *= (3 * job->rl.epochs + !layout.policy_on_cores) / 3.0 / rl_sample_steps(job);
    measures->bottleneck = bottleneck_sentence(arena, job, measures);
    return true;
}

static json_t *split_json(const RlSplit *split, const Measures *measures) {
    bool shared = split->actor_gpus == RL_GPUS_SHARED;
    return json_pack("{so si so so sb}", "actor_gpus", shared ? json_null() : json_integer(split->actor_gpus),
                     "learner_gpus", measures->gpus - (shared ? 0 : split->actor_gpus), "cpu_cores_per_node",
                     figures_of(measures)->env_cores > 0 ? json_integer(split->cpu_cores) : json_null(),
                     "env_steps_per_s", number_json(split->env_steps_per_s), "fits", split->fits);
}

static json_t *splits_json(const RlSplits *splits, const Measures *measures) {
    json_t *list = json_array();
    for (int i = 0; i < splits->count; i++) {
        json_array_append_new(list, split_json(&splits->items[i], measures));
    }
    return list;
}

json_t *rl_json(const Job *job, const Measures *measures) {
    (void)job;
    const RlFigures *figures = measures->details;

    return json_pack(
        "{so si si si sI so so so so so so}", "env_steps_per_s", number_json(measures->samples_per_s),
        "acting_gpus", figures->acting_gpus, "learning_gpus", figures->learning_gpus, "groups",
        figures->groups, "env_cores", (json_int_t)figures->env_cores, "acting_gpu_utilisation",
        number_json(figures->acting_gpus_busy), "learning_gpu_utilisation",
        number_json(figures->learning_gpus_busy), "core_utilisation", number_json(figures->env_cores_busy),
        "best_split", figures->gpu_splits.count ? split_json(&figures->best, measures) : json_null(),
        "gpu_splits", splits_json(&figures->gpu_splits, measures), "core_counts",
        splits_json(&figures->core_counts, measures));
}
