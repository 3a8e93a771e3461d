#include "models/spec/workloads/hugging_face.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "models/spec/workloads/hugging_face_families.h"
#include "sim/base/names.h"
#include "sim/base/text.h"
#include "sim/document/foreign_text.h"

static const char config_name[] = "config.json";

/* Endings of class names. From FIRST_TASK_HEAD on, they put another head on the same body. */
static const char *const heads[] = {"ForCausalLM",
                                    "LMHeadModel",
                                    "ForConditionalGeneration",
                                    "WithLMHeadModel",
                                    "ForMaskedLM",
                                    "ForPreTraining",
                                    "ForImageClassification",
                                    "Model",
                                    "ForSequenceClassification",
                                    "ForTokenClassification",
                                    "ForQuestionAnswering",
                                    "ForMultipleChoice"};
#define FIRST_TASK_HEAD 7

static bool refuse_architecture(Arena *arena, const Node *node, const char *key, Error *error) {
    const char *known = hugging_face_families[0].model_type;
    for (const HuggingFaceFamily *family = hugging_face_families + 1; family->model_type; family++) {
        known = arena_format(arena, "%s, %s", known, family->model_type);
    }
    return tree_error(error, node, key,
                      "the architecture '%.80s' is not supported. rigsim reads %s. To simulate another "
                      "transformer, write its shape as a mapping under 'model:'",
                      node->text, known);
}

static const char *head_of(const HuggingFaceFamily *family, const char *class_name) {
    size_t length = strlen(family->class_prefix);
    int head = strncasecmp(class_name, family->class_prefix, length) == 0
                   ? names_find(class_name + length, heads, COUNT_OF(heads))
                   : -1;
    return head < 0 ? NULL : heads[head];
}

static const Node *scalar_or_null(const Node *node) {
    return node && node->kind == NODE_SCALAR ? node : NULL;
}

/* The type and the class, where both are given, must name the same family. */
static bool identify(Translation *config, const HuggingFaceFamily **found, Error *error) {
    const Node *type = scalar_or_null(tree_get(config->written, "model_type"));
    const Node *classes = tree_get(config->written, "architectures");
    const Node *class =
        scalar_or_null(classes && classes->children.count ? classes->children.items[0] : classes);
    if (!type && !class) {
        return tree_error(error, config->written, "model_type",
                          "missing, so this is not a model's config.json; use the file beside the weights");
    }
    for (const HuggingFaceFamily *family = hugging_face_families; family->model_type; family++) {
        config->head = class ? head_of(family, class->text) : "";
        if (type ? names_equal(type->text, family->model_type) : config->head != NULL) {
            *found = family;
            return config->head || refuse_architecture(config->arena, class, "architectures", error);
        }
    }
    Node named = type ? *type : *class;
    if (type && class) {
        named.text = arena_format(config->arena, "%s (%s)", type->text, class->text);
    }
    refuse_architecture(config->arena, &named, type ? "model_type" : "architectures", error);
    return false;
}

/* The text model of a multimodal config, with what it inherits from around it. */
static const Node *text_model(Arena *arena, const Node *root, Notes *notes) {
    const Node *inner = tree_get(root, "text_config");
    if (!inner || inner->kind != NODE_MAP) {
        return root;
    }
    notes_add(arena, notes, NOTE_APPROXIMATED, "model",
              "Only the text model (text_config) is simulated, not the vision or audio parts.");
    const Node *type = scalar_or_null(tree_get(root, "model_type"));
    if (type && !tree_get(inner, "model_type")) {
        Node *inner_type = arena_copy(arena, type, 1, sizeof *type);
        inner_type->text = names_equal(type->text, "gemma3") ? "gemma3_text" : type->text;
        inner = tree_set(arena, inner, "model_type", inner_type);
    }
    const Node *tied = tree_get(root, "tie_word_embeddings");
    return tied && !tree_get(inner, "tie_word_embeddings")
               ? tree_set(arena, inner, "tie_word_embeddings", tied)
               : inner;
}

static bool is_in_use(const Node *node) {
    return node && (node->children.count || (node->kind == NODE_SCALAR && strtod(node->text, NULL) != 0));
}

static void note_left_out(const Translation *config, const Node *root) {
    static const char dropout[] =
        "The config asks for dropout; training.dropout decides whether it is simulated.";
    static const char capping[] = "The config's soft-capping of logits is not simulated.";
    static const char *const remarks[][2] = {
        {"quantization_config", "The config's quantization_config is not applied; training.precision and "
                                "training.finetune set the formats."},
        {"num_nextn_predict_layers", "The multi-token-prediction module is not simulated or counted."},
        {"pruned_heads", "The config's pruned_heads are simulated as present."},
        {"attn_logit_softcapping", capping},
        {"final_logit_softcapping", capping},
        {"attention_dropout", dropout},
        {"hidden_dropout", dropout},
        {"hidden_dropout_prob", dropout},
        {"resid_pdrop", dropout},
        {"dropout_rate", dropout},
    };
    for (int i = 0; i < COUNT_OF(remarks); i++) {
        if (is_in_use(tree_get(root, remarks[i][0])) || is_in_use(tree_get(config->written, remarks[i][0]))) {
            notes_add(config->arena, config->notes, NOTE_APPROXIMATED, "model", "%s", remarks[i][1]);
        }
    }
    if (names_find(config->head, heads, COUNT_OF(heads)) >= FIRST_TASK_HEAD &&
        tree_get(config->mapping, "vocab")) {
        notes_add(config->arena, config->notes, NOTE_APPROXIMATED, "model",
                  "The config's class has no language-model head; it is simulated as trained with one.");
    }
    if (config->defaulted.count) {
        const char *list = config->defaulted.items[0];
        for (int i = 1; i < config->defaulted.count; i++) {
            list = arena_format(config->arena, "%s, %s", list, config->defaulted.items[i]);
        }
        notes_add(config->arena, config->notes, NOTE_ASSUMED, "model",
                  "Not in the config, so the architecture's defaults apply: %s.", list);
    }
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
    char *name = arena_format(arena, "%.*s", (int)length, start);
    text_make_printable(name);
    return length && start[0] != '.' ? name : otherwise;
}

static bool parse_keys(Arena *arena, const char *keys, const Node **map, Error *error) {
    const char *text = arena_format(arena, "{%s}", keys);
    return tree_parse(arena, "the architecture's defaults", text, strlen(text), map, error);
}

bool hugging_face_parse(Arena *arena, const char *file, const char *text, const Node **mapping, Notes *notes,
                        Error *error) {
    const Node *root = NULL;
    if (!foreign_parse_json(arena, file, text, &root, error)) {
        return false;
    }
    Translation config = {
        .arena = arena, .written = text_model(arena, root, notes), .notes = notes, .error = error};
    const HuggingFaceFamily *family = NULL;
    const Node *block = NULL;
    if (!identify(&config, &family, error) || !parse_keys(arena, family->defaults, &config.defaults, error) ||
        !parse_keys(arena, family->block, &block, error)) {
        return false;
    }
    Node *start = tree_new(arena, NODE_MAP);
    start->file = file;
    start->line = 1;
    tree_add(arena, start, "type", tree_scalar(arena, "transformer", false));
    tree_add(arena, start, "name", tree_scalar(arena, label(arena, file, family->model_type), true));
    for (int i = 0; i < block->children.count; i++) {
        tree_add(arena, start, block->children.items[i]->key, block->children.items[i]);
    }
    config.mapping = start;
    family->translate(&config);
    if (config.failed) {
        return false;
    }
    note_left_out(&config, root);
    *mapping = config.mapping;
    return true;
}

bool hugging_face_load(Arena *arena, const char *path, const Node **mapping, Notes *notes, Error *error) {
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
        path = arena_format(arena, "%s%s%s", path, path[strlen(path) - 1] == '/' ? "" : "/", config_name);
    }
    const char *text = NULL;
    return foreign_load(arena, path, &text, error) &&
           hugging_face_parse(arena, path, text, mapping, notes, error);
}
