#include "scenarios/import/import.h"

#include <string.h>

#include "scenarios/import/formats.h"
#include "scenarios/reader/scenario.h"
#include "sim/document/foreign_text.h"

const char *const import_kind_names[] = {"deepspeed", "megatron", "topo", NULL};

static bool detect(const char *file, const char *text, ImportKind *kind, Error *error) {
    if (!text[strspn(text, " \t\n")]) {
        return error_input(error, "%s: it is empty", file);
    }
    if (*foreign_skip_comments(text) == '{') {
        *kind = IMPORT_DEEPSPEED;
    } else if (strstr(text, "GPU0") && !strstr(text, "-size") && !strstr(text, "--num-layers")) {
        *kind = IMPORT_TOPO;
    } else if (strstr(text, "--")) {
        *kind = IMPORT_MEGATRON;
    } else {
        return error_input(error,
                           "%s: expected a DeepSpeed JSON config, a Megatron-LM command line or the output "
                           "of nvidia-smi topo -m",
                           file);
    }
    return true;
}

bool import_read(Arena *arena, ImportKind kind, const char *file, const char *text, Import *import,
                 Error *error) {
    static const struct {
        const char *label;
        bool (*read)(Arena *arena, const char *file, const char *text, Import *import, Error *error);
    } formats[] = {{"a DeepSpeed config", deepspeed_import},
                   {"a Megatron-LM command", megatron_import},
                   {"nvidia-smi topo -m", topo_import}};
    if (kind == IMPORT_DETECT && !detect(file, text, &kind, error)) {
        return false;
    }
    import->document = import->document ? import->document : tree_new(arena, NODE_MAP);
    strings_add(arena, &import->sources, "%s (%s)", formats[kind].label, file);
    return formats[kind].read(arena, file, text, import, error);
}

bool import_override(Arena *arena, Import *import, const char *key, const Node *value, Error *error) {
    bool replaces_cluster = strcmp(key, "cluster") == 0 && !import->describes_node;
    if ((replaces_cluster || strcmp(key, "model") == 0) && tree_get(import->document, key)) {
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

static bool is_settled(const Node *document, const char *key) {
    const Node *model = tree_get(document, "model");
    const Node *cluster = tree_get(document, "cluster");
    if (import_matches(key, "model.*") && model && (model->kind == NODE_SCALAR || tree_get(model, "base"))) {
        return true;
    }
    if (import_matches(key, "cluster.*") && cluster &&
        (cluster->kind == NODE_SCALAR || tree_get(cluster, "system") || tree_get(cluster, "gpus"))) {
        return true;
    }
    return tree_find(document, key) ||
           (strcmp(key, "training.global_batch") == 0 && tree_find(document, "training.accumulation"));
}

static void drop_settled(Import *import) {
    int kept = 0;
    for (int i = 0; i < import->questions.count; i++) {
        if (!is_settled(import->document, import->questions.items[i].key)) {
            import->questions.items[kept++] = import->questions.items[i];
        }
    }
    import->questions.count = kept;
}

static bool is_open(const Import *import, const char *patterns) {
    for (int i = 0; i < import->questions.count; i++) {
        if (import_matches(import->questions.items[i].key, patterns)) {
            return true;
        }
    }
    return false;
}

static void ask_for_the_rest(Arena *arena, Import *import) {
    if (!tree_get(import->document, "model")) {
        import_ask(arena, import, "model", "llama-3.1-8b", "the input does not name one");
    }
    if (tree_get(import->document, "cluster")) {
        import_ask(arena, import, "cluster.gpu", "h100", "the input does not name the GPU");
    } else if (!tree_get(import->document, "clusters")) {
        import_ask(arena, import, "cluster", "8xa100", "the input does not name one");
    }
}

/* `gpus` is 0 while the cluster is not known. */
static bool derive_micro_batch(Arena *arena, Import *import, int gpus, Error *error) {
    int global = import_count(import, "training.global_batch", 0);
    if (!import->accumulation || !global) {
        return true;
    }
    int micro = import_count(import, "training.micro_batch", 0);
    if (!gpus || is_open(import, "parallel.tensor parallel.pipeline parallel.context")) {
        import_ask(
            arena, import, "training.micro_batch", "1",
            arena_format(arena,
                         "it is %d / (%d accumulation steps x the data-parallel GPUs), which import works "
                         "out once it has the cluster",
                         global, import->accumulation));
        return true;
    }
    int ranks = gpus / import_count(import, "parallel.tensor", 1) /
                import_count(import, "parallel.pipeline", 1) / import_count(import, "parallel.context", 1);
    long long passes = (long long)ranks * import->accumulation;
    if (!passes) {
        return true; /* the scenario reader explains degrees that exceed the GPUs */
    }
    if (micro && micro * (double)passes != global) {
        strings_add(arena, &import->remarks,
                    "A batch of %d is not %d a pass x %d accumulation steps x %d GPUs. The "
                    "accumulation steps follow from the others here; DeepSpeed would refuse it.",
                    global, micro, import->accumulation, ranks);
    } else if (global % passes) {
        return tree_error(error, NULL, "train_batch_size",
                          "%d does not divide by %d accumulation steps x %d data-parallel "
                          "GPUs; use a multiple of %lld",
                          global, import->accumulation, ranks, passes);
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
    ask_for_the_rest(arena, import);
    drop_settled(import);
    const Node *cluster_node = tree_get(import->document, "cluster");
    Cluster cluster = {0};
    Model model;
    Notes unused = {0};
    if (cluster_node && !is_open(import, "cluster*") &&
        !cluster_read(arena, cluster_node, "cluster", &cluster, &unused, &unused, error)) {
        return false;
    }
    if (!derive_micro_batch(arena, import, cluster_gpus(&cluster), error)) {
        return false;
    }
    drop_settled(import);
    import->document = in_usual_order(arena, import->document);
    if (!is_open(import, "model* cluster* parallel.*")) {
        Scenarios scenarios = {0};
        return scenario_read(arena, import->document, &scenarios, error);
    }
    return is_open(import, "model*") ||
           model_read(arena, tree_get(import->document, "model"), &model, &unused, error);
}
