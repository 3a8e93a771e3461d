/* The scenario document that a command line describes. */
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "cli/arguments/command.h"
#include "scenarios/import/import.h"
#include "scenarios/reader/imported/questions.h"
#include "scenarios/reader/scenario.h"
#include "sim/base/output_file.h"
#include "sim/document/foreign_text.h"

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

/* The GPUs that a command counted give way to a whole cluster; a model's head stays on a new model. */
static void make_way(Arena *arena, bool has_model, bool has_cluster, const Node **document) {
    const Node *cluster = tree_get(*document, "cluster");
    bool only_counts = has_cluster && cluster && cluster->kind == NODE_MAP;
    for (int i = 0; only_counts && i < cluster->children.count; i++) {
        only_counts = import_matches(cluster->children.items[i]->key, "gpu gpus nodes gpus_per_node");
    }
    if (only_counts) {
        *document = tree_set(arena, *document, "cluster", NULL);
    }
    if (has_model && tree_find(*document, "model.head")) {
        *document = tree_set(arena, *document, "model.base", NULL);
    }
}

static bool apply_flags(Arena *arena, const Arguments *arguments, const Strings *clusters, bool is_imported,
                        const Node **document, Error *error) {
    const char *typed_model = arguments_value(arguments, "--model");
    const Node *model = NULL;
    if (is_imported || tree_get(*document, imported_key.name)) {
        make_way(arena, typed_model != NULL, clusters->count > 0, document);
    }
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

/* Batches that follow from the GPUs are worked out for the first cluster. */
static bool finish_import(Arena *arena, const Arguments *arguments, const Strings *clusters, Import *import,
                          Error *error) {
    const char *named[][3] = {{"--model", "model", arguments_value(arguments, "--model")},
                              {"--cluster", "cluster", clusters->count ? clusters->items[0] : NULL}};
    for (int i = 0; i < COUNT_OF(named); i++) {
        const Node *value = NULL;
        if (named[i][2] && (!arguments_read_name(arena, named[i][0], named[i][2], &value, error) ||
                            !import_override(arena, import, named[i][1], value, error))) {
            return false;
        }
    }
    return import_finish(arena, import, error);
}

static bool is_scenario(const Node *document) {
    for (int i = 0; i < document->children.count; i++) {
        if (import_matches(document->children.items[i]->key,
                           "cluster clusters training parallel software imported workloads")) {
            return true;
        }
    }
    return false;
}

/* A scenario, or other programs' files. Whatever parses as a mapping is tried as a scenario first, since
 * standard input can be read only once. */
static bool load_files(Arena *arena, Strings paths, const Node **document, Import *import, Error *error) {
    const char *path = paths.items[0];
    ImportInputs inputs = {0};
    struct stat status;
    bool loaded = scenario_load(arena, path, document, error), recognised = false;
    bool is_file = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    Error first = *error;
    if (loaded ? is_scenario(*document) : !is_file || !error_is_users(error)) {
        paths.count = 0;
    }
    for (int i = 0; i < paths.count; i++) {
        ImportInput input = {.file = paths.items[i], .tree = i == 0 && !is_file ? *document : NULL};
        if (!input.tree && !foreign_load(arena, input.file, &input.text, error)) {
            *error = i ? *error : first;
            return false;
        }
        ARRAY_PUSH(arena, &inputs, input);
    }
    bool read = import_read(arena, inputs, (Strings){0}, import, &recognised, error);
    if (recognised || import->sources.count ||
        (!loaded && import_matches(path, "*.sh *.slurm *.sbatch") && !read)) {
        return read;
    }
    *import = (Import){0};
    *error = first;
    return loaded;
}

bool arguments_document(Arena *arena, const Arguments *arguments, const Node **document, Error *error) {
    bool takes_clusters = arguments->command->accepts & ACCEPTS_CLUSTERS;
    Strings paths = {0}, clusters = arguments_values(arena, arguments, "--cluster");
    for (int i = 0; i < arguments->operands.count; i++) {
        const char *word = arguments->operands.items[i];
        Strings *list = takes_clusters && !names_a_file(word) ? &clusters : &paths;
        ARRAY_PUSH(arena, list, word);
    }
    bool may_choose = takes_clusters && arguments_value(arguments, "--model"); /* from the catalogue */
    if (!paths.count && clusters.count == 0 && !arguments_value(arguments, "--set") && !may_choose) {
        return error_input(error, "give a scenario file, or the job in flags, as in '%s'",
                           arguments->command->examples[0]);
    }
    Import import = {0};
    *document = tree_new(arena, NODE_MAP);
    if (paths.count && !load_files(arena, paths, document, &import, error)) {
        return false;
    }
    if (!import.document && paths.count > 1) {
        return takes_clusters
                   ? error_input(error,
                                 "'%.200s' is a second scenario; list the clusters under 'clusters' in one",
                                 paths.items[1])
                   : error_input(error, "'%.200s' is a second scenario; %s takes one", paths.items[1],
                                 arguments->name);
    }
    if (import.document && !finish_import(arena, arguments, &clusters, &import, error)) {
        return false;
    }
    *document = import.document ? import.document : *document;
    /* Flags may replace everything that a file gave, and it is an input all the same. */
    Strings loaded = import.document ? import.files : scenario_inputs(arena, *document);
    for (int i = 0; i < paths.count; i++) {
        if (strcmp(paths.items[i], "-") != 0) {
            ARRAY_PUSH(arena, &loaded, paths.items[i]);
        }
    }
    if (!apply_flags(arena, arguments, &clusters, import.document != NULL, document, error)) {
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
