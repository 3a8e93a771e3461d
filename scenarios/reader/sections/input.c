#include "scenarios/reader/sections/section.h"

static bool resolve_input(Arena *arena, Scenario *scenario, Error *error) {
    Job *job = &scenario->job;
    const Dataset *dataset = &job->input.dataset;
    if (job->training.epochs > 0 && dataset->samples == 0) {
        return key_error(error, &job->training.origin, "epochs",
                         "needs the data set's size; add input: {dataset: {samples: N}}, or give "
                         "training.tokens");
    }
    if (job->input.dataset_node && job->input.loader.synthetic && job->training.epochs == 0) {
        notes_add(arena, &scenario->notes, NOTE_NO_EFFECT, "input.dataset",
                  "input.dataset has no effect without a loader or training.epochs.");
    }
    if (job->training.epochs > 0 && dataset->name && !GIVEN(dataset, samples)) {
        notes_add(arena, &scenario->assumptions, NOTE_ASSUMED, "input.dataset",
                  "An epoch is %s's %.0f images (input.dataset).", dataset->name, dataset->samples);
    }
    return true;
}

static const Node *write_input(Arena *arena, const Scenario *scenario) {
    return kind_refusal(scenario->job.kind, "input") ? NULL : input_write(arena, &scenario->job.input);
}

const Section input_section = {"input",
                               "The data set, and the loader that brings it to the GPUs.",
                               &input_keys,
                               offsetof(Scenario, job.input),
                               .per_entry = true,
                               .resolve = resolve_input,
                               .write = write_input};
