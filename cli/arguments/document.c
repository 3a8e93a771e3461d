/* The scenario document that a command line describes. */
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "cli/arguments/command.h"
#include "scenarios/reader/scenario.h"
#include "sim/base/output_file.h"

static bool ends_with(const char *text, const char *ending) {
    size_t length = strlen(text);
    return length >= strlen(ending) && strcasecmp(text + length - strlen(ending), ending) == 0;
}

/* Tells a scenario from a cluster among the operands of `compare`. */
static bool names_a_file(const char *word) {
    struct stat status;
    return word[0] != '{' && (strcmp(word, "-") == 0 || strchr(word, '/') || ends_with(word, ".yaml") ||
                              ends_with(word, ".yml") || ends_with(word, ".json") ||
                              (stat(word, &status) == 0 && !S_ISDIR(status.st_mode)));
}

bool arguments_read_name(Arena *arena, const char *flag, const char *text, const Node **node, Error *error) {
    if (text[strspn(text, " ")] == '{') {
        return tree_parse(arena, flag, text, strlen(text), node, error);
    }
    Node *name = tree_scalar(arena, text, true);
    name->file = flag;
    *node = name;
    return true;
}

static bool set_clusters(Arena *arena, const Strings *typed, const Node **document, Error *error) {
    Node *list = tree_new(arena, NODE_LIST);
    list->file = "--cluster";
    const Node *cluster = NULL;
    for (int i = 0; i < typed->count; i++) {
        if (!arguments_read_name(arena, "--cluster", typed->items[i], &cluster, error)) {
            return false;
        }
        tree_add(arena, list, NULL, cluster);
    }
    if (typed->count > 1) {
        return scenario_set(arena, document, "clusters", list, error);
    }
    return !cluster || scenario_set(arena, document, "cluster", cluster, error);
}

bool arguments_read_setting(Arena *arena, const char *setting, const char **key, const Node **value,
                            Error *error) {
    size_t length = strcspn(setting, "=");
    const char *text = setting[length] ? setting + length + 1 : "";
    if (length == 0 || text[strspn(text, " ")] == '\0') {
        return error_input(error, "--set %.200s: expected KEY=VALUE, such as --set training.seq_len=8192",
                           setting);
    }
    *key = arena_format(arena, "%.*s", (int)length, setting);
    return tree_parse(arena, "--set", text, strlen(text), value, error);
}

bool arguments_check_outputs(const Arguments *arguments, const Strings *inputs, Error *error) {
    const char *outputs[] = {arguments->output, arguments->trace, arguments->report};
    for (int i = 0; i < COUNT_OF(outputs); i++) {
        if (!outputs[i]) {
            continue;
        }
        for (int j = 0; j < i; j++) {
            if (outputs[j] && output_same_file(outputs[i], outputs[j])) {
                return error_input(error, "two outputs would both be %s; give each a file of its own",
                                   outputs[i]);
            }
        }
        if (!output_check(outputs[i], inputs, error)) {
            return false;
        }
    }
    return true;
}

static bool apply_flags(Arena *arena, const Arguments *arguments, const Strings *clusters,
                        const Node **document, Error *error) {
    const char *typed_model = arguments_value(arguments, "--model");
    const Node *model = NULL;
    if (typed_model && (!arguments_read_name(arena, "--model", typed_model, &model, error) ||
                        !scenario_set(arena, document, "model", model, error))) {
        return false;
    }
    if (!set_clusters(arena, clusters, document, error)) {
        return false;
    }
    Strings settings = arguments_values(arena, arguments, "--set");
    for (int i = 0; i < settings.count; i++) {
        const char *key = NULL;
        const Node *value = NULL;
        if (!arguments_read_setting(arena, settings.items[i], &key, &value, error)) {
            return false;
        }
        /* Setting a key is like writing it in the file, where it would start a mapping. */
        bool starts_plan = strncmp(key, "parallel.", strlen("parallel.")) == 0 && value->kind != NODE_NULL &&
                           !tree_get(*document, "parallel");
        if ((starts_plan && !scenario_set(arena, document, "parallel", tree_new(arena, NODE_MAP), error)) ||
            !scenario_set(arena, document, key, value, error)) {
            return false;
        }
    }
    return true;
}

bool arguments_document(Arena *arena, const Arguments *arguments, const Node **document, Error *error) {
    bool takes_clusters = arguments->command->accepts & ACCEPTS_CLUSTERS;
    const char *path = NULL;
    Strings clusters = arguments_values(arena, arguments, "--cluster");
    for (int i = 0; i < arguments->operands.count; i++) {
        const char *word = arguments->operands.items[i];
        if (takes_clusters && !names_a_file(word)) {
            ARRAY_PUSH(arena, &clusters, word);
        } else if (!path) {
            path = word;
        } else if (takes_clusters) {
            return error_input(
                error, "'%.200s' is a second scenario; list the clusters under 'clusters' in one", word);
        }
    }
    bool may_choose = takes_clusters && arguments_value(arguments, "--model"); /* from the catalogue */
    if (!path && clusters.count == 0 && !arguments_value(arguments, "--set") && !may_choose) {
        return error_input(error, "give a scenario file, or the job in flags, as in '%s'",
                           arguments->command->examples[0]);
    }
    *document = tree_new(arena, NODE_MAP);
    if (path && !scenario_load(arena, path, document, error)) {
        return false;
    }
    /* Flags may replace everything that a file gave, and it is an input all the same. */
    Strings loaded = scenario_inputs(arena, *document);
    if (path && strcmp(path, "-") != 0) {
        ARRAY_PUSH(arena, &loaded, path);
    }
    if (!apply_flags(arena, arguments, &clusters, document, error)) {
        return false;
    }
    Strings inputs = scenario_inputs(arena, *document);
    for (int i = 0; i < loaded.count; i++) {
        ARRAY_PUSH(arena, &inputs, loaded.items[i]);
    }
    return arguments_check_outputs(arguments, &inputs, error);
}

bool arguments_scenario(Arena *arena, const Arguments *arguments, const Node **document, Scenario **scenario,
                        Error *error) {
    Scenarios scenarios = {0};
    if (!arguments_document(arena, arguments, document, error) ||
        !scenario_read(arena, *document, &scenarios, error)) {
        return false;
    }
    *scenario = &scenarios.items[0];
    return scenarios.count == 1 ||
           tree_error(error, tree_get(*document, "clusters"), "clusters",
                      "%s takes one cluster; use 'rigsim compare' for several", arguments->name);
}
