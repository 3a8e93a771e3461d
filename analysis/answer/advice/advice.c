#include <math.h>

#include "analysis/answer/advice/advisor.h"
#include "analysis/run/bottleneck.h"
#include "sim/base/json.h"

/* In the units of search/trial.h, a million of which take about a tenth of a second. */
#define WORK_FOR_FITTING 1e6
/* For a job that loses its whole step. A large cluster's own answer takes longer, which leaves less time. */
#define MOST_OWN_WORK 2e6
#define SHARED_WORK 2e8
/* A plan that was searched for is searched for again under each remedy. */
#define SEARCHES 32
#define WORK_HELD_BACK 5e5 /* from the network's remedies, for the others */
#define WORK_FOR_NO_LOSS 2e5
#define MOST_SEARCHING_WORK 3e6

const char *const advice_level_names[] = {"none", "usual", "more", NULL};
const char *const change_names[] = {"plan", "software", "job", "hardware", NULL};

static double usual_work(const Result *result) {
    if (!result->memory.fits) {
        return result->choice.work > 0 ? WORK_FOR_FITTING + MOST_SEARCHING_WORK : WORK_FOR_FITTING;
    }
    if (bottleneck_account(result) == ACCOUNT_COMPUTE) {
        return result->choice.work > 0 ? WORK_FOR_NO_LOSS : 0;
    }
    double lost_share = 1 - result->breakdown.seconds[ACCOUNT_COMPUTE] / result->step_time_s;
    double own_work = fmin(MOST_OWN_WORK, SHARED_WORK / result->gpus);
    return lost_share * own_work + fmin(SEARCHES * result->choice.work, MOST_SEARCHING_WORK);
}

static bool goes_before(const Remedy *a, const Remedy *b) {
    return a->changes != b->changes ? a->changes < b->changes : a->samples_per_s > b->samples_per_s;
}

/* Stable, and safe with figures that are unknown. */
static void sort_remedies(Advice *advice) {
    for (int i = 1; i < advice->remedies.count; i++) {
        Remedy *remedies = advice->remedies.items, moved = remedies[i];
        int at = i;
        for (; at > 0 && goes_before(&moved, &remedies[at - 1]); at--) {
            remedies[at] = remedies[at - 1];
        }
        remedies[at] = moved;
    }
}

/* Remedies run without jitter, and must not be credited with its absence. */
static bool find_baseline(Advisor *advisor) {
    Remedy unchanged = {0};
    if (advisor->asked->simulation.jitter > 0) {
        advisor->samples_per_s = remedy_attempt(advisor, &unchanged) ? unchanged.samples_per_s : NAN;
    }
    return isfinite(advisor->samples_per_s);
}

void result_add_advice(Arena *arena, AdviceRequest request, int threads, const Scenario *asked,
                       Result *result) {
    /* A kind without bounds explores its own remedies for its speed. */
    if (request.level == ADVICE_NONE || !job_trains(&asked->job) ||
        (!asked->job.kind->has_bounds && result->memory.fits)) {
        return;
    }
    Advice *advice = ARENA_NEW(arena, Advice, 1);
    *advice = (Advice){.complete = true,
                       .gain_over_one_node = NAN,
                       .enough_network_bytes_per_s = NAN,
                       .largest_parameters = NAN,
                       .largest_seq_len = NAN};
    bool thorough = request.level == ADVICE_MORE;
    Advisor advisor = {.arena = arena,
                       .document = request.document,
                       .asked = &asked->job,
                       .planned = &result->scenario.job,
                       .result = result,
                       .thorough = thorough,
                       .threads = threads,
                       .work_left = thorough ? INFINITY : usual_work(result),
                       .samples_per_s = result->samples_per_s,
                       .advice = advice};
    if (!result->memory.fits) {
        advisor.samples_per_s = NAN;
        advise_largest(&advisor);
        advise_fitting(&advisor);
    } else if (find_baseline(&advisor)) {
        double held_back =
            result->traffic.crosses_nodes && !thorough ? fmin(advisor.work_left / 2, WORK_HELD_BACK) : 0;
        advisor.work_left -= held_back;
        advise_network(&advisor);
        advisor.work_left += held_back;
        advise_faster(&advisor);
    }
    if (advisor.failure.kind != ERROR_NONE) {
        notes_add(arena, &result->scenario.notes, NOTE_WARNING, "",
                  "The advice is incomplete, because rigsim failed on a trial: %s.", advisor.failure.message);
    }
    sort_remedies(advice);
    result->advice = advice;
}

json_t *advice_json(const Advice *advice) {
    if (!advice) {
        return json_null();
    }
    json_t *remedies = json_array();
    for (int i = 0; i < advice->remedies.count; i++) {
        const Remedy *remedy = &advice->remedies.items[i];
        json_array_append_new(
            remedies, json_pack("{ss ss so ss so so so so so so}", "label", remedy->label, "changes",
                                change_names[remedy->changes], "settings", sentences_json(&remedy->settings),
                                "plan", remedy->plan, "step_time_s", number_json(remedy->step_time_s),
                                "samples_per_s", number_json(remedy->samples_per_s), "tokens_per_s",
                                number_json(remedy->tokens_per_s), "speedup", number_json(remedy->speedup),
                                "memory_total_bytes", count_json(remedy->memory.total_bytes),
                                "memory_least_bytes", count_json(remedy->least_memory_bytes)));
    }
    return json_pack("{so sb so so so so}", "remedies", remedies, "complete", advice->complete,
                     "gain_over_one_node", number_json(advice->gain_over_one_node),
                     "enough_network_bytes_per_s", number_json(advice->enough_network_bytes_per_s),
                     "largest_parameters", count_json(advice->largest_parameters), "largest_seq_len",
                     count_json(advice->largest_seq_len));
}
