#include "scenarios/reader/sections/section.h"

static const Node *write_inference(Arena *arena, const Scenario *scenario) {
    return scenario->job.inference.engine ? inference_write(arena, &scenario->job.inference) : NULL;
}

const Section inference_section = {
    "inference",
    "Serving and embedding, or the generator of language-model RL: the engine and its requests.",
    &inference_keys,
    offsetof(Scenario, job.inference),
    .per_entry = true,
    .write = write_inference};
