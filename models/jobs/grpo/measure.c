/* What a result says of a step of language-model RL. */
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "models/jobs/grpo/loop.h"
#include "sim/base/figures.h"
#include "sim/base/json.h"
#include "sim/base/text.h"

#define TAIL_SHARE 0.1 /* of the responses, which end last */
#define NOTABLE_SHARE 0.2

typedef struct {
    double phases_s[RL_PHASES];
    ReplicaMemory memory;
    BatcherOutcome outcome;
    int replicas, longest_response;
    double tail_share; /* of generation, after all but the last responses have ended */
} GrpoFigures;

static const struct {
    const char *name, *label;
} phases[RL_PHASES] = {
    [RL_GENERATION] = {"generation", "generation"},
    [RL_REWARD] = {"reward", "rewarding the responses"},
    [RL_LOG_PROB] = {"log_prob", "the old log-probabilities"},
    [RL_REFERENCE] = {"reference", "the reference model's pass"},
    [RL_VALUES] = {"values", "the critic's values"},
    [RL_CRITIC_UPDATE] = {"critic_update", "the critic's update"},
    [RL_UPDATE] = {"update", "the update"},
    [RL_HANDOVER] = {"handover", "handing over the weights"},
};

static const char *bottleneck(Arena *arena, const Job *job, const GrpoFigures *figures, double step_s) {
    const double *seconds = figures->phases_s;
    bool hidden = job->rl.mode == RL_ASYNC && seconds[RL_GENERATION] < grpo_learning_s(seconds);
    RlPhase largest = RL_HANDOVER;
    for (RlPhase phase = hidden ? RL_REWARD : RL_GENERATION; phase < RL_HANDOVER; phase++) {
        largest = seconds[phase] > seconds[largest] ? phase : largest;
    }
    double percent = fmin(100, 100 * seconds[largest] / step_s);
    const char *tail = largest == RL_GENERATION && figures->tail_share > NOTABLE_SHARE
                           ? arena_format(arena, "; the last tenth of the responses take %.0f%% of that",
                                          100 * figures->tail_share)
                           : "";
    return arena_format(arena, "The %s is %s, which takes %.0f%% of each step%s.",
                        percent > 50 ? "limit" : "largest phase", phases[largest].label, percent, tail);
}

bool grpo_measure(Arena *arena, const Simulation *simulation, Measures *measures, Error *error) {
    const Job *job = simulation->job;
    const GrpoLoop *loop = simulation->details;
    GrpoFigures *figures = measures->details = ARENA_NEW(arena, GrpoFigures, 1);
    *figures = (GrpoFigures){.memory = loop->generator->memory,
                             .outcome = loop->run.outcome,
                             .replicas = loop->generator->replica.layout.replicas};
    if (!grpo_phases_s(loop->arena, simulation, figures->phases_s, error)) {
        return false;
    }
    double *ends_s = ARENA_NEW(loop->arena, double, loop->run.count);
    for (int i = 0; i < loop->run.count; i++) {
        ends_s[i] = loop->run.requests[i].last_token_s;
        figures->longest_response = (int)fmax(figures->longest_response, loop->run.requests[i].output);
    }
    size_t most = (size_t)ceil((1 - TAIL_SHARE) * loop->run.count) - 1;
    double tail_s = loop->run.outcome.end_s - gsl_stats_select(ends_s, 1, (size_t)loop->run.count, most);
    figures->tail_share = tail_s / loop->batches / figures->phases_s[RL_GENERATION];
    /* Training's figure is for one update. Each token is also generated, and scored once or twice. */
    double update = job->training.finetune == FINETUNE_FULL ? 3 : 2, trained = 1 + update * job->rl.epochs;
    measures->mfu *= (1 + job->rl.reference + trained * (job->rl.algorithm == RL_PPO ? 2 : 1)) / update;
    measures->bottleneck = bottleneck(arena, job, figures, measures->step_time_s);
    return true;
}

static json_t *phases_json(const double *seconds) {
    json_t *object = json_object();
    for (RlPhase phase = 0; phase < RL_HANDOVER; phase++) {
        json_object_set_new(
            object, phases[phase].name,
            number_json(seconds[phase] + (phase == RL_GENERATION ? seconds[RL_HANDOVER] : 0)));
    }
    return object;
}

json_t *grpo_json(const Job *job, const Measures *measures) {
    const GrpoFigures *figures = measures->details;
    return json_pack("{so s{si si si si si so so si so so so so}}", "phases_s",
                     phases_json(figures->phases_s), job->kind->name, "responses", grpo_responses(job),
                     "generating_gpus", figures->replicas * job->inference.tensor, "learning_gpus",
                     job_training_gpus(job), "replicas", figures->replicas, "generator_tensor",
                     job->inference.tensor, "generated_tokens_per_s",
                     number_json(measures->samples_per_s * job->inference.output.mean), "handover_s",
                     number_json(figures->phases_s[RL_HANDOVER]), "longest_response_tokens",
                     figures->longest_response, "tail_share", number_json(figures->tail_share), "mean_batch",
                     number_json(figures->outcome.batch_sum / figures->outcome.iterations), "cache_tokens",
                     count_json(figures->memory.cache_tokens), "preemptions",
                     count_json((double)figures->outcome.preemptions * figures->replicas));
}

Panels grpo_panels(Arena *arena, const Job *job, const Measures *measures) {
    const GrpoFigures *figures = measures->details;
    Panel panel = {arena_format(arena, "A step is %s to each of %s, then %s%s",
                                text_counted(arena, job->rl.samples_per_prompt, "response"),
                                text_counted(arena, job->rl.prompts, "prompt"),
                                text_counted(arena, (double)job->rl.minibatches * job->rl.epochs, "update"),
                                job->rl.mode == RL_ASYNC ? " beside the next generation" : ""),
                   .alignment = "lrr"};
    for (RlPhase phase = 0; phase < RL_PHASES; phase++) {
        if (figures->phases_s[phase] > 0) {
            panel_cell(arena, &panel, "%s", phases[phase].label);
            panel_cell(arena, &panel, "%s", units_format(arena, figures->phases_s[phase], UNIT_SECONDS));
            panel_cell(arena, &panel, "%.0f%%", 100 * figures->phases_s[phase] / measures->step_time_s);
        }
    }
    panel.footnote = arena_format(
        arena, "%s generates in %s of %s, with a mean batch of %s; the longest response has %s tokens.",
        job->inference.engine->label, text_counted(arena, figures->replicas, "replica"),
        text_counted(arena, job->inference.tensor, "GPU"),
        figures_text(arena, figures->outcome.batch_sum / figures->outcome.iterations),
        figures_text(arena, figures->longest_response));
    Panels panels = {0};
    ARRAY_PUSH(arena, &panels, panel);
    return panels;
}

Strings grpo_verdict(Arena *arena, const Job *job, const Measures *measures) {
    const GrpoFigures *figures = measures->details;
    Strings verdict = {0};
    if (!figures->memory.fits) {
        strings_add(arena, &verdict,
                    "The generator does not fit in its share of a GPU: its weights take %s. Raise "
                    "inference.tensor or inference.memory_fraction.",
                    units_format_memory(arena, figures->memory.weight_bytes));
    } else if (!measures->fits && grpo_shares_gpus(job) && !(job->rl.parked & PARKED_OPTIMIZER)) {
        strings_add(arena, &verdict,
                    "The generator takes %s beside all that the learner does not park; see rl.parked and "
                    "inference.memory_fraction.",
                    units_format_memory(arena, replica_held_bytes(&figures->memory)));
    }
    return verdict;
}
