#include "scenarios/import/import.h"

#include <string.h>

#include "scenarios/import/formats.h"
#include "scenarios/import/frameworks/argument_table.h"
#include "scenarios/import/frameworks/inputs.h"
#include "scenarios/reader/imported/questions.h"
#include "scenarios/reader/scenario.h"
#include "sim/document/foreign_text.h"

const char *const import_kind_names[] = {"axolotl",  "llama-factory", "torchtune",  "trl",
                                         "trainer",  "swift",         "accelerate", "deepspeed",
                                         "megatron", "topo",          NULL};

/* Whether the first line that says anything is "key:" or "key: value". */
static bool is_yaml(const char *text) {
    text = foreign_skip_comments(text);
    size_t key = strcspn(text, " \t\n=:");
    return strncmp(text, "---\n", 4) == 0 ||
           (key && text[key + strspn(text + key, " ")] == ':' && text[0] != '[');
}

static bool read_document(Inputs *inputs, ImportInput input, bool *recognised) {
    const Node *root = input.tree;
    bool is_json = !root && *foreign_skip_comments(input.text) == '{';
    if (!root && !(is_json ? foreign_parse_json(inputs->arena, input.file, input.text, &root, inputs->error)
                           : tree_parse(inputs->arena, input.file, input.text, strlen(input.text), &root,
                                        inputs->error))) {
        return false;
    }
    if (is_json && !tree_get(root, "base_model") && !tree_get(root, "output_dir") &&
        (tree_get(root, "model_type") || tree_get(root, "architectures"))) {
        return error_input(inputs->error,
                           "%s: a Hugging Face config needs no import; give its path to --model or 'model:'",
                           input.file);
    }
    return root->kind != NODE_MAP || inputs_read_tree(inputs, input.kind, root, recognised);
}

static bool read_input(Inputs *inputs, ImportInput input, bool *recognised) {
    const char *text = input.text;
    if (input.tree) {
        return read_document(inputs, input, recognised);
    }
    if (!text[strspn(text, " \t\n")]) {
        return error_input(inputs->error, "%s: it is empty", input.file);
    }
    if (strstr(text, "hidden_size ..")) {
        Settings arguments = argument_table_read(inputs->arena, input.file, text);
        return inputs_read_settings(inputs, "megatron-log", input.file, arguments, recognised);
    }
    bool is_document = *foreign_skip_comments(text) == '{' || is_yaml(text);
    bool is_matrix =
        strstr(text, "GPU0") && strstr(text, " X ") && !strstr(text, "-size") && !strstr(text, "_size");
    if (input.kind ? strcmp(input.kind, "topo") == 0
                   : is_matrix || (!is_document && strstr(text, "GPU0") && !strstr(text, "--"))) {
        *recognised = true;
        strings_add(inputs->arena, &inputs->import->sources, "nvidia-smi topo -m (%s)", input.file);
        return topo_import(inputs->arena, input.file, text, inputs->import, inputs->error);
    }
    return is_document ? read_document(inputs, input, recognised)
                       : inputs_read_script(inputs, input.kind, input.file, text, recognised);
}

bool import_read(Arena *arena, ImportInputs list, Strings variables, Import *import, bool *recognised,
                 Error *error) {
    Inputs inputs = {arena, import, variables, .error = error};
    import->document = tree_new(arena, NODE_MAP);
    for (int i = 0; i < list.count; i++) {
        bool is_known = false;
        if (!read_input(&inputs, list.items[i], &is_known)) {
            return false;
        }
        if (recognised && i == 0) {
            *recognised = is_known;
        }
        if (!is_known) {
            return (recognised && i == 0) ||
                   error_input(
                       error,
                       "%s: found no training job in it; expected a fine-tuning recipe, a command "
                       "that starts training, a DeepSpeed or accelerate config, Megatron-LM's log or the "
                       "output of nvidia-smi topo -m",
                       list.items[i].file);
        }
    }
    return inputs_close(&inputs);
}

/* Drops the questions about `answered`, which may be NULL, and those that the document settles. */
static void drop_settled(Import *import, const char *answered) {
    int kept = 0;
    for (int i = 0; i < import->questions.count; i++) {
        Question question = import->questions.items[i];
        const Node *value = tree_find(import->document, question.key);
        bool is_open = question.is_assumed
                           ? value && value->text && strcmp(value->text, question.example) == 0
                           : !imported_is_settled(import->document, question.key);
        if (is_open && !(answered && strcmp(answered, question.key) == 0)) {
            import->questions.items[kept++] = question;
        }
    }
    import->questions.count = kept;
}

bool import_override(Arena *arena, Import *import, const char *key, const Node *value, Error *error) {
    bool replaces_cluster = strcmp(key, "cluster") == 0 && !import->describes_node;
    bool keeps_head =
        strcmp(key, "model") == 0 && tree_find(import->document, "model.head") && value->kind == NODE_SCALAR;
    import->names_model = import->names_model && !import_matches(key, "model model.base");
    drop_settled(import, key);
    if (keeps_head) {
        key = "model.base";
    } else if ((replaces_cluster || strcmp(key, "model") == 0) && tree_get(import->document, key)) {
        strings_add(arena, &import->remarks, "The %s that was given replaces the imported one.", key);
        import->document = tree_set(arena, import->document, key, NULL);
    }
    /* A GPU's name alone would mean one GPU, which contradicts the matrix. */
    const Node *cluster = NULL;
    if (strcmp(key, "cluster") == 0 && import->describes_node && value->kind == NODE_SCALAR) {
        if (!cluster_expand(arena, value, key, &cluster, error)) {
            return false;
        }
        const Node *gpus = tree_get(cluster, "gpus");
        value = gpus && strcmp(gpus->text, "1") == 0 ? tree_set(arena, cluster, "gpus", NULL) : value;
    }
    return scenario_set(arena, &import->document, key, value, error);
}

static bool is_open(const Import *import, const char *patterns) {
    for (int i = 0; i < import->questions.count; i++) {
        if (import_matches(import->questions.items[i].key, patterns)) {
            return true;
        }
    }
    return false;
}

/* A recipe's model may be a path on another machine, or one that rigsim does not know. */
static bool check_model_name(Arena *arena, Import *import, Error *error) {
    const char *key = tree_find(import->document, "model.base") ? "model.base" : "model";
    const Node *name = tree_find(import->document, key);
    Model model;
    Notes unused = {0};
    if (!import->names_model || !name || !name->text || model_read(arena, name, &model, &unused, error)) {
        return true;
    }
    if (!error_is_users(error)) {
        return false;
    }
    const char *reason =
        error->kind == ERROR_UNKNOWN_NAME
            ? arena_format(arena, "rigsim does not know %.200s, and needs its config.json", name->text)
            : arena_format(arena, "%s", error->message);
    *error = (Error){0};
    import_put_node(arena, import, key, NULL);
    import_ask(arena, import, "model", "path/to/config.json", reason);
    return true;
}

static void ask_for_the_rest(Arena *arena, Import *import) {
    const Node *cluster = tree_get(import->document, "cluster");
    import_ask(arena, import, "model", "llama-3.1-8b", "the input does not name one");
    if (!cluster) {
        import_ask(arena, import, "cluster", "8xa100", "the input does not name one");
        return;
    }
    import_ask(arena, import, "cluster.gpu", "h100", "the input does not name the GPU");
    if (!tree_get(cluster, "nodes") && !tree_get(cluster, "gpus_per_node") &&
        !is_open(import, "cluster.nodes cluster.gpus*")) {
        import_ask(arena, import, "cluster.gpus", "8", "the input does not say how many GPUs");
    }
}

/* `gpus` stays 0 while they are not known. */
static bool count_gpus(Arena *arena, const Import *import, int *gpus, Error *error) {
    const Node *node = tree_get(import->document, "cluster");
    Cluster cluster = {0};
    Notes unused = {0};
    if (!node || is_open(import, "cluster cluster.nodes cluster.gpus*")) {
        return true;
    }
    if (is_open(import, "cluster.gpu")) {
        double product = (double)import_count(import, "cluster.nodes", 1) *
                         import_count(import, "cluster.gpus_per_node", 1);
        *gpus = import_count(import, "cluster.gpus", product < INT32_MAX ? (int)product : 0);
        return true;
    }
    if (!cluster_read(arena, node, "cluster", &cluster, &unused, &unused, error)) {
        return false;
    }
    *gpus = cluster_gpus(&cluster);
    return true;
}

/* `ranks` are the data-parallel ones, and 0 while they are not known. */
static void derive_from_ranks(Arena *arena, Import *import, long long ranks) {
    static const char reason[] = "it follows from the GPUs, so give the cluster to rigsim import";
    long long least = import->pending.least_batch, responses = import->pending.responses_per_gpu * ranks;
    long long pass = ranks * import_count(import, "training.micro_batch", 1);
    long long samples = import_count(import, "rl.samples_per_prompt", 1);
    if (least && !imported_is_settled(import->document, "training.accumulation")) {
        if (ranks) {
            import_put_count(arena, import, "training.accumulation", (least + pass - 1) / pass);
        }
        import_ask(arena, import, "training.accumulation", "16", reason);
    }
    if (import->pending.state_copies && !imported_is_settled(import->document, "parallel.shard_group")) {
        long long replicas = ranks * import_count(import, "parallel.context", 1);
        if (replicas >= import->pending.state_copies) {
            import_put_count(arena, import, "parallel.shard_group", replicas / import->pending.state_copies);
        }
        import_ask(arena, import, "parallel.shard_group", "8", reason);
    }
    if (import->pending.responses_per_gpu && !imported_is_settled(import->document, "rl.prompts")) {
        if (ranks) {
            import_put_count(arena, import, "rl.prompts", (responses + samples - 1) / samples);
        }
        import_ask(arena, import, "rl.prompts", "64", reason);
    }
}

static bool derive_micro_batch(Arena *arena, Import *import, int ranks, Error *error) {
    int global = import_count(import, "training.global_batch", 0);
    if (!import->pending.accumulation || !global) {
        return true;
    }
    int micro = import_count(import, "training.micro_batch", 0);
    if (!ranks) {
        import_ask(
            arena, import, "training.micro_batch", "1",
            arena_format(arena,
                         "it is %d / (%d accumulation steps x the data-parallel GPUs), which import works "
                         "out once it has the cluster",
                         global, import->pending.accumulation));
        return true;
    }
    long long passes = (long long)ranks * import->pending.accumulation;
    if (micro && micro * (double)passes != global) {
        strings_add(arena, &import->remarks,
                    "A batch of %d is not %d a pass x %d accumulation steps x %d GPUs. The "
                    "accumulation steps follow from the others here; DeepSpeed would refuse it.",
                    global, micro, import->pending.accumulation, ranks);
    } else if (global % passes) {
        return tree_error(error, NULL, "train_batch_size",
                          "%d does not divide by %d accumulation steps x %d data-parallel "
                          "GPUs; use a multiple of %lld",
                          global, import->pending.accumulation, ranks, passes);
    } else {
        import_put_count(arena, import, "training.micro_batch", global / passes);
    }
    return true;
}

static const Node *in_usual_order(Arena *arena, const Node *document) {
    static const char *const sections[] = {"name", "model", "cluster", "training", "parallel", "software"};
    Node *ordered = tree_new(arena, NODE_MAP);
    for (int i = 0; i < COUNT_OF(sections); i++) {
        if (tree_get(document, sections[i])) {
            tree_add(arena, ordered, sections[i], tree_get(document, sections[i]));
        }
    }
    return tree_merge(arena, ordered, document);
}

bool import_finish(Arena *arena, Import *import, Error *error) {
    int gpus = 0;
    if (!check_model_name(arena, import, error)) {
        return false;
    }
    ask_for_the_rest(arena, import);
    drop_settled(import, NULL);
    if (!count_gpus(arena, import, &gpus, error)) {
        return false;
    }
    int ranks = is_open(import, "parallel.tensor parallel.pipeline parallel.context")
                    ? 0
                    : gpus / import_count(import, "parallel.tensor", 1) /
                          import_count(import, "parallel.pipeline", 1) /
                          import_count(import, "parallel.context", 1);
    derive_from_ranks(arena, import, ranks);
    if (!derive_micro_batch(arena, import, ranks, error)) {
        return false;
    }
    drop_settled(import, NULL);
    import->document = tree_set(arena, in_usual_order(arena, import->document), imported_key.name,
                                import_caveats(arena, import));
    return true;
}

bool import_check(Arena *arena, const Import *import, Error *error) {
    Scenarios scenarios = {0};
    Model model;
    Notes unused = {0};
    if (!is_open(import, "model* cluster* parallel.* rl.* $*")) {
        return scenario_read(arena, tree_set(arena, import->document, imported_key.name, NULL), &scenarios,
                             error);
    }
    return is_open(import, "model*") ||
           model_read(arena, tree_get(import->document, "model"), &model, &unused, error);
}
