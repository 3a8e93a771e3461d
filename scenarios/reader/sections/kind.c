#include <string.h>

#include "scenarios/reader/sections/section.h"

static bool check_refused(Arena *arena, const Scenario *scenario, const Section *section, Error *error) {
    const Origin *origin = (const Origin *)((const char *)scenario + section->offset);
    for (int i = 0; origin->node && i < origin->node->children.count; i++) {
        const Node *child = origin->node->children.items[i];
        const char *whole = kind_refusal(scenario->job.kind, section->name);
        const char *own = kind_refusal(scenario->job.kind, keys_path(arena, section->name, child->key));
        if (whole) {
            return tree_error(error, origin->node, section->name, "%s", whole);
        }
        if (own && child->kind != NODE_NULL) {
            return key_error(error, origin, child->key, "%s", own);
        }
    }
    return true;
}

/* The kind of job has its say after the software is known, and before the sections that it may fill in. */
static bool resolve_kind(Arena *arena, Scenario *scenario, Error *error) {
    for (int i = 0; i < scenario_section_count; i++) {
        if (!check_refused(arena, scenario, scenario_sections[i], error)) {
            return false;
        }
    }
    return scenario->job.kind->resolve(arena, &scenario->job, scenario->model_node, &scenario->assumptions,
                                       &scenario->notes, error);
}

const char *kind_refusal(const JobKind *kind, const char *key) {
    for (const RefusedKey *refused = kind->refused; refused && refused->key; refused++) {
        if (strcmp(refused->key, key) == 0) {
            return refused->reason;
        }
    }
    return NULL;
}

static const Node *write_rl(Arena *arena, const Scenario *scenario) {
    return scenario->job.rl.origin.node ? rl_write(arena, &scenario->job.rl) : NULL;
}

const Section rl_section = {"rl",
                            "Reinforcement learning: the environments, and the loop of acting and learning.",
                            &rl_keys,
                            offsetof(Scenario, job.rl),
                            .per_entry = true,
                            .resolve = resolve_kind,
                            .write = write_rl};
