#include "analysis/calibration/constants.h"

#include <math.h>
#include <string.h>

#include "sim/base/names.h"

#define LINKS (1U << EVIDENCE_COLLECTIVE)
#define STEPS (1U << EVIDENCE_STEP_TIME)
#define MEMORY (1U << EVIDENCE_MEMORY)

#define OTHER_FACTOR 2 /* for a constant that only a user names */
#define FARTHEST_MOVE 30

/* The factors are judgements of how far clusters and software releases differ. */
static const struct {
    const char *key;
    unsigned kinds;
    double factor;
} usual[] = {
    {"cluster.tuning.local_bandwidth", LINKS | STEPS, 1.4},
    {"cluster.tuning.local_latency", LINKS, 2},
    {"cluster.tuning.network_bandwidth", LINKS | STEPS, 1.6},
    {"cluster.tuning.network_latency", LINKS, 2},
    {"cluster.gpu.efficiency.sustained_clock", STEPS, 1.2},
    {"cluster.gpu.efficiency.memory", STEPS, 1.15},
    {"cluster.host.core_speed", STEPS, 1.5},
    {"software.tuning.eager.pointwise_traffic", STEPS, 1.4},
    {"software.tuning.compiled.pointwise_traffic", STEPS, 1.4},
    {"software.tuning.eager.launch_time", STEPS, 2},
    {"software.tuning.compiled.launch_time", STEPS, 2},
    {"software.tuning.step_time", STEPS, 3},
    {"software.tuning.eager.saved_activations", MEMORY, 1.2},
    {"software.tuning.compiled.saved_activations", MEMORY, 1.2},
    {"software.tuning.fragmentation", MEMORY, 2},
    {"software.tuning.runtime_memory", MEMORY, 1.6},
};

static const struct {
    const char *prefix;
    const KeyTable *keys;
    size_t offset; /* in a Job */
    unsigned kinds;
} sections[] = {
    {"cluster.tuning.", &link_tuning_keys, offsetof(Job, cluster.tuning), LINKS | STEPS},
    {"cluster.gpu.efficiency.", &efficiency_keys, offsetof(Job, cluster.gpu.efficiency), LINKS | STEPS},
    {"cluster.host.", &host_keys, offsetof(Job, cluster.host), STEPS},
    {"software.tuning.", &stack_tuning_keys, offsetof(Job, stack.tuning), STEPS | MEMORY},
};

static void add_names(Arena *arena, const char *prefix, const KeyTable *table, Strings *names) {
    for (const Key *key = table->keys; key < table->keys + table->count; key++) {
        if (key->type == KEY_NUMBER) {
            ARRAY_PUSH(arena, names, arena_format(arena, "%s%s", prefix, key->name));
        } else if (key->type == KEY_SECTION) {
            add_names(arena, arena_format(arena, "%s%s.", prefix, key->name), key->section, names);
        }
    }
}

/* The whole key, which may be given by its ending when that is one key's alone. */
static bool find_name(Arena *arena, const char *typed, const char **name, Error *error) {
    Strings names = {0}, endings = {0}, matches = {0};
    for (int i = 0; i < COUNT_OF(sections); i++) {
        add_names(arena, sections[i].prefix, sections[i].keys, &names);
    }
    for (int i = 0; i < names.count; i++) {
        ARRAY_PUSH(arena, &endings, strrchr(names.items[i], '.') + 1);
        for (const char *at = names.items[i]; at; at = strchr(at, '.') ? strchr(at, '.') + 1 : NULL) {
            if (strcmp(at, typed) == 0) {
                ARRAY_PUSH(arena, &matches, names.items[i]);
            }
        }
    }
    if (matches.count > 0) {
        *name = matches.items[0];
        return matches.count == 1 || error_input(error, "--fit %s: say which: %s", typed,
                                                 names_join(arena, matches.items, matches.count));
    }
    int nearest = names_nearest(typed, strchr(typed, '.') ? names.items : endings.items, names.count);
    return error_unknown(
        error, "--fit %.100s: %s", typed,
        nearest >= 0 ? arena_format(arena, "no such constant; did you mean '%s'?", names.items[nearest])
                     : "expected a number under cluster.tuning, cluster.gpu.efficiency, cluster.host "
                       "or software.tuning, which 'rigsim schema --keys' lists");
}

/* Describes the constant at `name`, a known key, and gives its offset in a Job. */
static size_t describe(const char *name, Constant *constant) {
    int s = 0;
    while (strncmp(name, sections[s].prefix, strlen(sections[s].prefix)) != 0) {
        s++;
    }
    size_t offset = 0;
    const Key *key = keys_find(sections[s].keys, name + strlen(sections[s].prefix), &offset);
    *constant = (Constant){name,
                           key->help,
                           key->unit,
                           sections[s].kinds,
                           OTHER_FACTOR,
                           .minimum = key->minimum,
                           .maximum = key->maximum};
    return sections[s].offset + offset;
}

/* Sets the start and the bounds, or says why there are none. */
static const char *find_start(Arena *arena, const Evidence *evidence, size_t offset, Constant *constant) {
    const Experiment *first = NULL;
    for (int kind = 0; kind < EVIDENCE_KIND_COUNT; kind++) {
        const EvidenceSet *set = &evidence->sets[kind];
        for (int i = 0; (constant->kinds >> kind & 1) && i < set->experiments.count; i++) {
            const Experiment *experiment = &set->experiments.items[i];
            double value = *(const double *)((const char *)&experiment->scenario->job + offset);
            if (first && value != constant->start) {
                return arena_format(arena, "%s and %s have different values of it", first->file,
                                    experiment->file);
            }
            first = first ? first : experiment;
            constant->start = constant->value = value;
        }
    }
    constant->minimum = fmax(constant->minimum, constant->start / FARTHEST_MOVE);
    constant->maximum = fmin(constant->maximum, constant->start * FARTHEST_MOVE);
    return !first                ? "it changes none of these measurements"
           : constant->start > 0 ? NULL
                                 : "it is 0, and is fitted by factors; give it a start with --set";
}

bool constants_list(Arena *arena, Evidence *evidence, const Strings *named, Constants *constants,
                    Error *error) {
    Strings names = {0};
    for (int i = 0; i < (named->count ? named->count : COUNT_OF(usual)); i++) {
        const char *name = named->count ? NULL : usual[i].key;
        if (!name && !find_name(arena, named->items[i], &name, error)) {
            return false;
        }
        strings_add(arena, &names, "%s", name);
    }
    for (int i = 0; i < names.count; i++) {
        Constant constant;
        size_t offset = describe(names.items[i], &constant);
        for (int u = 0; u < COUNT_OF(usual); u++) {
            if (strcmp(usual[u].key, constant.key) == 0) {
                constant.factor = usual[u].factor;
                constant.kinds = named->count ? constant.kinds : usual[u].kinds;
            }
        }
        const char *obstacle = find_start(arena, evidence, offset, &constant);
        if (!obstacle) {
            ARRAY_PUSH(arena, constants, constant);
        } else if (named->count) {
            return error_input(error, "cannot fit %s: %s", constant.key, obstacle);
        } else if (constant.start > 0) {
            notes_add(arena, &evidence->notes, NOTE_REMARK, constant.key, "%s was not considered: %s.",
                      constant.key, obstacle);
        }
    }
    return true;
}

const Node *constant_node(Arena *arena, const Constant *constant, double value) {
    return tree_scalar(arena, units_format_exact(arena, value, constant->unit), false);
}
