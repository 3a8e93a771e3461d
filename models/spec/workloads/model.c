#include "models/spec/workloads/model.h"

#include <ctype.h>
#include <string.h>
#include <unistd.h>

#include "models/spec/hugging_face/cache.h"
#include "models/spec/workloads/hugging_face.h"
#include "models/spec/workloads/zoo.h"
#include "sim/base/names.h"

/* One kind of model. Its spec lies at `offset` in a Model and is read through `keys`. */
typedef struct {
    const KeyTable *keys;
    size_t offset;
    bool (*complete)(Arena *arena, Model *model, Notes *notes, Error *error);
    ModelTraits traits;
} ModelKind;

static bool complete_transformer(Arena *arena, Model *model, Notes *notes, Error *error) {
    return transformer_complete(arena, &model->transformer, notes, error);
}

static bool complete_cnn(Arena *arena, Model *model, Notes *notes, Error *error) {
    return cnn_complete(arena, &model->cnn, notes, error);
}

static bool complete_mlp(Arena *arena, Model *model, Notes *notes, Error *error) {
    return mlp_complete(arena, &model->mlp, &model->cnn, notes, error);
}

static bool complete_captured(Arena *arena, Model *model, Notes *notes, Error *error) {
    if (!captured_complete(arena, &model->captured, notes, error)) {
        return false;
    }
    model->name =
        model->name == model_type_names[MODEL_CAPTURED] ? model->captured.recording->name : model->name;
    return true;
}

/* Both are indexed by ModelType. */
const char *const model_type_names[] = {"transformer", "cnn", "mlp", "captured", NULL};
static const ModelKind kinds[] = {
    {&transformer_keys, offsetof(Model, transformer), complete_transformer,
     .traits = {FORM_TRANSFORMER, .attends = true, .splittable = true, .adaptable = true}},
    {&cnn_keys, offsetof(Model, cnn), complete_cnn,
     .traits = {FORM_OPERATIONS, .takes_images = true, .convolves = true}},
    {&mlp_keys, offsetof(Model, mlp), complete_mlp, .traits = {FORM_OPERATIONS, .needs_environment = true}},
    {&captured_keys, offsetof(Model, captured), complete_captured, .traits = {.form = FORM_CAPTURED}},
};
_Static_assert(COUNT_OF(model_type_names) == COUNT_OF(kinds) + 1, "every kind of model has a name");

const KeyTable *model_type_keys(ModelType type) {
    return kinds[type].keys;
}

double model_parameters(const Model *model) {
    ModelForm form = model_traits(model).form;
    return form == FORM_TRANSFORMER ? transformer_parameters(&model->transformer)
           : form == FORM_CAPTURED  ? model->captured.recording->parameters
                                    : cnn_parameters(&model->cnn);
}

ModelTraits model_traits(const Model *model) {
    ModelTraits traits = kinds[model->type].traits;
    if (traits.form == FORM_TRANSFORMER) { /* its keys say what it reads */
        const TransformerSpec *spec = &model->transformer;
        traits.takes_images = spec->patch_size > 0;
        traits.takes_sequences = !traits.takes_images;
        traits.takes_text = spec->vocab > 0;
        traits.needs_environment = spec->features > 0;
    } else if (traits.form == FORM_CAPTURED) {
        const Recording *recording = model->captured.recording;
        traits.takes_images = recording->image_height > 0;
        traits.attends = recording->attends;
        traits.convolves = recording->convolution_flops > 0;
    }
    return traits;
}

/* A copy that reports its faults at `place`, since the user cannot open the zoo's files. */
static const Node *written_at(Arena *arena, const Node *node, const Node *place) {
    Node *copy = node->kind == NODE_SCALAR ? tree_scalar(arena, node->text, node->quoted)
                                           : tree_new(arena, node->kind);
    copy->file = place->file;
    copy->line = place->line;
    for (int i = 0; i < node->children.count; i++) {
        const Node *child = node->children.items[i];
        tree_add(arena, copy, child->key, written_at(arena, child, place));
    }
    return copy;
}

static bool refuse_unknown(Arena *arena, const Node *node, const char *path, Error *error) {
    const char *slash = strchr(node->text, '/');
    bool is_path = strstr(node->text, ".json") ||
                   (slash && (!isalnum((unsigned char)node->text[0]) || strchr(slash + 1, '/')));
    if (is_path) {
        return tree_error(error, node, "model", "'%s' is not a file, a folder or a name that rigsim knows",
                          path);
    }
    if (slash) {
        return tree_unknown(error, node, "model",
                            "unknown model '%s', which is no folder and not in the Hugging Face cache either "
                            "(rigsim downloads nothing; 'hf download %s config.json' does); %s",
                            node->text, node->text, zoo_suggest(arena, slash + 1));
    }
    return tree_unknown(error, node, "model", "unknown model '%s'; %s", node->text,
                        zoo_suggest(arena, node->text));
}

static bool expand_cached(Arena *arena, const Node *node, const char *path, const Node **mapping,
                          Notes *notes, Error *error) {
    if (!hugging_face_load(arena, path, mapping, notes, error)) {
        return false;
    }
    const char *slash = strchr(node->text, '/');
    *mapping = tree_set(arena, *mapping, "name", tree_scalar(arena, slash ? slash + 1 : node->text, true));
    notes_add(arena, notes, NOTE_REMARK, "model", "The model '%s' is read from the Hugging Face cache.",
              node->text);
    return true;
}

bool model_expand(Arena *arena, const Node *node, const Node **mapping, Notes *notes, Error *error) {
    if (node && node->kind == NODE_MAP) {
        *mapping = node;
        return true;
    }
    if (!node || node->kind != NODE_SCALAR || !node->text[0]) {
        return tree_error(
            error, node, "model",
            "expected a name such as llama-3.1-8b, the path of a Hugging Face config.json, or a "
            "mapping");
    }
    const char *path = tree_path(arena, node);
    bool exists = access(path, F_OK) == 0;
    ZooEntry entry = {0};
    /* A bare name means the zoo's model even beside a folder of that name; ./NAME means the folder. */
    if (!(exists && strchr(node->text, '/')) && !zoo_find(arena, node->text, &entry, error)) {
        return false;
    }
    if (entry.name) {
        if (exists || strchr(node->text, '/')) {
            notes_add(arena, notes, NOTE_REMARK, "model",
                      "The model '%s' is taken as the built-in %s, not as a path.", node->text, entry.name);
        }
        notes_extend(arena, notes, &entry.notes);
        return model_flatten(arena, written_at(arena, entry.mapping, node), mapping, notes, error);
    }
    if (exists) {
        return captured_recognise(arena, node, mapping) ||
               hugging_face_load(arena, path, mapping, notes, error);
    }
    const char *cached = hub_cache_find(arena, node->text);
    return cached ? expand_cached(arena, node, cached, mapping, notes, error)
                  : refuse_unknown(arena, node, path, error);
}

static bool merge_base(Arena *arena, const Node **mapping, Notes *notes, Error *error) {
    const Node *base = tree_get(*mapping, "base");
    if (!base) {
        return true;
    }
    if (base->kind != NODE_SCALAR) {
        return tree_error(error, base, "model.base", "expected a model's name or the path of a config.json");
    }
    if (!model_expand(arena, base, &base, notes, error)) {
        return false;
    }
    *mapping = tree_merge(arena, base, tree_set(arena, *mapping, "base", NULL));
    return true;
}

bool model_flatten(Arena *arena, const Node *node, const Node **mapping, Notes *notes, Error *error) {
    return model_expand(arena, node, mapping, notes, error) && merge_base(arena, mapping, notes, error);
}

static bool read_type(Arena *arena, const Node *node, ModelType *type, Error *error) {
    if (!node) {
        *type = MODEL_TRANSFORMER;
        return true;
    }
    const char *text = node->kind == NODE_SCALAR ? node->text : "";
    int index = names_find(text, model_type_names, COUNT_OF(kinds));
    if (index < 0) {
        return tree_unknown(error, node, "model.type", "unknown type '%s'; %s", text,
                            names_suggest(arena, text, model_type_names, COUNT_OF(kinds)));
    }
    *type = (ModelType)index;
    return true;
}

bool model_read(Arena *arena, const Node *node, Model *model, Notes *notes, Error *error) {
    const Node *mapping = NULL;
    *model = (Model){0};
    if (!model_flatten(arena, node, &mapping, notes, error) ||
        !read_type(arena, tree_stated(mapping, "type"), &model->type, error)) {
        return false;
    }
    const Node *name = tree_stated(mapping, "name");
    model->name = model_type_names[model->type];
    if (name && !keys_read_value(arena, &(Key){.type = KEY_TEXT}, name, "model.name", &model->name, error)) {
        return false;
    }
    const ModelKind *kind = &kinds[model->type];
    const Node *shape = tree_set(arena, tree_set(arena, mapping, "type", NULL), "name", NULL);
    return keys_read(arena, kind->keys, shape, "model", (char *)model + kind->offset, error) &&
           kind->complete(arena, model, notes, error);
}

const Node *model_write(Arena *arena, const Model *model) {
    const ModelKind *kind = &kinds[model->type];
    Node *head = tree_new(arena, NODE_MAP);
    tree_add(arena, head, "type", tree_scalar(arena, model_type_names[model->type], false));
    if (model->name) {
        tree_add(arena, head, "name", tree_scalar(arena, model->name, true));
    }
    return tree_merge(arena, head, keys_write(arena, kind->keys, (const char *)model + kind->offset));
}
