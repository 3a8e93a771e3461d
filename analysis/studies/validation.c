#include "analysis/studies/validation.h"

#include <math.h>
#include <string.h>

#include "analysis/cost/projection.h"
#include "models/jobs/kinds.h"

#define PUBLISHED_FOLDER "scenarios/published/"

extern const EmbeddedFiles scenarios_files;

bool plan_is_guessed(const Job *job) {
    /* A kind with a batch of its own derives the micro-batch too. */
    return job->parallel.search || (!job->training.micro_batch && !job->kind->batch_key);
}

bool measured_run_read(Arena *arena, const char *file, const Node *document, Scenario **scenario,
                       Error *error) {
    Scenarios scenarios = {0};
    if (!scenario_read(arena, document, &scenarios, error)) {
        return false;
    }
    *scenario = &scenarios.items[0];
    if (scenarios.count > 1) {
        return tree_error(error, tree_get(document, "clusters"), "clusters",
                          "a measured run has one cluster; write a file for each");
    }
    if ((*scenario)->impossible.kind != ERROR_NONE) {
        *error = (*scenario)->impossible;
        return false;
    }
    return is_measured(*scenario) ||
           tree_error(error, &(Node){.file = file}, "measured",
                      "missing; add what the real run gave, such as 'measured: {step_time: 1.25 s}'");
}

bool published_runs_add(Arena *arena, Study *study, Error *error) {
    for (int i = 0; i < scenarios_files.count; i++) {
        const char *path = scenarios_files.items[i].path;
        if (strncmp(path, PUBLISHED_FOLDER, strlen(PUBLISHED_FOLDER)) != 0) {
            continue;
        }
        const Node *document = NULL;
        Scenario *scenario = NULL;
        if (!tree_load_embedded(arena, &scenarios_files, path, &document, error) ||
            !measured_run_read(arena, path, document, &scenario, error)) {
            return false;
        }
        study_add(arena, study, path, scenario);
    }
    return true;
}

const char *source_name(Arena *arena, const Scenario *scenario) {
    const char *source = scenario->measured.source ? scenario->measured.source : "not stated";
    return arena_format(arena, "%.*s", (int)strcspn(source, ","), source);
}

static bool belongs(Arena *arena, const Result *result, const char *workload, const char *source) {
    return (!workload || strcmp(result->projection->range.workload, workload) == 0) &&
           (!source || strcmp(source_name(arena, &result->scenario), source) == 0);
}

static RunGroup group_of(Arena *arena, const Study *runs, const char *workload, const char *source) {
    RunGroup group = {.workload = workload, .source = source};
    RelativeErrors time = {0}, memory = {0};
    for (int i = 0; i < runs->count; i++) {
        if (!belongs(arena, runs->items[i].result, workload, source)) {
            continue;
        }
        Agreement agreement = agreement_of(runs->items[i].result);
        group.runs++;
        group.in_range += agreement.in_range;
        if (!isnan(agreement.time_error)) {
            ARRAY_PUSH(arena, &time, agreement.time_error);
        }
        if (!isnan(agreement.memory_error)) {
            ARRAY_PUSH(arena, &memory, agreement.memory_error);
        }
    }
    group.time = error_spread(arena, &time);
    group.memory = error_spread(arena, &memory);
    return group;
}

Validation validation_of(Arena *arena, const Study *study) {
    Validation validation = {0};
    const Study *runs = &validation.runs;
    for (int i = 0; i < study->count; i++) {
        if (study->items[i].state == POINT_DONE) {
            ARRAY_PUSH(arena, &validation.runs, study->items[i]);
            validation.said_not_to_fit += !point_fits(&study->items[i]);
        }
    }
    validation.all = group_of(arena, runs, NULL, NULL);
    Strings workloads = job_errors_keys(arena);
    for (const char **workload = workloads.items; workload < workloads.items + workloads.count; workload++) {
        Strings sources = {0};
        for (int i = 0; i < runs->count; i++) {
            if (belongs(arena, runs->items[i].result, *workload, NULL)) {
                strings_add(arena, &sources, "%s", source_name(arena, &runs->items[i].result->scenario));
            }
        }
        if (sources.count > 0) {
            ARRAY_PUSH(arena, &validation.workloads, group_of(arena, runs, *workload, NULL));
        }
        for (int i = 0; i < sources.count; i++) {
            ARRAY_PUSH(arena, &validation.sources, group_of(arena, runs, *workload, sources.items[i]));
        }
    }
    return validation;
}
