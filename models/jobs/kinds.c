#include "models/jobs/kinds.h"

extern const JobKind grpo_kind, rl_kind, serving_kind, training_kind;

const JobKind *const job_kinds[] = {&grpo_kind, &rl_kind, &serving_kind, &training_kind, NULL};

static bool states(const Node *map, const char *key) {
    const Node *node = tree_find(map, key);
    return node && node->kind != NODE_NULL;
}

const JobKind *job_kind_asked(const Node *document, const Node *entry) {
    const JobKind *const *kind = job_kinds;
    while (kind[1] && !states(document, (*kind)->selector) && !states(entry, (*kind)->selector)) {
        kind++;
    }
    return *kind;
}

const JobKind *job_kind_of_json(const json_t *result) {
    const JobKind *const *kind = job_kinds;
    while (kind[1] && !json_is_object(json_object_get(result, (*kind)->name))) {
        kind++;
    }
    return *kind;
}

const char *job_errors_key(const Job *job) {
    if (model_traits(&job->model).form == FORM_CAPTURED) {
        return "captured";
    }
    return workload_figures(job).tokens_per_sample > 0 ? job->kind->text_errors : job->kind->other_errors;
}

Strings job_errors_keys(Arena *arena) {
    Strings keys = {0};
    for (int i = COUNT_OF(job_kinds) - 2; i >= 0; i--) {
        strings_add(arena, &keys, "%s", job_kinds[i]->text_errors);
        strings_add(arena, &keys, "%s", job_kinds[i]->other_errors);
    }
    return keys;
}
