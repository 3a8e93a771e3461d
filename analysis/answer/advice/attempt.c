#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "analysis/answer/advice/advisor.h"
#include "analysis/run/trial.h"
#include "analysis/search/search.h"
#include "models/parallel/plan.h"
#include "models/spec/admits.h"

/* Reading a scenario, with the catalogues that it names. */
#define WORK_PER_READING 2e4
#define LONGEST_SETTING 128

void remedy_set(const Advisor *advisor, Remedy *remedy, const char *format, ...) {
    char *setting = ARENA_NEW(advisor->arena, char, LONGEST_SETTING);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(setting, LONGEST_SETTING, format, arguments);
    va_end(arguments);
    /* Remedies are made from copies of each other, which share the list until it moves. */
    remedy->settings.capacity = remedy->settings.count;
    strings_add(advisor->arena, &remedy->settings, "%s", setting);
}

void remedy_open_plan(const Advisor *advisor, Remedy *remedy) {
    const Job *asked = advisor->asked;
    if (!asked->parallel.search || GIVEN(&asked->parallel, search)) {
        remedy_set(advisor, remedy, "parallel=auto");
        if (GIVEN(&asked->parallel, headroom)) {
            remedy_set(advisor, remedy, "parallel.headroom=%g", asked->parallel.headroom);
        }
    }
    if (asked->training.micro_batch) {
        remedy_set(advisor, remedy, "training.micro_batch=null");
    }
    if (GIVEN(&asked->training, recompute)) {
        remedy_set(advisor, remedy, "training.recompute=null");
    }
}

bool advisor_spend(Advisor *advisor, double work) {
    if (work > advisor->work_left) {
        advisor->advice->complete = false;
        return false;
    }
    advisor->work_left -= work;
    return true;
}

bool advisor_try(Advisor *advisor, ArenaWork *trial, void *context) {
    Error error = {0};
    bool succeeded = arena_with_scratch(trial, context, &error);
    if (!succeeded && error.kind == ERROR_SYSTEM) {
        advisor->failure = error;
        advisor->work_left = -INFINITY;
        advisor->advice->complete = false;
    }
    return succeeded;
}

void advisor_keep(const Advisor *advisor, Remedy remedy) {
    for (int i = 0; remedy.changes == CHANGES_PLAN && i < advisor->advice->remedies.count; i++) {
        const Remedy *known = &advisor->advice->remedies.items[i];
        if (known->changes == CHANGES_PLAN && strcmp(known->plan, remedy.plan) == 0) {
            return;
        }
    }
    ARRAY_PUSH(advisor->arena, &advisor->advice->remedies, remedy);
}

static bool read_changed(Arena *arena, const Node *document, const Strings *settings, Scenario **scenario,
                         Error *error) {
    for (int i = 0; i < settings->count; i++) {
        const char *setting = settings->items[i], *text = strchr(setting, '=') + 1;
        const Node *value = NULL;
        if (!tree_parse(arena, "--set", text, strlen(text), &value, error) ||
            !scenario_set(arena, &document, arena_format(arena, "%.*s", (int)(text - 1 - setting), setting),
                          value, error)) {
            return false;
        }
    }
    Scenarios scenarios;
    if (!scenario_read(arena, document, &scenarios, error)) {
        return false;
    }
    *scenario = &scenarios.items[0];
    return (*scenario)->impossible.kind == ERROR_NONE;
}

/* A default batch, or one that `accumulation` gives, follows the GPUs and the plan. Only a remedy that says
 * it changes the job may move it. */
static bool read_remedy(Arena *arena, const Advisor *advisor, Remedy *remedy, Scenario **scenario,
                        Error *error) {
    if (!read_changed(arena, advisor->document, &remedy->settings, scenario, error)) {
        return false;
    }
    Job *job = &(*scenario)->job;
    int batch = advisor->planned->training.global_batch;
    search_hold_batch(job);
    if (remedy->changes == CHANGES_JOB || job->kind->batch_key || job->training.global_batch == batch) {
        return true;
    }
    remedy_set(advisor, remedy, "training.global_batch=%d", batch);
    return read_changed(arena, advisor->document, &remedy->settings, scenario, error);
}

/* As a run does, it plans for a cluster without faults. The throughput is 0 unless it is known. */
static bool choose_plan(Arena *arena, Advisor *advisor, Remedy *remedy, Scenario **scenario,
                        double *samples_per_s, Error *error) {
    Job *healthy = arena_copy(arena, &(*scenario)->job, 1, sizeof *healthy);
    healthy->faults = (FaultsSpec){0};
    healthy->parallel.headroom = advisor->planned->parallel.headroom;
    double expected = search_expected_work(arena, healthy);
    SearchOptions options = {
        .threads = advisor->threads, .only_fitting = true, .least_memory_too = !advisor->result->memory.fits};
    Search search;
    if (!advisor_spend(advisor, expected) || !search_plans(arena, healthy, options, &search, error)) {
        return false;
    }
    advisor->work_left += expected - search.work;
    remedy->least_memory_bytes = search.least_memory_bytes;
    *scenario = search_scenario(arena, *scenario, &search, 0);
    *samples_per_s = faults_any(&(*scenario)->job.faults) ? 0 : search.samples_per_s;
    return true;
}

typedef struct {
    Advisor *advisor;
    Remedy *remedy;
} Attempt;

static bool attempt(Arena *scratch, void *context, Error *error) {
    Advisor *advisor = ((Attempt *)context)->advisor;
    Remedy *remedy = ((Attempt *)context)->remedy;
    Scenario *scenario = NULL;
    double samples_per_s = 0;
    Simulation simulation;
    if (!read_remedy(scratch, advisor, remedy, &scenario, error)) {
        return false;
    }
    remedy->least_memory_bytes = 0;
    remedy->searched = search_is_needed(&scenario->job);
    if ((remedy->searched && !choose_plan(scratch, advisor, remedy, &scenario, &samples_per_s, error)) ||
        !simulation_prepare(scratch, trial_job(scratch, &scenario->job), &simulation, error)) {
        return false;
    }
    advisor->work_left -= trial_preparing_work(&simulation);
    /* What the stack holds against the user's own choices stays theirs; a remedy must add nothing to it. */
    if (stack_judge_proposal(NULL, simulation.job).objections >
        stack_judge_proposal(NULL, advisor->planned).objections) {
        return false;
    }
    if (simulation.memory.fits && samples_per_s == 0 &&
        advisor_spend(advisor, trial_expected_work(&simulation))) {
        if (!simulation_finish(scratch, &simulation, error)) {
            return false;
        }
        advisor->work_left += trial_expected_work(&simulation) - trial_running_work(&simulation);
        samples_per_s = simulation.job->training.global_batch / simulation_step_s(&simulation);
    }
    const Job *job = simulation.job;
    int tokens = workload_figures(job).tokens_per_sample;
    remedy->label = remedy->label ? remedy->label : arena_format(advisor->arena, "%s", job->cluster.label);
    remedy->plan = arena_format(advisor->arena, "%s", plan_text(scratch, job));
    remedy->memory = simulation.memory;
    if (remedy->least_memory_bytes == 0) {
        remedy->least_memory_bytes = advisor->result->memory.fits ? NAN : simulation.memory.needed_bytes;
    }
    remedy->memory.device_label = arena_format(advisor->arena, "%s", simulation.memory.device_label);
    remedy->samples_per_s = samples_per_s > 0 ? samples_per_s : NAN;
    remedy->tokens_per_s = tokens ? remedy->samples_per_s * tokens : NAN;
    remedy->step_time_s = job->training.global_batch / remedy->samples_per_s;
    remedy->speedup = remedy->samples_per_s / advisor->samples_per_s;
    return true;
}

bool remedy_attempt(Advisor *advisor, Remedy *remedy) {
    return advisor_spend(advisor, WORK_PER_READING) &&
           advisor_try(advisor, attempt, &(Attempt){advisor, remedy});
}
