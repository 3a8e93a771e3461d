#include "models/spec/workloads/hugging_face.h"

#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "models/spec/hugging_face/family.h"
#include "models/spec/workloads/transformer_spec.h"
#include "sim/base/text.h"
#include "sim/document/foreign_text.h"

static const char config_name[] = "config.json";

static const Node *scalar_or_null(const Node *node) {
    return node && node->kind == NODE_SCALAR ? node : NULL;
}

/* The text model of a multimodal config, with what it inherits from around it. */
static const Node *text_model(Arena *arena, const Node *root) {
    static const char *const places[] = {"text_config", "language_config", "llm_config",
                                         "thinker_config.text_config"};
    static const char *const inherited[] = {"model_type", "tie_word_embeddings", "quantization_config",
                                            "id2label"};
    for (int i = 0; i < COUNT_OF(places); i++) {
        const Node *inner = tree_find(root, places[i]);
        if (!inner || inner->kind != NODE_MAP) {
            continue;
        }
        for (int j = 0; j < COUNT_OF(inherited); j++) {
            if (!tree_stated(inner, inherited[j])) {
                inner = tree_set(arena, inner, inherited[j], tree_get(root, inherited[j]));
            }
        }
        return inner;
    }
    return root;
}

static const char *task_of(const char *class_name) {
    static const char *const endings[] = {"LMHeadModel", "EncoderModel", "RewardModel", "Model"};
    const char *after = NULL;
    for (const char *word = strstr(class_name, "For"); word; word = strstr(word + 1, "For")) {
        after = word[3] >= 'A' && word[3] <= 'Z' ? word + 3 : after;
    }
    for (int i = 0; i < COUNT_OF(endings) && !after; i++) {
        const char *ending = strstr(class_name, endings[i]);
        after = ending && strcmp(ending, endings[i]) == 0 ? ending : NULL;
    }
    return after ? after : "";
}

/* The file's name without .json, or its folder's when it is a config.json. */
static const char *label(Arena *arena, const char *file, const char *otherwise) {
    const char *slash = strrchr(file, '/');
    const char *start = slash ? slash + 1 : file;
    size_t length = strlen(start);
    if (strcmp(start, config_name) == 0) {
        const char *end = start;
        while (end > file && end[-1] == '/') {
            end--;
        }
        for (start = end; start > file && start[-1] != '/';) {
            start--;
        }
        length = (size_t)(end - start);
    } else if (length > 5 && strcasecmp(start + length - 5, ".json") == 0) {
        length -= 5;
    }
    char *name = length && start[0] != '.' ? arena_format(arena, "%.*s", (int)length, start)
                                           : arena_format(arena, "%.80s", otherwise);
    text_make_printable(name);
    return name;
}

static bool translate(Arena *arena, const char *file, const char *text, bool pooled, const Node **mapping,
                      Notes *notes, Error *error) {
    Config config = {0};
    if (!foreign_parse_json(arena, file, text, &config.root, error)) {
        return false;
    }
    const Node *classes = tree_get(config.root, "architectures"), *shape = NULL;
    config.text_model = text_model(arena, config.root);
    config.type = scalar_or_null(tree_get(config.text_model, "model_type"));
    config.class = scalar_or_null(classes && classes->children.count ? classes->children.items[0] : classes);
    if (!config.type && !config.class) {
        return tree_error(error, config.root, "model_type",
                          "missing, so this is not a model's config.json; use the file beside the weights");
    }
    config.task = pooled ? "SentenceEmbedding" : config.class ? task_of(config.class->text) : "";
    /* Classes such as InternVLChatModel wrap a text model that has its output layer. */
    if (config.text_model != config.root && strcmp(config.task, "Model") == 0) {
        config.task = "";
    }
    if (!family_translate(arena, &config, &transformer_keys, &shape, notes, error)) {
        return false;
    }
    Node *start = tree_new(arena, NODE_MAP);
    start->file = file;
    start->line = 1;
    tree_add(arena, start, "type", tree_scalar(arena, "transformer", false));
    tree_add(
        arena, start, "name",
        tree_scalar(arena, label(arena, file, config.type ? config.type->text : config.class->text), true));
    *mapping = tree_merge(arena, start, shape);
    return true;
}

bool hugging_face_load(Arena *arena, const char *path, const Node **mapping, Notes *notes, Error *error) {
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
        path = arena_format(arena, "%s%s%s", path, path[strlen(path) - 1] == '/' ? "" : "/", config_name);
    }
    /* Sentence Transformers keeps this beside a model that it uses for embeddings, whatever its class. */
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path, *text = NULL;
    bool pooled = strcmp(name, config_name) == 0 &&
                  access(arena_format(arena, "%.*s1_Pooling", (int)(name - path), path), F_OK) == 0;
    return foreign_load(arena, path, &text, error) &&
           translate(arena, path, text, pooled, mapping, notes, error);
}
