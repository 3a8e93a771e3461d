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
        size_t stem = strcspn(refused->key, "*");
        if (refused->key[stem] ? strncmp(refused->key, key, stem) == 0 : strcmp(refused->key, key) == 0) {
            return refused->reason;
        }
    }
    return NULL;
}

const Node *kind_accepted(Arena *arena, const JobKind *kind, const char *section, const Node *written) {
    if (!written || kind_refusal(kind, section)) {
        return NULL;
    }
    const Node *kept = written;
    for (int i = 0; kind->refused && written->kind == NODE_MAP && i < written->children.count; i++) {
        const char *key = written->children.items[i]->key;
        kept = kind_refusal(kind, keys_path(arena, section, key)) ? tree_set(arena, kept, key, NULL) : kept;
    }
    return kept;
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
